import type { ServerEvent, ServerState, Unit } from "./messages.js";

export type Sync = Extract<ServerState, { t: "sync" }>;
type Hit = Extract<ServerEvent, { t: "hit" }>;

/** A unit as one sync had it. */
export interface Sample {
  tick: number;
  unit: Unit;
}

// A second's worth at the highest publish rate.
const MAX_SAMPLES = 128;

/** Who is in the room, and what this round's syncs and hits have said of their units. */
export class Units {
  #seated = new Set<string>();
  /** By rising tick, and never empty. */
  readonly #tracks = new Map<string, Sample[]>();
  readonly #lastHits = new Map<string, Hit>();
  #hadFirstSync = false;

  get tracks(): ReadonlyMap<string, readonly Sample[]> {
    return this.#tracks;
  }

  isSeated(id: string): boolean {
    return this.#seated.has(id);
  }

  setRoster(ids: string[]): void {
    this.#seated = new Set(ids);
  }

  remove(id: string): void {
    for (const table of [this.#seated, this.#tracks, this.#lastHits]) table.delete(id);
  }

  startRound(): void {
    this.#tracks.clear();
    this.#lastHits.clear();
    this.#hadFirstSync = false;
  }

  hit(hit: Hit): void {
    this.#lastHits.set(hit.v, { ...hit });
  }

  /** Takes in a sync or a part of one, even if it is late. */
  record({ tick, lst }: Sync): void {
    for (const unit of lst.filter(({ id }) => this.#seated.has(id))) {
      const track = this.#tracks.get(unit.id) ?? [];
      const before = track.findLastIndex((sample) => sample.tick <= tick);
      if (track[before]?.tick !== tick) track.splice(before + 1, 0, { tick, unit });
      if (track.length > MAX_SAMPLES) track.shift();
      this.#tracks.set(unit.id, track);
    }
  }

  /** Says whether every unit has been heard of at a tick. The parts of a sync do not say how many they are. */
  isComplete(tick: number): boolean {
    const expected = this.#hadFirstSync ? this.#tracks.keys() : this.#seated;
    return [...expected].every((id) => this.#tracks.get(id)?.at(-1)?.tick === tick);
  }

  /** From here on, the round's syncs wait only for units that have been heard of. A newcomer has a seat and no unit. */
  markSyncDelivered(): void {
    this.#hadFirstSync = this.#tracks.size > 0;
  }

  /** Returns copies of the units as last heard of, with the damage of any hit that their sync may not know of. */
  newest(): Unit[] {
    return [...this.#tracks.values()]
      .flatMap((track) => track.slice(-1))
      .map(({ tick, unit }) => {
        const copy = structuredClone(unit);
        const hit = this.#lastHits.get(unit.id);
        return hit && hit.tick >= tick ? { ...copy, hp: Math.min(unit.hp, hit.hp), al: unit.al && !hit.fatal } : copy;
      });
  }
}
