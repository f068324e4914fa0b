import {
  type Client,
  canResume,
  connect,
  type Descriptor,
  findRoom,
  JoinError,
  type Options,
  quickPlay,
} from "@hindsight/client";
import { route, takeFromAddress } from "./address.js";

const RETRY_MS = 500;
const WANTS_TICKET = "This room admits only players with a ticket. Open a link to it that ends in #ticket=…, good for one join.";

/** What the page's address asks for. With a game, or with no room, any room of the game will do. */
export interface Wanted {
  room: string | null;
  game: string | null;
}

/** Joins a room of the page's own server: with the link's ticket, back into the seat that this tab had, or by quick play. */
export class Joiner {
  /** Whether to join without a body. A ticket or a held seat overrides it. */
  spectator = false;
  /** The room to try first, or null to go straight to quick play. */
  #room: string | null;
  readonly #game: string | undefined;
  readonly #anyRoom: boolean;
  #ticket: string | undefined;

  constructor(
    { room, game }: Wanted,
    readonly transport: Options["transport"],
  ) {
    this.#room = room || (game ? null : "main");
    this.#game = game || undefined;
    this.#anyRoom = !room || !!game;
  }

  get roomName(): string {
    return this.#room ?? "main";
  }

  /** What the menu calls the room. */
  get label(): string {
    return this.#room ?? `(any of ${this.#game})`;
  }

  get #address(): URL {
    return route(`rooms/${encodeURIComponent(this.roomName)}`);
  }

  /** Takes the ticket from the address, and says whether a seat is waiting, and what else would stop a join. */
  async check(): Promise<{ resumable: boolean; problem: string }> {
    this.#ticket = takeFromAddress("ticket") ?? this.#ticket;
    const room = await findRoom(this.#address).catch(() => null); // joining will say why
    const resumable = this.#room !== null && !!room && canResume(room);
    const lacksTicket = room?.tickets && !resumable && !this.#ticket;
    return { resumable, problem: lacksTicket ? WANTS_TICKET : "" };
  }

  /** Joins the room. If that is full or gone and any other will do, it asks for one. */
  async join(name: string): Promise<Client> {
    const mayMove = this.#anyRoom && !this.spectator && !this.#ticket;
    if (this.#room === null && mayMove) return this.#joinAnyRoom(name);
    if (this.#room === null && this.spectator) throw new Error("Only a room can be watched: name one with ?room=.");
    try {
      return await this.#joinRoom(name);
    } catch (error) {
      const reason = error instanceof JoinError ? error.reason : "";
      const gone = this.#room !== "main" && ["unreachable", "room_closed"].includes(reason);
      if (mayMove && (reason === "room_full" || gone)) return this.#joinAnyRoom(name);
      throw error;
    }
  }

  /** Puts the room in the page's address, so that a reload comes back to it, and a friend can follow the link. */
  async #joinAnyRoom(name: string): Promise<Client> {
    const client = await quickPlay(route("."), { ...this.#options(name), game: this.#game });
    this.#room = client.room.name;
    const address = new URL(location.href);
    address.searchParams.set("game", client.room.gm);
    address.searchParams.set("room", client.room.name);
    history.replaceState(null, "", address);
    return client;
  }

  #options(name: string): Options {
    return { name, resume: true, evidence: true, killcam: true, transport: this.transport };
  }

  async #joinRoom(name: string, signal?: AbortSignal): Promise<Client> {
    const room = await findRoom(this.#address, { signal });
    checkDialect(room);
    const ticket = this.#ticket;
    const options = { ...this.#options(name), ticket, spectator: this.spectator, signal };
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
        return await this.#joinRoom(name, signal);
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
