import { createElement, element, setText } from "../../playground/hud/dom.js";
import { formatMetres } from "../../playground/hud/units.js";
import type { Cone, Shot, Verdict, View } from "../api.js";
import { drawDiagrams } from "./diagrams.js";
import { showSegments } from "./segments.js";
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

  showSegments(verdict);
  showStruck(shot.struck);
  element("facts").replaceChildren(...listFacts(verdict, related));
}

/** Shows an entry for each thing that is drawn, with its figure. */
function showLegend({ verdict, exhibit: poses, claimed, onward, inside, bounces, sweep, cone }: Shot): void {
  const bullet = verdict.bullets[verdict.target?.bullet ?? 0];
  const claimGap = verdict.target ? `${formatMetres(verdict.target.gap_m)} off` : "";
  const hasOnwardPath = onward.some((path) => path.length > 0);
  setLegendEntry("key-rewound", poses ? verdict.target?.part : undefined);
  setLegendEntry("key-present", poses?.present.length ? `${formatMetres(poses.presentGap)} away` : undefined);
  setLegendEntry("key-drawn", poses?.drawn.length ? `${formatMetres(poses.drawnGap)} off` : undefined);
  setLegendEntry("key-claimed", claimed ? claimGap : undefined);
  setLegendEntry("key-trail", bullet ? formatMetres(bullet.segments.at(-1)?.distance_m ?? 0) : undefined);
  setLegendEntry("key-onward", hasOnwardPath ? "" : undefined);
  setLegendEntry("key-inside", inside.length > 0 ? "" : undefined);
  setLegendEntry("key-bounces", bounces.length > 0 ? String(bounces.length) : undefined);
  setLegendEntry("key-sweep", sweep.length > 0 ? "" : undefined);
  setLegendEntry("key-cone", cone.length > 0 ? degrees(verdict.cone?.angle_deg ?? 0) : undefined);
}

/** Without a note, the entry is hidden. */
function setLegendEntry(id: string, note: string | undefined): void {
  element(id).hidden = note === undefined;
  element(id).lastElementChild?.replaceChildren(note ?? "");
}

function listFacts(verdict: Verdict, related: number[]): HTMLElement[] {
  const bullet = verdict.bullets[verdict.target?.bullet ?? 0];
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
  const adjusted = verdict.wounds.flatMap(({ victim, damage, worth, adjusted }) =>
    adjusted ? `${worth} into ${damage} for ${victim.name}` : [],
  );
  const unseen = verdict.wounds.flatMap((wound) => (wound.unseen ? wound.victim.name : []));
  const wide = {
    "the shooter could not see": unseen.join(", "),
    cone: verdict.cone && describeCone(verdict.cone),
    "the rules turned": adjusted.join(", "),
    "armour absorbed": armoured.join(", "),
    "view asked": verdict.view_asked && ticks(verdict.view_asked),
    "view used": verdict.view_used && ticks(verdict.view_used),
    "of the same shot": links[0] && createElement("span", "", ...links),
  };
  return [...factElements("", narrow), ...factElements("wide", wide)];
}

function degrees(angle: number): string {
  return `${angle.toFixed(2)}°`;
}

/** Says nothing of a shot with no spread. */
function describeCone(cone: Cone): string {
  const bloom = { firing: cone.firing_deg, moving: cone.moving_deg, "in the air": cone.in_air_deg };
  const parts = [
    `${degrees(cone.base_deg)} of its own`,
    ...Object.entries(bloom).flatMap(([cause, angle]) => (angle > 0 ? `${degrees(angle)} ${cause}` : [])),
    cone.scale !== 1 && `all ×${cone.scale.toFixed(2)}`,
    cone.sights > 0 && `sights ${(100 * cone.sights).toFixed(0)}% up`,
  ];
  return cone.angle_deg > 0 ? `${degrees(cone.angle_deg)}: ${parts.filter(Boolean).join(", ")}` : "";
}

function factElements(className: string, facts: Record<string, string | Node | undefined>): HTMLElement[] {
  return Object.entries(facts).flatMap(([name, value]) =>
    value ? createElement("div", className, createElement("dt", "", name), createElement("dd", "", value)) : [],
  );
}

function ticks({ from, to, fraction }: View): string {
  return from === to ? `tick ${from}` : `tick ${from} to ${to}, at ${fraction.toFixed(3)}`;
}
