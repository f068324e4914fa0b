// The seats that this tab can get back. A duplicated tab starts with a copy of sessionStorage, so a token is there only
// while no client sits in its seat: the copy then joins as another player, and leaves the first one alone.
import type { Descriptor } from "./room.js";

/** @internal */
export interface Seat {
  token: string;
  /** In seconds. */
  grace: number;
}

interface StoredSeat {
  token: string;
  /** As `Date.now` counts, which goes on across a reload. */
  until: number;
}

// Where storage is forbidden or full, a seat outlasts a drop but not a reload.
const unstored = new Map<string, StoredSeat>();

const keyOf = (room: Descriptor): string => `hindsight-seat ${room.url}`;

/** Says whether this tab lost a seat in a room so lately that `connect` with `resume: true` should get it back. */
export function canResume(room: Descriptor): boolean {
  return Date.now() < (storedSeat(room)?.until ?? 0);
}

/** @internal Returns even an old token, or "": the server may have been slow to notice the loss, and a stale one does no harm. */
export function storedToken(room: Descriptor): string {
  return storedSeat(room)?.token ?? "";
}

/** @internal */
export function storeSeat(room: Descriptor, { token, grace }: Seat): void {
  const seat = { token, until: Date.now() + 1000 * grace };
  try {
    sessionStorage.setItem(keyOf(room), JSON.stringify(seat));
  } catch {
    unstored.set(keyOf(room), seat);
  }
}

/** @internal */
export function forgetSeat(room: Descriptor): void {
  unstored.delete(keyOf(room));
  try {
    sessionStorage.removeItem(keyOf(room));
  } catch {
    // Then nothing was stored.
  }
}

/** @internal Keeps a seat if the page goes away before the signal. */
export function watchSeat(room: Descriptor, seat: Seat, signal: AbortSignal): void {
  globalThis.addEventListener?.("pagehide", () => seat.token && storeSeat(room, seat), { signal });
  globalThis.addEventListener?.("pageshow", () => forgetSeat(room), { signal });
}

function storedSeat(room: Descriptor): StoredSeat | undefined {
  try {
    return unstored.get(keyOf(room)) ?? JSON.parse(sessionStorage.getItem(keyOf(room)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
