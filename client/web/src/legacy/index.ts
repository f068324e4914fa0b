import { JoinError } from "../errors.js";
import { openLink } from "../link/open.js";
import { type Descriptor, resolveRoom } from "../room.js";
import type { Connection, Options } from "./connection.js";
import { modeMismatchMessage, Session } from "./session.js";

export { JoinError, type JoinReason } from "../errors.js";
export type { Descriptor } from "../room.js";
export type { Judge, Transport } from "../types.js";
export type * from "./connection.js";
export type * from "./messages.js";

/**
 * Opens both channels to a room of the legacy dialect, by its address or its descriptor, and says `hello`. It rejects
 * with a `JoinError` whose `reason` is `unreachable`, `incompatible` or `modeMismatch`. The server's answer comes as events.
 */
export async function connect(where: string | URL | Descriptor, options: Options): Promise<Connection> {
  const { gm, tickRate = 1, delayMs = 0 } = options;
  if (!(tickRate > 0 && delayMs >= 0)) throw new RangeError("tickRate must be above 0, and delayMs at least 0");
  const room = await resolveRoom(where, options.signal);
  if (gm && gm !== room.gm) throw new JoinError("modeMismatch", modeMismatchMessage(room.gm, gm));
  if (room.dialect !== "legacy") {
    throw new JoinError("incompatible", `the room speaks the ${room.dialect} dialect: use @hindsight/client`);
  }
  const link = await openLink(room, options);
  try {
    return new Session(room, link, options);
  } catch (error) {
    link.close();
    throw error;
  }
}
