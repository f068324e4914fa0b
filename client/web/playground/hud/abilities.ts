import type { Frame, Game, StateSpec, StateTimers } from "@hindsight/client";
import { Keys } from "../keys.js";
import { describeSpeed, plain } from "../words.js";
import { createElement, element, fill, setText } from "./dom.js";

/** Each ability with its key and cooldown, the states that pickups and rules have started, and slowing and stun. */
export class Abilities {
  #kind: number | null = null;

  constructor(readonly game: Game) {}

  update(frame: Frame): void {
    const specs = this.game.kinds[frame.self.kind]?.states ?? [];
    if (frame.self.kind !== this.#kind) this.#list(specs);
    this.#kind = frame.self.kind;

    specs.forEach((spec, i) => {
      const timers = frame.states[spec.name];
      if (!timers) return;
      const { status, text, share } = statusOf(spec, timers);
      element(`state-${i}`).hidden = spec.button === null && !timers.active;
      element(`state-${i}`).dataset.status = status;
      setText(`state-${i}-time`, text);
      fill(`state-${i}-bar`, share);
    });

    const { stunLeft, slowLeft, speedScale } = frame;
    element("stun").hidden = stunLeft === 0;
    element("slow").hidden = slowLeft === 0;
    element("slow").classList.toggle("faster", speedScale > 1);
    document.body.classList.toggle("stunned", stunLeft > 0);
    setText("stun-time", formatSeconds(stunLeft));
    setText("slow-name", speedScale < 1 ? `slowed to ${Math.round(100 * speedScale)}%` : describeSpeed(speedScale));
    setText("slow-time", formatSeconds(slowLeft));
  }

  #list(specs: readonly StateSpec[]): void {
    const keys = new Keys(this.game);
    const rows = specs.map(({ name, button }, i) => {
      const key = button === null ? [] : [createElement("kbd", "", keys.label(button)), " "];
      const time = Object.assign(createElement("span", "time"), { id: `state-${i}-time` });
      const bar = createElement("div", "bar", Object.assign(createElement("div", ""), { id: `state-${i}-bar` }));
      const row = createElement("li", "panel", createElement("span", "name", ...key, plain(name)), time, bar);
      return Object.assign(row, { id: `state-${i}` });
    });
    element("abilities").replaceChildren(...rows);
  }
}

function statusOf(spec: StateSpec, timers: StateTimers): { status: string; text: string; share: number } {
  const { active, left, cooldown, airUses } = timers;
  if (active) {
    const timed = left > 0 && !(spec.held && spec.lasts === 0);
    return { status: "active", text: timed ? formatSeconds(left) : "on", share: timed && spec.lasts > 0 ? left / spec.lasts : 1 };
  }
  if (cooldown > 0)
    return { status: "waiting", text: formatSeconds(cooldown), share: 1 - cooldown / (spec.cooldown || cooldown) };
  if (spec.airUses > 0 && airUses >= spec.airUses) return { status: "waiting", text: "land first", share: 0 };
  return { status: "ready", text: "ready", share: 1 };
}

function formatSeconds(seconds: number): string {
  return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
}
