import type { Pose, Quat, Vec3 } from "./messages.js";
import type { Sample } from "./units.js";

// The clock follows the quickest of this many syncs, so that jitter does not shake it.
const WINDOW = 20;
// It runs at most this much fast or slow to do so, unless it is further out than SNAP_MS.
const SLEW = 0.1;
const SNAP_MS = 250;

/** Chooses the tick to draw: a steady delay behind the syncs, never backwards, and never past the newest. */
export class DrawClock {
  readonly #tickMs: number;
  readonly #delayMs: number;
  /** For recent syncs, the page's time at their arrival less the server's at their tick. */
  readonly #offsets: number[] = [];
  #offset = -Infinity;
  #readAt = 0;
  #newest = 0;
  #tick = 0;

  constructor(tickRate: number, delayMs: number) {
    this.#tickMs = 1000 / tickRate;
    this.#delayMs = delayMs;
  }

  recordSync(tick: number, nowMs: number): void {
    this.#newest = tick;
    const offset = nowMs - tick * this.#tickMs;
    // After a stall of the server, no sync will ever be as quick as those before it.
    if (offset - Math.min(...this.#offsets) > SNAP_MS) this.#offsets.length = 0;
    this.#offsets.push(offset);
    if (this.#offsets.length > WINDOW) this.#offsets.shift();
  }

  /** `earliest` is the first tick that there is anything to draw for. A sync must have been heard. */
  read(nowMs: number, earliest: number): number {
    const target = Math.min(...this.#offsets);
    const error = target - this.#offset;
    const step = SLEW * (nowMs - this.#readAt);
    this.#offset = Math.abs(error) > SNAP_MS ? target : this.#offset + Math.min(Math.max(error, -step), step);
    this.#readAt = nowMs;
    const due = Math.min((nowMs - this.#offset - this.#delayMs) / this.#tickMs, this.#newest);
    this.#tick = Math.max(this.#tick, due, earliest);
    return this.#tick;
  }
}

/** Returns the pose at a tick, between the samples around it. Beyond the ends of a track it holds still. */
export function poseAt(track: readonly Sample[], tick: number): Pose | undefined {
  const from = track.findLast((sample) => sample.tick <= tick) ?? track[0];
  const to = track.find((sample) => sample.tick > tick) ?? from;
  if (!from || !to) return;
  const fraction = from === to ? 0 : (tick - from.tick) / (to.tick - from.tick);
  const a = from.unit;
  const b = to.unit;
  const pose: Pose = { p: lerp(a.p, b.p, fraction) };
  if (a.q && b.q) pose.q = nlerp(a.q, b.q, fraction);
  for (const angle of ["ty", "tp", "by"] as const) {
    const start = a[angle];
    const end = b[angle];
    if (start !== undefined && end !== undefined) pose[angle] = start + fraction * wrapAngle(end - start);
  }
  return pose;
}

function lerp<Numbers extends Vec3 | Quat>(a: Numbers, b: readonly number[], fraction: number): Numbers {
  return a.map((start, i) => start + fraction * ((b[i] ?? start) - start)) as Numbers;
}

/** Blends two rotations the short way round. */
function nlerp(a: Quat, b: Quat, fraction: number): Quat {
  const opposed = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0;
  const blend = lerp(a, opposed ? b.map((n) => -n) : b, fraction);
  const length = Math.hypot(...blend);
  return blend.map((n) => n / length) as Quat;
}

function wrapAngle(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}
