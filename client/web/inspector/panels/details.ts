import { createElement, element, setText } from "../../playground/hud/dom.js";
import { formatMetres } from "../../playground/hud/units.js";
import type { Shot, Verdict, View } from "../api.js";
import { drawDiagrams } from "./diagrams.js";
import { formatTime } from "./timeline.js";

let shown: Shot | null = null;
addEventListener("resize", () => shown && drawDiagrams(shown));

/** Shows a shot's verdict and its evidence, or with none, how to get one. */
export function showDetails(shot: Shot | null): void {
  shown = shot;
  element("shot").hidden = !shot;
  element("no-shot").hidden = !!shot;
  if (!shot) return;
  const { verdict, exhibit: poses, related } = shot;
  setText("title", `${verdict.type} ${verdict.number}`);
  setText("when", `${formatTime(shot.seconds)} · tick ${verdict.tick}`);
  setText("sentence", verdict.sentence);

  const key = (id: string, note: string | false | undefined): void => {
    element(id).hidden = typeof note !== "string";
    element(id).lastElementChild?.replaceChildren(note || "");
  };
  key("key-rewound", poses ? verdict.target?.part : false);
  key("key-present", !!poses?.present.length && `${formatMetres(poses.presentGap)} away`);
  key("key-drawn", !!poses?.drawn.length && `${formatMetres(poses.drawnGap)} off`);
  key("key-claimed", !!shot.claimed && (verdict.target ? `${formatMetres(verdict.target.gap_m)} off` : ""));
  const bullet = verdict.bullets[verdict.target?.bullet ?? 0];
  key("key-trail", bullet && formatMetres(bullet.distance_m));
  key("key-onward", shot.onward.some((path) => path.length > 0) && "");
  element("smeared").hidden = !poses?.smeared;
  drawDiagrams(shot);

  element("facts").replaceChildren(...listFacts(verdict, related));
}

function listFacts(verdict: Verdict, related: number[]): HTMLElement[] {
  const bullet = verdict.bullets[verdict.target?.bullet ?? 0];
  const degrees = (angle: number): string => `${angle.toFixed(2)}°`;
  const links = related.map((number) => Object.assign(createElement("a", "", `#${number}`), { href: `#shot=${number}` }));
  const narrow = {
    shooter: verdict.shooter.name,
    weapon: verdict.weapon || "unknown",
    judge: verdict.judge,
    "round trip": `${verdict.rtt_ms.toFixed(1)} ms`,
    "view's age": verdict.view_used && `${verdict.rewind_ms.toFixed(1)} ms`,
    clamp: verdict.view_used && verdict.clamp,
    "aim gap": degrees(verdict.aim_gap_deg),
    recoil: bullet && degrees(verdict.recoil_deg),
    spread: bullet && degrees(bullet.spread_deg),
    "shadow judge": verdict.claim?.shadow,
  };
  const wide = {
    "view asked": verdict.view_asked && ticks(verdict.view_asked),
    "view used": verdict.view_used && ticks(verdict.view_used),
    "of the same shot": links[0] && createElement("span", "", ...links),
  };
  return [...factElements("", narrow), ...factElements("wide", wide)];
}

function factElements(className: string, facts: Record<string, string | Node | undefined>): HTMLElement[] {
  return Object.entries(facts).flatMap(([name, value]) =>
    value ? createElement("div", className, createElement("dt", "", name), createElement("dd", "", value)) : [],
  );
}

function ticks({ from, to, fraction }: View): string {
  return from === to ? `tick ${from}` : `tick ${from} to ${to}, at ${fraction.toFixed(3)}`;
}
