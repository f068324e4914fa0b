import type { Vec3 } from "@hindsight/client";
import { Box2, Vector2, Vector3 } from "three";
import { palette } from "./palette.js";
import { clearCanvas, type Surface } from "./surface.js";
import { MOMENTS, type TargetPoses } from "./targetposes.js";

const Z = new Vector3(0, 0, 1);
const MARGIN_METRES = 0.16;
const GRID_METRES = 0.5;
// As the last two hex digits of a colour.
const FILL_ALPHA = { hit: "70", present: "22", drawn: "55", rewound: "00" };

/** A view that has been drawn, for drawing more on. */
export interface Plot extends Surface {
  place(point: Vec3): Vector2;
  /** Pixels to the metre. */
  scale: number;
}

/** The axes of a view, and a point of the shot's line that must be in it. */
interface Projection {
  right: Vector3;
  up: Vector3;
  focus: Vec3;
}

/**
 * Draws a shot and its target to scale on two canvases, as seen along the shot and from above, so that it reads the same at any
 * range. The projection is parallel, under which a capsule's outline is exact.
 */
export function drawCloseUp(along: HTMLCanvasElement, above: HTMLCanvasElement, poses: TargetPoses | null): Plot[] {
  const front = clearCanvas(along);
  const top = clearCanvas(above);
  const first = poses?.rewound[0];
  if (!front || !top || !poses || !first) return [];
  const view = alongShot(poses, first.a);
  return [drawWhole(front, poses, view), drawWhole(top, poses, { ...view, up: Z.clone().cross(view.right) })];
}

/** Draws the view along the shot, magnified to so many metres across, with a grid of `step` metres. */
export function drawDetail(canvas: HTMLCanvasElement, poses: TargetPoses, metres: number, step: number): Plot | null {
  const surface = clearCanvas(canvas);
  const view = alongShot(poses, poses.end);
  const bounds = new Box2().expandByPoint(flatten(view, view.focus)).expandByScalar(metres / 2);
  return surface && drawView(surface, poses, view, bounds, step);
}

function alongShot(poses: TargetPoses, beside: Vec3): Projection {
  const origin = new Vector3().copy(poses.origin);
  const direction = new Vector3().copy(poses.end).sub(origin).normalize();
  if (direction.lengthSq() === 0) direction.setX(1); // it was fired from inside its target
  const right = Math.abs(direction.z) > 0.9999 ? new Vector3(1, 0, 0) : direction.clone().cross(Z).normalize();
  const focus = origin.clone().addScaledVector(direction, direction.dot(new Vector3().copy(beside).sub(origin)));
  return { right, up: right.clone().cross(direction), focus };
}

function flatten({ right, up }: Projection, point: Vec3): Vector2 {
  return new Vector2(right.dot(point), -up.dot(point));
}

function drawWhole(surface: Surface, poses: TargetPoses, view: Projection): Plot {
  const bounds = new Box2().expandByPoint(flatten(view, view.focus));
  for (const { a, b, radius } of MOMENTS.flatMap((moment) => poses[moment])) {
    bounds.union(new Box2().setFromPoints([flatten(view, a), flatten(view, b)]).expandByScalar(radius));
  }
  return drawView(surface, poses, view, bounds.expandByScalar(MARGIN_METRES), GRID_METRES);
}

function drawView(surface: Surface, poses: TargetPoses, view: Projection, bounds: Box2, step: number): Plot {
  const { width, height } = surface;
  const size = bounds.getSize(new Vector2());
  const scale = Math.min(width / size.x, height / size.y);
  const shift = new Vector2(width / 2, height / 2).addScaledVector(bounds.getCenter(new Vector2()), -scale);
  const place = (point: Vec3): Vector2 => flatten(view, point).multiplyScalar(scale).add(shift);

  const plot = { ...surface, place, scale };
  drawGrid(surface, place(view.focus), scale * step);
  for (const moment of MOMENTS) drawHitboxes(plot, poses, moment);
  drawShotLine(plot, poses);
  return plot;
}

function drawHitboxes({ context, place, scale }: Plot, poses: TargetPoses, moment: (typeof MOMENTS)[number]): void {
  poses[moment].forEach(({ a, b, radius }, i) => {
    const from = place(a);
    const to = place(b);
    const angle = to.clone().sub(from).angle() + Math.PI / 2;
    const wasHit = moment === "rewound" && i === poses.struck;
    context.beginPath();
    context.arc(from.x, from.y, radius * scale, angle, angle + Math.PI);
    context.arc(to.x, to.y, radius * scale, angle + Math.PI, angle);
    context.closePath();
    context.fillStyle = palette[moment] + FILL_ALPHA[wasHit ? "hit" : moment];
    context.strokeStyle = palette[moment];
    context.lineWidth = 1.4;
    context.fill();
    if (moment !== "drawn") context.stroke();
  });
}

function drawShotLine({ context, place }: Plot, { origin, end }: TargetPoses): void {
  const from = place(origin);
  const to = place(end);
  context.strokeStyle = palette.tracer;
  context.fillStyle = palette.tracer;
  context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
  context.beginPath();
  context.arc(to.x, to.y, 3.5, 0, 2 * Math.PI);
  context.fill();
  context.strokeStyle = palette.edge;
  context.stroke();
}

function drawGrid({ context, width, height }: Surface, through: Vector2, step: number): void {
  if (step < 4) return;
  context.fillStyle = "#ffffff12";
  for (let x = through.x % step; x < width; x += step) context.fillRect(Math.round(x), 0, 1, height);
  for (let y = through.y % step; y < height; y += step) context.fillRect(0, Math.round(y), width, 1);
}
