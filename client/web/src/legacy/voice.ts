const HOLD_MS = 80;

/** Puts one speaker's frames in order. A frame waits at most 80 ms for those before it, which are then given up. */
export class VoiceQueue<Frame extends { seq: number }> {
  readonly #play: (frame: Frame) => void;
  readonly #held = new Map<number, { frame: Frame; timer: number }>();
  #played: number | undefined;

  constructor(play: (frame: Frame) => void) {
    this.#play = play;
  }

  add(frame: Frame): void {
    if (frame.seq <= (this.#played ?? -Infinity) || this.#held.has(frame.seq)) return;
    this.#held.set(frame.seq, { frame, timer: setTimeout(() => this.#release(frame.seq), HOLD_MS) });
    this.#release(-Infinity);
  }

  /** Drops the frames that are waiting. */
  clear(): void {
    for (const { timer } of this.#held.values()) clearTimeout(timer);
    this.#held.clear();
  }

  /** Plays the frames up to `overdue` whatever is missing, and those that follow without a gap. */
  #release(overdue: number): void {
    for (;;) {
      const seq = Math.min(...this.#held.keys());
      const first = this.#held.get(seq);
      if (!first || seq > Math.max(overdue, (this.#played ?? 0) + 1)) return;
      clearTimeout(first.timer);
      this.#held.delete(seq);
      this.#played = seq;
      this.#play(first.frame);
    }
  }
}
