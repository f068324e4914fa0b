import type { PerspectiveCamera } from "three";
import { createElement, element } from "../../playground/hud/dom.js";
import type { DrawnBody } from "../../playground/scene/bodies.js";
import { toScene } from "../../playground/scene/space.js";
import type { Body } from "../api.js";

/** Writes each body's name over it. Walls hide none, so a body too far off to see can still be found. */
export function showTags(
  drawnBodies: (DrawnBody & { body: Body })[],
  camera: PerspectiveCamera,
  involved: (number | null)[],
): void {
  const tags = drawnBodies.flatMap(({ body, hitboxes, side }) => {
    const top = Math.max(body.position.z, ...hitboxes.map(({ a, b, radius }) => Math.max(a.z, b.z) + radius));
    const { x, y, z } = toScene({ ...body.position, z: top }).project(camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return [];
    const tag = createElement("li", `name ${side}`, body.name);
    tag.classList.toggle("involved", involved.includes(body.id));
    tag.style.left = `${50 + 50 * x}%`;
    tag.style.top = `${50 - 50 * y}%`;
    return tag;
  });
  element("tags").replaceChildren(...tags);
}
