import { type Client, canResume, connect, type Descriptor, findRoom, JoinError, type Options } from "@hindsight/client";
import { route, takeFromAddress } from "./address.js";

const RETRY_MS = 500;
const WANTS_TICKET = "This room admits only players with a ticket. Open a link to it that ends in #ticket=…, good for one join.";

/** Joins a room of the page's own server: with the link's ticket, or back into the seat that this tab had. */
export class Joiner {
  /** Whether to join without a body. A ticket or a held seat overrides it. */
  spectator = false;
  readonly #address: URL;
  #ticket: string | undefined;

  constructor(
    roomName: string,
    readonly transport: Options["transport"],
  ) {
    this.#address = route(`rooms/${encodeURIComponent(roomName)}`);
  }

  /** Takes the ticket from the address, and says whether a seat is waiting, and what else would stop a join. */
  async check(): Promise<{ resumable: boolean; problem: string }> {
    this.#ticket = takeFromAddress("ticket") ?? this.#ticket;
    const room = await findRoom(this.#address).catch(() => null); // joining will say why
    const resumable = !!room && canResume(room);
    const lacksTicket = room?.tickets && !resumable && !this.#ticket;
    return { resumable, problem: lacksTicket ? WANTS_TICKET : "" };
  }

  async join(name: string, signal?: AbortSignal): Promise<Client> {
    const room = await findRoom(this.#address, { signal });
    checkDialect(room);
    const ticket = this.#ticket;
    const { transport, spectator } = this;
    const options = { name, ticket, spectator, resume: true, evidence: true, killcam: true, transport, signal };
    try {
      const client = await connect(this.#address, options);
      this.#ticket = undefined;
      return client;
    } catch (error) {
      if (!ticket && error instanceof JoinError && error.reason === "bad_ticket") throw new Error(WANTS_TICKET);
      throw error;
    }
  }

  /** Tries to join until the server answers, for the seconds in which it holds a seat. */
  async rejoin(name: string, grace: number): Promise<Client> {
    const signal = AbortSignal.timeout(Math.ceil(1000 * grace));
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      try {
        return await this.join(name, signal);
      } catch (error) {
        const unanswered = error instanceof JoinError && ["unreachable", "lost"].includes(error.reason);
        if (!unanswered && !signal.aborted) throw error;
      }
    }
    throw new JoinError("lost", `the server has not answered for ${grace} s`);
  }
}

function checkDialect({ dialect, gm }: Descriptor): void {
  if (dialect !== "legacy") return;
  const advice = "Serve deathmatch, teams or coop to play here.";
  throw new Error(`this room plays ${gm} in the legacy dialect, which needs that game's own client. ${advice}`);
}
