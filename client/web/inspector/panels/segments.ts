import { createElement, element } from "../../playground/hud/dom.js";
import { formatMetres } from "../../playground/hud/units.js";
import type { Bullet, Segment, Verdict } from "../api.js";

/** Lists the segments of each bullet that did more than end on the first thing in its way. */
export function showSegments({ bullets }: Verdict): void {
  const lists = bullets.flatMap((bullet, i) => {
    if (!isEventful(bullet)) return [];
    const items = bullet.segments.map((segment) => createItem(segment, bullet));
    return [
      createElement("h3", "", bullets.length > 1 ? `Segments of bullet ${i}` : "Segments"),
      createElement("ol", "", ...items),
    ];
  });
  element("segments").replaceChildren(...lists);
}

function isEventful({ segments, went_off: wentOff }: Bullet): boolean {
  return segments.length > 1 || !!wentOff || segments.some(({ thickness_m: thickness }) => thickness > 0);
}

function createItem(segment: Segment, bullet: Bullet): HTMLElement {
  const where = segment.flight_ms ? `${(segment.flight_ms / 1000).toFixed(2)} s` : formatMetres(segment.distance_m);
  return createElement(
    "li",
    segment.effect,
    createElement("time", "", where),
    createElement("span", "", describe(segment, bullet)),
  );
}

function describe({ effect, met, name, thickness_m: thickness, damage_left: left, velocity }: Segment, bullet: Bullet): string {
  if (effect === "pierced")
    return `through ${formatMetres(thickness)} of ${name}, with ${(100 * left).toFixed(0)}% of its damage left`;
  if (effect === "bounced") return `bounced off ${name} at ${Math.hypot(...(velocity ?? [])).toFixed(1)} m/s`;
  if (met === "nothing") return bullet.went_off ? "went off on its fuse" : "met nothing more";
  return thickness > 0 ? `stopped ${formatMetres(thickness)} into ${name}` : `ended in ${name}`;
}
