const MAX_PIXEL_RATIO = 1.5;
const MIN_SCALE = 0.4;
const STEP = 0.8;
// So many frames in a row, each slower or each quicker than this, change the scale.
const SLOW = { frames: 10, milliseconds: 45 };
const QUICK = { frames: 600, milliseconds: 20 };

/** Trades pixels for frames on a slow GPU, since a slow frame adds to the lag that the player feels. */
export class Resolution {
  #scale = 1;
  #before = 0;
  #slow = 0;
  #quick = 0;

  /** Returns the pixel ratio for a frame that is drawn at a time in milliseconds. */
  next(time: number): number {
    const elapsed = time - this.#before;
    this.#before = time;
    this.#slow = elapsed > SLOW.milliseconds ? (this.#slow % SLOW.frames) + 1 : 0;
    this.#quick = elapsed < QUICK.milliseconds ? (this.#quick % QUICK.frames) + 1 : 0;
    if (this.#slow === SLOW.frames) this.#scale = Math.max(this.#scale * STEP, MIN_SCALE);
    if (this.#quick === QUICK.frames) this.#scale = Math.min(this.#scale / STEP, 1);
    return this.#scale * Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  }
}
