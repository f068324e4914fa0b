import { element, setText } from "../../playground/hud/dom.js";
import { palette } from "../../playground/scene/palette.js";
import { clearCanvas } from "../../playground/scene/surface.js";
import type { Match } from "../api.js";
import { nextFrame } from "../jobs.js";

// The ruler takes the first of these steps, in seconds, that leaves room for its labels.
const STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const LABEL_PIXELS = 70;

/** Writes seconds as the replay commands do: 12:03.250. */
export function formatTime(seconds: number): string {
  const milliseconds = Math.max(Math.floor(1000 * seconds + 1e-6), 0);
  return `${Math.floor(milliseconds / 60_000)}:${((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, "0")}`;
}

/** The playhead, over a ruler that marks the kills and the server's stalls. */
export class Timeline {
  readonly tickRate: number;
  readonly #slider = element("scrub", HTMLInputElement);
  readonly #speed = element("speed", HTMLSelectElement);
  #seconds = 0;
  // Identifies the playback that is running, so that an older one stops.
  #run: symbol | null = null;

  /** `moved` hears of every move but those made by `set`. */
  constructor(
    readonly match: Match,
    readonly moved: (seconds: number) => void,
  ) {
    this.tickRate = match.game.tickRate;
    this.#slider.max = String(match.seconds);
    this.#slider.addEventListener("input", () => this.#seek(this.#slider.valueAsNumber));
    element("play").addEventListener("click", () => this.toggle());
    new ResizeObserver(() => this.#drawRuler()).observe(element("ruler"));
    setText("length", formatTime(match.seconds));
  }

  get playing(): boolean {
    return this.#run !== null;
  }

  set(seconds: number): void {
    this.#seconds = Math.min(Math.max(seconds, 0), this.match.seconds);
    this.#slider.valueAsNumber = this.#seconds;
    this.#slider.ariaValueText = formatTime(this.#seconds);
    setText("clock", formatTime(this.#seconds));
  }

  /** Stops, so many ticks from the nearest. */
  stepTicks(ticks: number): void {
    this.pause();
    this.#seek((Math.round(this.#seconds * this.tickRate) + ticks) / this.tickRate);
  }

  toggle(): void {
    if (this.playing) this.stepTicks(0);
    else void this.#play();
  }

  pause(): void {
    this.#run = null;
    setText("play", "Play");
  }

  async #play(): Promise<void> {
    const run = Symbol();
    this.#run = run;
    setText("play", "Pause");
    if (this.#seconds >= this.match.seconds) this.set(0);
    let before = await nextFrame();
    while (this.#run === run) {
      const now = await nextFrame();
      if (this.#run !== run) return;
      // A hidden tab gets no frames, and should not skip ahead when it is shown again.
      const seconds = this.#seconds + Math.min((now - before) / 1000, 0.5) * Number(this.#speed.value);
      if (seconds >= this.match.seconds) this.pause();
      this.#seek(seconds);
      before = now;
    }
  }

  #seek(seconds: number): void {
    this.set(seconds);
    this.moved(this.#seconds);
  }

  #drawRuler(): void {
    const surface = clearCanvas(element("ruler", HTMLCanvasElement));
    const { seconds, kills, stalls } = this.match;
    if (!surface || seconds <= 0) return;
    const { context, width, height } = surface;
    const scale = (width - 2) / seconds;
    const step = STEPS.find((step) => step * scale >= LABEL_PIXELS) ?? seconds / 8;
    for (let at = 0; at < seconds; at += step) {
      context.fillStyle = "#ffffff30";
      context.fillRect(Math.round(at * scale), 0, 1, height);
      context.fillStyle = palette.haze;
      context.fillText(formatTime(at).slice(0, -4), at * scale + 5, height - 5);
    }
    context.fillStyle = palette.cover;
    for (const { from, to } of stalls)
      context.fillRect(Math.round(from * scale), 0, Math.max((to - from) * scale, 2), 0.3 * height);
    // Where kills crowd together they are fainter, so that the busy stretches still stand out.
    context.globalAlpha = Math.min(Math.max(width / kills.length / 6, 0.05), 1);
    context.fillStyle = palette.enemy;
    for (const at of kills) context.fillRect(Math.round(at * scale), 0, 2, 0.45 * height);
  }
}
