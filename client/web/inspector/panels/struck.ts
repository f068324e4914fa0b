import { createElement, element } from "../../playground/hud/dom.js";
import type { StruckEntity } from "../api.js";

// A blast can reach thousands.
const MOST_SHOWN = 12;

/** Shows the entities that a shot ended in or damaged, with their fields as they were just before. */
export function showStruck(struck: StruckEntity[]): void {
  const shown = struck
    .slice(0, MOST_SHOWN)
    .flatMap((entity) => [
      createElement("h3", "", entity.name, " ", createElement("small", "", `entity ${entity.id} · ${outcome(entity)}`)),
      createElement("dl", "", ...listFacts(entity)),
    ]);
  if (struck.length > MOST_SHOWN) shown.push(createElement("p", "note", `and ${struck.length - MOST_SHOWN} more`));
  element("struck").replaceChildren(...shown);
}

function outcome({ met, damage, broken }: StruckEntity): string {
  if (damage === 0) return "stopped the shot";
  return `took ${damage}${met ? "" : " from the blast"}${broken ? ", and broke" : ""}`;
}

function listFacts({ team, owner, health, maxHealth, fields }: StruckEntity): HTMLElement[] {
  const facts: [string, string][] = [];
  if (maxHealth > 0) facts.push(["health before", `${health} of ${maxHealth}`]);
  if (team !== 0) facts.push(["team", String(team)]);
  if (owner !== undefined) facts.push(["owner", `body ${owner}`]);
  for (const { name, value, seen_by: audience } of fields) {
    facts.push([name, `${value ?? "none"}${audience === "everyone" ? "" : ` (seen by ${audience})`}`]);
  }
  return facts.map(([name, value]) => createElement("div", "", createElement("dt", "", name), createElement("dd", "", value)));
}
