import { Reader } from "./reader.js";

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

const WINDOW = 1;
const SAMPLE_INTERVAL = 0.25;

/** @internal Turns the core's running totals into recent figures. */
export class StatsWindow {
  #samples: { time: number; totals: Float64Array }[] = [];

  /** Keeps the totals, if a sample is due. */
  sample(time: number, totals: () => Float64Array): void {
    if (time - (this.#samples.at(-1)?.time ?? -Infinity) < SAMPLE_INTERVAL) return;
    this.#samples.push({ time, totals: totals() });
    while (time - (this.#samples[1]?.time ?? time) >= WINDOW) this.#samples.shift();
  }

  read(time: number, totals: Float64Array): Stats {
    const start = this.#samples[0] ?? { time, totals };
    const [now, before] = [new Reader(totals), new Reader(start.totals)];
    const ratio = (part: number, whole: number): number => (whole > 0 ? Math.max(part, 0) / whole : 0);
    const figure = (): [Figure, number] => {
      const [count, sum, max] = [now.number(), now.number(), now.number()];
      const [added, gained] = [count - before.number(), sum - before.number(), before.number()];
      return [{ count, mean: ratio(sum, count), max, recent: ratio(gained, added) }, added];
    };
    const [[syncBytes], [updBytes, sent], [eventBytes], [rtt], [inputAge]] = [figure(), figure(), figure(), figure(), figure()];
    const [[facingError], [correction]] = [figure(), figure()];
    const [arrived, lost] = [now.number() - before.number(), now.number() - before.number()];
    const [loss, sendRate] = [ratio(lost, arrived + lost), ratio(sent, time - start.time)];
    const [claims, rejected, missed] = [now.number(), now.number(), now.number()];
    return { rtt, loss, sendRate, syncBytes, eventBytes, updBytes, inputAge, facingError, correction, claims, rejected, missed };
  }
}
