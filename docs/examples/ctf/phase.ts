import type { Room, Seconds, Tick } from "hindsight";

/** "between" is between two rounds, and "over" between two matches. */
export type Phase = "playing" | "between" | "over";

/** The match's phase and the tick at which it ends. Clients get them as the state "phase" and "until". */
export class PhaseTimer {
  phase: Phase = "playing";
  private until: Tick | null = null;

  /** With a length of null the phase has no set end. */
  enter(room: Room, phase: Phase, length: Seconds | null): void {
    this.phase = phase;
    this.until = length === null ? null : room.now() + Math.max(room.ticks(length), 1);
    room.setState("phase", phase);
    room.setState("until", String(this.until ?? ""));
  }

  due(room: Room): boolean {
    return this.until !== null && room.now() >= this.until;
  }
}
