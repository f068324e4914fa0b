import { unlessAborted } from "./abort.js";
import type { Client, Options } from "./client.js";
import { connect } from "./connect.js";
import { JoinError, type JoinReason } from "./errors.js";
import { type Descriptor, findRoom, request } from "./room.js";
import { canResume } from "./seats.js";

/** Which seats to ask for. */
export interface SeatOptions {
  /** The name of one of the server's games. By default its main game. */
  game?: string;
  /** How many seats, in one room and on one team. By default 1. */
  party?: number;
  signal?: AbortSignal;
}

/** What to ask for, and how to join. */
export interface QuickPlayOptions extends SeatOptions, Omit<Options, "ticket" | "seat" | "spectator"> {}

/** Seats that a room is holding. */
export interface HeldSeats {
  room: Descriptor;
  /** The room's address. */
  address: string;
  /** From 1, or 0 if the rules will decide. */
  team: number;
  /** One for each seat: the room's address with the seat's key, for `connect`. Whoever has one can take that seat. */
  invitations: string[];
  /** For how long the seats are held. */
  holdSeconds: number;
}

/** A client that `quickPlay` has joined. */
export interface QuickPlayClient extends Client {
  /** The room's address, for `modelUrl`, or to join it again. */
  readonly address: string;
  /** For the rest of the party: each passes one to `connect`, within seconds. */
  readonly invitations: readonly string[];
}

interface PlayAnswer extends Omit<HeldSeats, "invitations"> {
  seats: string[];
}

// Players who share an address may have to take turns. A longer wait is left to the game.
const MAX_WAIT_SECONDS = 10;

const REASONS: Record<number, JoinReason> = {
  400: "incompatible",
  401: "bad_ticket",
  403: "banned",
  404: "wrong_game",
  429: "unavailable",
  503: "unavailable",
};

/**
 * Joins a room that has space, on a server such as http://127.0.0.1:4433, which opens one if it must. With
 * `resume: true` it first goes back to a seat that this tab has lost. It rejects as `connect` does.
 */
export async function quickPlay(server: string | URL, options: QuickPlayOptions = {}): Promise<QuickPlayClient> {
  const tabKey = `hindsight-room ${baseOf(server)} ${options.game ?? ""}`;
  const resumed = options.resume === true && (options.party ?? 1) === 1 ? await resume(tabKey, options) : null;
  if (resumed) return resumed;
  const { address, invitations } = await holdSeats(server, options);
  const [own = address, ...others] = invitations;
  const client = await connect(own, options);
  if (options.resume === true) remember(tabKey, address);
  return Object.assign(client, { address, invitations: others });
}

/** Asks for seats as `quickPlay` does, but takes none. A party's leader can then pass them on before it loads the level. */
export async function holdSeats(server: string | URL, options: SeatOptions = {}): Promise<HeldSeats> {
  const base = baseOf(server);
  const route = new URL("play", base);
  const response = await post(route, options);
  if (!response.ok) throw await refusalOf(response, route);
  const answer: Partial<PlayAnswer> | null = await response.json().catch(() => null);
  options.signal?.throwIfAborted();
  if (typeof answer?.room?.name !== "string" || !Array.isArray(answer.seats)) throw notAServer(route, response.status);
  const { room, seats, team = 0, holdSeconds = 0 } = answer;
  // The way by which this page has reached the server is known to work, whatever proxies are on it.
  const address = new URL(`rooms/${encodeURIComponent(room.name)}`, base).href;
  const invitations = seats.map((key) => `${address}#seat=${encodeURIComponent(key)}`);
  return { room, address, team, invitations, holdSeconds };
}

/** Returns the address under which a server has its routes, given that, a room's address or the route itself. */
function baseOf(server: string | URL): URL {
  const page = globalThis.location?.href;
  const base = URL.canParse(server, page) ? new URL(server, page) : null;
  if (base?.protocol !== "http:" && base?.protocol !== "https:") {
    throw new JoinError("unreachable", `${server} is not a server's address, such as http://127.0.0.1:4433`);
  }
  const path = base.pathname.replace(/(\/rooms\/[^/]+|\/play|\/[^/]*\.html)?\/*$/, "/");
  return new URL(base.origin + path);
}

async function post(route: URL, { game, party, signal }: SeatOptions): Promise<Response> {
  // With no content type of its own, the request needs no preflight.
  const body = JSON.stringify({ game, party, keysOnly: true });
  let waited = 0;
  for (;;) {
    const response = await request(route, "seats", { method: "POST", body, signal });
    const seconds = Math.max(Number(response.headers.get("retry-after")) || 0, 1);
    waited += seconds;
    if (response.status !== 429 || waited > MAX_WAIT_SECONDS) return response;
    await response.body?.cancel();
    await unlessAborted(new Promise((resolve) => setTimeout(resolve, 1000 * seconds)), signal);
  }
}

async function refusalOf(response: Response, route: URL): Promise<JoinError> {
  const reason = REASONS[response.status];
  const isText = response.headers.get("content-type")?.startsWith("text/plain");
  const text = isText ? (await response.text().catch(() => "")).trim().slice(0, 400) : "";
  if (!reason || !text || text === "404 page not found") return notAServer(route, response.status);
  return new JoinError(reason, text);
}

function notAServer(route: URL, status: number): JoinError {
  return new JoinError("unreachable", `${route} answered ${status}, with no seats: is that a Hindsight server's address?`);
}

/** Returns null unless the room that this tab last joined is holding its seat. */
async function resume(tabKey: string, options: QuickPlayOptions): Promise<QuickPlayClient | null> {
  const address = recall(tabKey);
  if (!address) return null;
  try {
    if (!canResume(await findRoom(address, options))) return null;
    return Object.assign(await connect(address, options), { address, invitations: [] });
  } catch (error) {
    if (error instanceof JoinError) return null; // the room has closed, or has given the seat away
    throw error;
  }
}

// Where storage is forbidden or full, the room is remembered until a reload.
const unstored = new Map<string, string>();

function remember(tabKey: string, address: string): void {
  try {
    sessionStorage.setItem(tabKey, address);
  } catch {
    unstored.set(tabKey, address);
  }
}

function recall(tabKey: string): string | null {
  try {
    return unstored.get(tabKey) ?? sessionStorage.getItem(tabKey);
  } catch {
    return null;
  }
}
