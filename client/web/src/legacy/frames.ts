// The interval is the mean of this many frames, which evens out when in each the page calls.
const WINDOW = 128;
// It is not given until there are this many.
const FEWEST = 8;
// Calls nearer together than this are of one frame.
const SAME_FRAME_MS = 2;
// A longer interval is a pause, and is left out.
const PAUSE_MS = 100;

/** Measures the time between a page's frames. */
export class FrameTimer {
  readonly #intervals: number[] = [];
  #frameAt = -Infinity;

  record(nowMs: number): void {
    const interval = nowMs - this.#frameAt;
    if (interval < SAME_FRAME_MS) return;
    this.#frameAt = nowMs;
    if (interval > PAUSE_MS) return;
    this.#intervals.push(interval);
    if (this.#intervals.length > WINDOW) this.#intervals.shift();
  }

  /** Returns the ms between frames, to a tenth of a microsecond. A dropped frame counts, since those after it keep their times. */
  interval(): number | undefined {
    const intervals = this.#intervals;
    const median = intervals.toSorted((a, b) => a - b)[intervals.length >> 1];
    if (median === undefined || intervals.length < FEWEST) return;
    let ms = 0;
    let frames = 0;
    for (const interval of intervals) {
      ms += interval;
      frames += Math.max(Math.round(interval / median), 1);
    }
    return Math.round((ms / frames) * 1e4) / 1e4;
  }
}
