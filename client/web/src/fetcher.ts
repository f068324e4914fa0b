import type { Options } from "./client.js";
import { type Descriptor, download, isAddress, resolveRoom, routeBeside } from "./room.js";

// The game waits for a descriptor for no longer than this, and then goes without models.
const DESCRIPTOR_TIMEOUT_MS = 2000;
// The waits between tries to fetch a level.
const RETRY_MS = [250, 500, 1000, 2000, 4000];

/** @internal Fetches what a client needs of its room: at the join, and again when the game or level changes. */
export class RoomFetcher {
  constructor(
    readonly where: string | URL | Descriptor,
    readonly levelOption: Options["level"],
  ) {}

  /** Returns the level to join with. If the descriptor's is gone from the server, it returns a newer descriptor too. */
  async firstLevel(room: Descriptor, signal?: AbortSignal): Promise<{ room: Descriptor; level: Uint8Array }> {
    const given = this.levelOption;
    if (given && typeof given !== "function") return { room, level: await bytesOf(given, signal) };
    try {
      return { room, level: await this.#level(room.level, signal) };
    } catch (error) {
      const latest = await this.descriptor(room, signal);
      if (latest.level === room.level) throw error;
      return { room: latest, level: await this.#level(latest.level, signal) };
    }
  }

  /** Returns a level that the room has changed to. It tries several times. */
  async nextLevel(hash: string, signal: AbortSignal): Promise<Uint8Array> {
    for (const wait of RETRY_MS) {
      try {
        return await this.#level(hash, signal);
      } catch {
        signal.throwIfAborted();
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    }
    return this.#level(hash, signal);
  }

  /** Returns the room as it is now, with the addresses that it had. If the server cannot be asked, it only drops the models. */
  async descriptor(room: Descriptor, signal?: AbortSignal): Promise<Descriptor> {
    const { url, wsUrl, certHashes, models: _, ...rest } = room;
    const timeout = AbortSignal.timeout(DESCRIPTOR_TIMEOUT_MS);
    try {
      const address = routeBeside(this.where, `rooms/${encodeURIComponent(room.name)}`, "the room by");
      const latest = await resolveRoom(address, signal ? AbortSignal.any([signal, timeout]) : timeout);
      return { ...rest, ...latest, url, wsUrl, certHashes };
    } catch {
      return { ...rest, url, wsUrl, certHashes };
    }
  }

  async #level(hash: string, signal?: AbortSignal): Promise<Uint8Array> {
    const source =
      typeof this.levelOption === "function"
        ? await this.levelOption(hash)
        : routeBeside(this.where, `levels/${hash}`, "the level by: pass the option level");
    return bytesOf(source, signal);
  }
}

async function bytesOf(source: string | URL | BufferSource, signal?: AbortSignal): Promise<Uint8Array> {
  const bytes = isAddress(source) ? download(source, "the level", signal) : new Response(source).arrayBuffer();
  return new Uint8Array(await bytes);
}

/** @internal Returns a descriptor that agrees with a welcome, which the room may have moved on from. */
export function describing(room: Descriptor, game: string, level: string): Descriptor {
  if (room.gm === game && room.level === level) return room;
  const { models: _, ...rest } = room;
  return { ...rest, gm: game, level };
}
