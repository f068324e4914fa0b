import type { Series, Totals } from "./types.js";

/** Samples since the client joined, and their mean over the last second or so. */
export interface Figure {
  count: number;
  mean: number;
  max: number;
  recent: number;
}

/** How the connection is doing. */
export interface Stats {
  /** Seconds from sending an input to reading its acknowledgement, so with the wait for a tick. */
  rtt: Figure;
  /** The share of snapshots lost, lately. */
  loss: number;
  /** Datagrams of input sent a second, lately. */
  sendRate: number;
  /** Bytes of each snapshot and event received, and of each datagram of input sent. */
  syncBytes: Figure;
  eventBytes: Figure;
  updBytes: Figure;
  /** Seconds from making an input to the server's running it. */
  inputAge: Figure;
  /** Radians between the current aim and the aim last sent, each frame: what the send policy costs. */
  facingError: Figure;
  /** Metres by which a snapshot moved the predicted body, for each that did. */
  correction: Figure;
  /** Hits that the client has claimed, and those of them that were rejected. */
  claims: number;
  rejected: number;
  /** Ticks that ran without this client's input, late or left out by a send policy: the usual cause of a correction. */
  missed: number;
}

// In seconds.
const WINDOW = 1;
const SAMPLE_INTERVAL = 0.25;

/** @internal Turns the core's running totals into recent figures. */
export class StatsWindow {
  #samples: { time: number; totals: Totals }[] = [];

  /** Keeps the totals, if a sample is due. */
  sample(time: number, totals: () => Totals): void {
    if (time - (this.#samples.at(-1)?.time ?? -Infinity) < SAMPLE_INTERVAL) return;
    this.#samples.push({ time, totals: totals() });
    while (time - (this.#samples[1]?.time ?? time) >= WINDOW) this.#samples.shift();
  }

  read(time: number, now: Totals): Stats {
    const start = this.#samples[0] ?? { time, totals: now };
    const before = start.totals;
    const arrived = now.snapshots - before.snapshots;
    const lost = now.lost - before.lost;
    return {
      rtt: figure(now.rtt, before.rtt),
      loss: ratio(lost, arrived + lost),
      sendRate: ratio(now.updBytes.count - before.updBytes.count, time - start.time),
      syncBytes: figure(now.syncBytes, before.syncBytes),
      eventBytes: figure(now.eventBytes, before.eventBytes),
      updBytes: figure(now.updBytes, before.updBytes),
      inputAge: figure(now.inputAge, before.inputAge),
      facingError: figure(now.facingError, before.facingError),
      correction: figure(now.correction, before.correction),
      claims: now.claims,
      rejected: now.rejected,
      missed: now.missed,
    };
  }
}

function figure({ count, sum, max }: Series, before: Series): Figure {
  return { count, mean: ratio(sum, count), max, recent: ratio(sum - before.sum, count - before.count) };
}

function ratio(part: number, whole: number): number {
  return whole > 0 ? Math.max(part, 0) / whole : 0;
}
