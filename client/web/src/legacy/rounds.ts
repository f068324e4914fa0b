import type { ServerEvent } from "./messages.js";
import type { Sync } from "./units.js";

type Score = Pick<Sync, "s0" | "s1">;

// Events that would harm a later round than their own.
const ROUND_EVENTS = new Set<ServerEvent["t"]>(["blt", "rkt", "hit", "kill", "rEnd"]);

/** Keeps the two channels in one round, though either may overtake the other. */
export class Rounds {
  readonly #started: () => void;
  /** The round that the page is in; 0 before a match's first. */
  #rn = 0;
  /** The round that the events have reached. */
  #announced = 0;
  #playing = false;
  /** A match has begun and no sync of it has come, so one of the last match could pass for a round ahead. */
  #awaitsFirstSync = false;
  /** Set once the round has ended. */
  #result: Score | undefined;

  /** `started` is called once for each round. */
  constructor(started: () => void) {
    this.#started = started;
  }

  get rn(): number {
    return this.#rn;
  }

  /** Takes in an event, and says whether the page should have it. */
  acceptEvent(event: ServerEvent): boolean {
    if (ROUND_EVENTS.has(event.t) && this.#announced < this.#rn) return false;
    switch (event.t) {
      case "pickStart":
      case "rematch":
        this.#rn = 0;
        this.#announced = 0;
        this.#awaitsFirstSync = true;
        this.#playing = event.t === "rematch";
        break;
      case "go":
        this.#playing = true;
        break;
      case "rEnd":
        this.#result = { s0: event.s0, s1: event.s1 };
        break;
      case "round":
        this.#announced = event.rn;
        this.#awaitsFirstSync &&= event.rn === 1;
        return this.#advanceTo(event.rn);
    }
    return true;
  }

  /** Takes in a sync, and says where it stands. One that is ahead has started its round. */
  acceptSync({ rn, over, s0, s1 }: Sync): "behind" | "current" | "ahead" {
    if (!this.#playing || rn < Math.max(this.#rn, 1)) return "behind";
    const pastMatchStart = rn > 1 || over || s0 + s1 > 0;
    if (this.#awaitsFirstSync && pastMatchStart) return "behind";
    this.#awaitsFirstSync = false;
    const advanced = this.#advanceTo(rn);
    return advanced ? "ahead" : "current";
  }

  /** Keeps a sync that `rEnd` has overtaken from taking the result back. */
  withResult<Message extends Sync>(sync: Message): Message {
    return this.#result ? { ...sync, ...this.#result, over: true } : sync;
  }

  /** Starts a round, and says whether it was a later one. */
  #advanceTo(rn: number): boolean {
    if (rn <= this.#rn) return false;
    this.#rn = rn;
    this.#result = undefined;
    this.#started();
    return true;
  }
}
