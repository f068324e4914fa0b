import type { PerspectiveCamera, Vector3 } from "three";
import { createElement, element } from "../../playground/hud/dom.js";
import type { DrawnBody } from "../../playground/scene/bodies.js";
import { toScene } from "../../playground/scene/space.js";
import type { Body } from "../api.js";
import type { EntityLabel } from "./entities.js";

/** Writes names over bodies and entities. Walls hide none, so a body too far off to see can still be found. */
export function showTags(
  drawnBodies: (DrawnBody & { body: Body })[],
  labels: EntityLabel[],
  camera: PerspectiveCamera,
  involved: (number | null)[],
): void {
  const ofBodies = drawnBodies.flatMap(({ body, hitboxes, side }) => {
    const top = Math.max(body.position.z, ...hitboxes.map(({ a, b, radius }) => Math.max(a.z, b.z) + radius));
    const className = `name ${side}${involved.includes(body.id) ? " involved" : ""}`;
    return tagAt(toScene({ ...body.position, z: top }), camera, className, body.name);
  });
  const ofEntities = labels.flatMap(({ at, name, struck }) => tagAt(at, camera, struck ? "entity struck" : "entity", name));
  element("tags").replaceChildren(...ofEntities, ...ofBodies);
}

/** Returns no tag for a point that is out of view. */
function tagAt(point: Vector3, camera: PerspectiveCamera, className: string, text: string): HTMLElement[] {
  const { x, y, z } = point.clone().project(camera);
  if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return [];
  const tag = createElement("li", className, text);
  tag.style.left = `${50 + 50 * x}%`;
  tag.style.top = `${50 - 50 * y}%`;
  return [tag];
}
