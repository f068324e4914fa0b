import { unlessAborted } from "./abort.js";
import type { Client, Options } from "./client.js";
import { Core } from "./core.js";
import { JoinError, messageOf } from "./errors.js";
import { RoomFetcher } from "./fetcher.js";
import { REVISION } from "./generated/readers.js";
import { openLink } from "./link/open.js";
import { type Descriptor, isAddress, resolveRoom } from "./room.js";
import { Session } from "./session.js";

/**
 * Joins a room by its address, such as http://127.0.0.1:4433/rooms/main, by its descriptor, or by an invitation from
 * `quickPlay`. It rejects with a `JoinError`, or with the reason of the option `signal`.
 */
export async function connect(target: string | URL | Descriptor, options: Options = {}): Promise<Client> {
  const { where, seat } = splitInvitation(target);
  const fetcher = new RoomFetcher(where, options.level);
  const found = resolveRoom(where, options.signal).then(async (room) => {
    if (room.dialect !== "binary") {
      throw new JoinError("incompatible", `the room speaks the ${room.dialect} dialect: use @hindsight/client/legacy`);
    }
    return fetcher.firstLevel(room, options.signal);
  });
  // The core's download is shared with other clients, so it is not itself aborted.
  const [{ room, level }, core] = await unlessAborted(Promise.all([found, Core.start(options.core)]), options.signal);
  try {
    core.input(level).call("level", REVISION);
  } catch (cause) {
    throw new JoinError("incompatible", `the room's level: ${messageOf(cause)}`, { cause });
  }
  const link = await openLink(room, options);
  return Session.join(room, core, link, { ...options, seat: options.seat ?? seat }, fetcher);
}

/** Takes a seat's key off an address, so that no message shows it. */
function splitInvitation(target: string | URL | Descriptor): { where: string | URL | Descriptor; seat?: string } {
  if (!isAddress(target)) return { where: target };
  const [address = "", fragment] = String(target).split("#");
  const seat = new URLSearchParams(fragment).get("seat");
  return seat === null ? { where: target } : { where: address, seat: seat.trim() };
}
