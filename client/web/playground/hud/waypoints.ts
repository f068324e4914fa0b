import type { Vec3 } from "@hindsight/client";
import { type Camera, Vector2 } from "three";
import { toScene } from "../scene/space.js";
import { createElement, element, place } from "./dom.js";

/** A place to go to. */
export interface Waypoint {
  at: Vec3;
  text: string;
  className: string;
}

// The ellipse that waypoints stay within, clear of the panels, as shares of half the screen.
const LIMITS = new Vector2(0.48, 0.52);
// Within this share of the ellipse a waypoint is faint, so that it hides no target.
const NEAR_CROSSHAIR = 0.15;

/** Marks places through walls. One that is out of view is at the edge, and points the way to turn. */
export function showWaypoints(listId: string, waypoints: readonly Waypoint[], camera: Camera): void {
  const list = element(listId);
  while (list.childElementCount > waypoints.length) list.lastElementChild?.remove();
  waypoints.forEach(({ at, text, className }, i) => {
    const marker = list.children[i] ?? list.appendChild(createElement("li", ""));
    if (!(marker instanceof HTMLElement)) return;
    const seen = toScene(at).applyMatrix4(camera.matrixWorldInverse);
    const behind = seen.z >= 0;
    const point = behind ? new Vector2(seen.x, -seen.z - 1e-6) : new Vector2().copy(seen.applyMatrix4(camera.projectionMatrix));
    const reach = point.clone().divide(LIMITS).length();
    const outside = behind || reach > 1;
    place(marker, outside ? point.divideScalar(reach) : point);
    marker.className = className;
    marker.classList.toggle("faint", !outside && reach < NEAR_CROSSHAIR);
    marker.style.setProperty("--turn", `${outside ? Math.atan2(point.x * innerWidth, point.y * innerHeight) : Math.PI}rad`);
    if (marker.textContent !== text) marker.textContent = text;
  });
}
