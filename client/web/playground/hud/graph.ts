import type { Client } from "@hindsight/client";
import { palette } from "../scene/palette.js";
import { clearCanvas } from "../scene/surface.js";
import { element, setText } from "./dom.js";

interface Sample {
  time: number;
  rtt: number;
  inputAge: number;
  loss: number;
  corrected: boolean;
}

// Seconds between samples, and across the graph.
const INTERVAL = 0.15;
const SPAN = 15;

/** The last seconds of the connection, as the client measures it. */
export class NetGraph {
  #samples: Sample[] = [];
  #corrections = 0;

  constructor(readonly client: Client) {
    this.#writeTransport();
  }

  /** `time` is in seconds. */
  update(time: number): void {
    if (time - (this.#samples.at(-1)?.time ?? -Infinity) < INTERVAL) return;
    const { rtt, inputAge, loss, correction, sendRate, syncBytes } = this.client.stats();
    const corrected = correction.count > this.#corrections;
    this.#corrections = correction.count;
    this.#samples = this.#samples.filter((sample) => time - sample.time < SPAN);
    this.#samples.push({ time, rtt: 1000 * rtt.recent, inputAge: 1000 * inputAge.recent, loss, corrected });
    this.#writeTransport();
    setText("stat-rtt", duration(rtt.recent));
    setText("stat-age", duration(inputAge.recent));
    setText("stat-loss", `${(100 * loss).toFixed(1)}%`);
    setText("stat-corrections", String(correction.count));
    setText("stat-sent", `${Math.round(sendRate)}/s`);
    setText("stat-sync", `${Math.round(syncBytes.recent)} B`);
    this.#draw(time);
  }

  #writeTransport(): void {
    setText("transport", this.client.transport === "websocket" ? "WebSocket" : "WebTransport");
  }

  #draw(now: number): void {
    const surface = clearCanvas(element("graph", HTMLCanvasElement));
    if (!surface) return;
    const { context, width, height } = surface;
    const top = 100 * Math.ceil(Math.max(1, ...this.#samples.map(({ rtt }) => rtt * 1.15)) / 100);
    const x = (time: number): number => width * (1 - (now - time) / SPAN);
    const y = (milliseconds: number): number => height * (1 - milliseconds / top);

    for (const { time, loss, corrected } of this.#samples) {
      context.fillStyle = `${palette.enemy}90`;
      context.fillRect(x(time) - 2, height, 2, -height * Math.min(2 * loss, 1));
      context.fillStyle = palette.present;
      if (corrected) context.fillRect(x(time) - 2, 0, 2, 5);
    }
    for (const [figure, colour] of [
      ["inputAge", palette.ally],
      ["rtt", palette.rewound],
    ] as const) {
      context.beginPath();
      for (const sample of this.#samples) context.lineTo(x(sample.time), y(sample[figure]));
      context.lineWidth = 1.5;
      context.strokeStyle = colour;
      context.stroke();
      context.lineTo(width, height);
      context.lineTo(x(this.#samples[0]?.time ?? now), height);
      context.fillStyle = `${colour}1c`;
      context.fill();
    }
    context.fillStyle = "#ffffff14";
    context.fillRect(0, Math.round(height / 2), width, 1);
    context.fillStyle = "#a3aecb";
    context.textBaseline = "top";
    context.fillText(`${top} ms`, 5, 4);
  }
}

/** A figure with no recent sample is 0. */
function duration(seconds: number): string {
  return seconds > 0 ? `${Math.round(1000 * seconds)} ms` : "–";
}
