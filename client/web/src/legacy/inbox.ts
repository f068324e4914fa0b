import type { ServerEvent, ServerState, Unit } from "./messages.js";
import { DrawClock, poseAt } from "./poses.js";
import { Rounds } from "./rounds.js";
import { type Sync, Units } from "./units.js";
import { VoiceQueue } from "./voice.js";

type Voice = Extract<ServerState, { t: "voice" }>;

export interface Page {
  state(message: ServerState): void;
  event(message: ServerEvent): void;
}

// How long the first part of a sync waits for the rest, which left with it.
const GATHER_MS = 15;

/** Turns the server's messages, as the network has ordered them, into what a page can apply as it comes. */
export class Inbox {
  readonly #page: Page;
  readonly #clock: DrawClock;
  readonly #units = new Units();
  readonly #rounds = new Rounds(() => this.#startRound());
  readonly #speakers = new Map<string, VoiceQueue<Voice>>();
  #gathering: { sync: Sync; timer: number } | undefined;
  #newestTick = -Infinity;

  constructor(page: Page, tickRate: number, delayMs: number) {
    this.#page = page;
    this.#clock = new DrawClock(tickRate, delayMs);
  }

  event(event: ServerEvent): void {
    const accepted = this.#rounds.acceptEvent(event);
    if (!accepted) return;
    switch (event.t) {
      case "hit":
        this.#units.hit(event);
        break;
      case "roster":
        this.#units.setRoster(event.roster.map((seat) => seat.peerId));
        break;
      case "rematch":
      case "pickStart":
        this.#stopGathering();
        break;
      case "peerGone":
        this.#units.remove(event.id);
        this.#speakers.get(event.id)?.clear();
        this.#speakers.delete(event.id); // whoever takes the id next counts from 1 again
        break;
    }
    this.#page.event(event);
  }

  sync(part: Sync): void {
    const late = part.tick <= this.#newestTick;
    if (late && part.rn !== this.#rounds.rn) return; // it may be of the last match, whose rounds are numbered higher
    if (!late) this.#deliverSync();
    const order = this.#rounds.acceptSync(part);
    if (order === "behind") return;
    if (order === "ahead") this.#page.event({ t: "round", rn: part.rn, sender: "host" });
    this.#units.record(part);
    if (!late) {
      this.#newestTick = part.tick;
      this.#clock.recordSync(part.tick, performance.now());
      this.#gathering = { sync: part, timer: setTimeout(() => this.#deliverSync(), GATHER_MS) };
    }
    if (this.#units.isComplete(this.#newestTick)) this.#deliverSync();
  }

  voice(frame: Voice): void {
    if (!this.#units.isSeated(frame.from)) return;
    const queue = this.#speakers.get(frame.from) ?? new VoiceQueue<Voice>(this.#page.state);
    this.#speakers.set(frame.from, queue);
    queue.add(frame);
  }

  /** Returns the units as they should be drawn now, and the tick that shows. */
  draw(): { units: Unit[]; tick?: number } {
    const { tracks } = this.#units;
    if (tracks.size === 0) return { units: [] };
    const earliest = Math.min(...[...tracks.values()].map((track) => track[0]?.tick ?? Infinity));
    const tick = this.#clock.read(performance.now(), earliest);
    const units = this.#units.newest().map((unit) => ({ ...unit, ...poseAt(tracks.get(unit.id) ?? [], tick) }));
    return { units, tick };
  }

  /** Drops whatever is waiting, and its timers. */
  clear(): void {
    this.#stopGathering();
    for (const queue of this.#speakers.values()) queue.clear();
  }

  #startRound(): void {
    this.#stopGathering();
    this.#units.startRound();
  }

  #deliverSync(): void {
    const sync = this.#gathering?.sync;
    if (!sync) return;
    this.#stopGathering();
    this.#units.markSyncDelivered();
    this.#page.state(this.#rounds.withResult({ ...sync, lst: this.#units.newest() }));
  }

  #stopGathering(): void {
    clearTimeout(this.#gathering?.timer);
    this.#gathering = undefined;
  }
}
