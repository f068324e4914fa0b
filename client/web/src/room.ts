import { JoinError, messageOf } from "./errors.js";
import { localNetworkCause } from "./localnetwork.js";
import type { Judge } from "./types.js";

/** A room's descriptor: what `GET /rooms/{room}` returns. A game's backend can hand one over instead. */
export interface Descriptor {
  name: string;
  /** The game's name. */
  gm: string;
  dialect: "binary" | "legacy";
  judge: Judge;
  /** Seats taken, by the server's bots too. Spectators count only where `maxPlayers` is all 128 seats. */
  players: number;
  maxPlayers: number;
  bots?: number;
  spectators?: number;
  /** How many more people could play. A bot's seat is free, and a held one is not. */
  free?: number;
  /** Whether joining takes a ticket. */
  tickets: boolean;
  /** For WebTransport. */
  url: string;
  /** For WebSocket; may be empty. */
  wsUrl: string;
  /** Hex SHA-256 of the certificates to trust; none for a certificate that browsers trust anyway. */
  certHashes: string[] | null;
  /** The level's hash. */
  level: string;
  /** The GLB files that the server offers to draw the room with, if any. */
  models?: Models;
}

/** Hashes for `modelUrl`. */
export interface Models {
  /** Of the textured level. */
  level?: string;
  /** Of each kind's character, by the kind's name. */
  kinds?: Record<string, string>;
}

/** Returns where to fetch a model from, given the room's address or descriptor. It throws a `JoinError` if it cannot tell. */
export function modelUrl(where: string | URL | Descriptor, hash: string): string {
  return routeBeside(where, `models/${encodeURIComponent(hash)}`, "the model by: pass the room's address").href;
}

/** @internal Returns the address of one of the routes of a room's server. `lacking` ends the message if there is no telling. */
export function routeBeside(where: string | URL | Descriptor, path: string, lacking: string): URL {
  const server = isAddress(where) ? new URL(where, globalThis.location?.href) : where.wsUrl?.replace(/^ws/, "http");
  if (!server) throw new JoinError("unreachable", `the descriptor has no wsUrl to find ${lacking}`);
  return new URL(`../${path}`, server);
}

/** Fetches the descriptor at a room's address, such as http://127.0.0.1:4433/rooms/main. It rejects as `connect` does. */
export function findRoom(address: string | URL, options: { signal?: AbortSignal } = {}): Promise<Descriptor> {
  return resolveRoom(address, options.signal);
}

/** @internal Fetches a descriptor, or only checks one that is given. */
export async function resolveRoom(room: string | URL | Descriptor, signal?: AbortSignal): Promise<Descriptor> {
  const address = isAddress(room);
  const found = address ? await fetchDescriptor(room, signal) : room;
  if (typeof found?.url !== "string" || typeof found.dialect !== "string") {
    throw new JoinError(
      "unreachable",
      address ? `${room} is not a room: a room's address ends like /rooms/main` : "the descriptor has no url or no dialect",
    );
  }
  return found as Descriptor;
}

/** @internal */
export function isAddress(source: unknown): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

/** Returns null for an answer that is not JSON. */
async function fetchDescriptor(address: string | URL, signal?: AbortSignal): Promise<Partial<Descriptor> | null> {
  const response = await get(address, "the room", signal);
  return response.json().catch(() => null);
}

/** @internal Is `fetch`, but says what may be wrong if no answer comes. */
export async function request(address: string | URL, what: string, init: RequestInit): Promise<Response> {
  try {
    return await fetch(address, init);
  } catch (cause) {
    init.signal?.throwIfAborted();
    const hint = "is the server running, and does it allow this page's origin?";
    const message = `could not fetch ${what} from ${address} (${messageOf(cause)}): ${hint} ${await localNetworkCause(address)}`;
    throw new JoinError("unreachable", message.trimEnd(), { cause });
  }
}

async function get(address: string | URL, what: string, signal?: AbortSignal): Promise<Response> {
  const response = await request(address, what, { signal });
  if (!response.ok) throw new JoinError("unreachable", `could not fetch ${what}: ${address} answered ${response.status}`);
  return response;
}

/** @internal */
export async function download(address: string | URL, what: string, signal?: AbortSignal): Promise<ArrayBuffer> {
  const response = await get(address, what, signal);
  return response.arrayBuffer().catch((cause: unknown) => {
    signal?.throwIfAborted();
    throw new JoinError("unreachable", `${what} from ${address} was cut short (${messageOf(cause)})`, { cause });
  });
}
