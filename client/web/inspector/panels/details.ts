import { createElement, element, setText } from "../../playground/hud/dom.js";
import { formatMetres } from "../../playground/hud/units.js";
import type { Shot, Verdict, View } from "../api.js";
import { drawDiagrams } from "./diagrams.js";
import { showStruck } from "./struck.js";
import { formatTime } from "./timeline.js";

let shown: Shot | null = null;
addEventListener("resize", () => {
  if (shown) drawDiagrams(shown);
});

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

  showLegend(shot);
  element("smeared").hidden = !poses?.smeared;
  drawDiagrams(shot);

  showStruck(shot.struck);
  element("facts").replaceChildren(...listFacts(verdict, related));
}

/** Shows an entry for each thing that is drawn, with its figure. */
function showLegend({ verdict, exhibit: poses, claimed, onward }: Shot): void {
  const bullet = verdict.bullets[verdict.target?.bullet ?? 0];
  const claimGap = verdict.target ? `${formatMetres(verdict.target.gap_m)} off` : "";
  const hasOnwardPath = onward.some((path) => path.length > 0);
  setLegendEntry("key-rewound", poses ? verdict.target?.part : undefined);
  setLegendEntry("key-present", poses?.present.length ? `${formatMetres(poses.presentGap)} away` : undefined);
  setLegendEntry("key-drawn", poses?.drawn.length ? `${formatMetres(poses.drawnGap)} off` : undefined);
  setLegendEntry("key-claimed", claimed ? claimGap : undefined);
  setLegendEntry("key-trail", bullet ? formatMetres(bullet.distance_m) : undefined);
  setLegendEntry("key-onward", hasOnwardPath ? "" : undefined);
}

/** Without a note, the entry is hidden. */
function setLegendEntry(id: string, note: string | undefined): void {
  element(id).hidden = note === undefined;
  element(id).lastElementChild?.replaceChildren(note ?? "");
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
  const armoured = verdict.wounds.flatMap(({ victim, damage, absorbed }) =>
    absorbed ? `${absorbed} of ${damage} to ${victim.name}` : [],
  );
  const wide = {
    "armour absorbed": armoured.join(", "),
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
