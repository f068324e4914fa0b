import type { Vec3 } from "@hindsight/client";
import { Line3, Vector3 } from "three";
import { element, setText } from "../../playground/hud/dom.js";
import { drawCloseUp, drawDetail, type Plot } from "../../playground/scene/closeup.js";
import { palette } from "../../playground/scene/palette.js";
import type { Shot } from "../api.js";

// A ghost that is further off would shrink the target to a speck. The scene still has it.
const GHOST_METRES = 4;
// The magnified view is the first of these that has room for the gap.
const DETAILS = [
  { across: 0.2, step: 0.01 },
  { across: 0.8, step: 0.05 },
];

/** Draws the playground's close-up of a shot, a magnified one if the gap is small, and on each the aim and other pellets. */
export function drawDiagrams(shot: Shot): void {
  const { exhibit: poses, verdict } = shot;
  const gap = verdict.target?.relation === "passed" ? verdict.target.gap_m : Infinity;
  const detail = DETAILS.find(({ across }) => gap < 0.4 * across);
  for (const id of ["along", "above"]) figureOf(id).hidden = !poses?.close;
  figureOf("detail").hidden = !poses?.close || !detail;
  if (!poses?.close) return;

  const near = {
    ...poses,
    present: poses.presentGap < GHOST_METRES ? poses.present : [],
    drawn: poses.drawnGap < GHOST_METRES ? poses.drawn : [],
  };
  const plots: (Plot | null)[] = drawCloseUp(element("along", HTMLCanvasElement), element("above", HTMLCanvasElement), near);
  if (detail) {
    plots.push(drawDetail(element("detail", HTMLCanvasElement), { ...near, present: [] }, detail.across, detail.step));
    setText("detail-caption", `magnified, with a grid of ${100 * detail.step} cm`);
  }
  const target = poses.rewound[poses.struck ?? 0]?.a ?? poses.end;
  const pellets = shot.scene.trails.filter((_, i) => i !== verdict.target?.bullet);
  for (const plot of plots.filter((plot) => plot !== null)) {
    for (const pellet of pellets) drawPellet(plot, nearest(pellet, target, true));
    for (const aim of shot.scene.aims) drawAim(plot, nearest(aim, target, false));
  }
}

function figureOf(id: string): HTMLElement {
  return element(id).closest("figure") ?? element(id);
}

/** Returns the point of a path's chord that is nearest to another: between its ends, or anywhere on its line. */
function nearest(path: Vec3[], to: Vec3, between: boolean): Vec3 {
  const vector = (point: Vec3 = to): Vector3 => new Vector3().copy(point);
  return new Line3(vector(path[0]), vector(path.at(-1))).closestPointToPoint(vector(to), between, new Vector3());
}

function drawPellet({ context, place }: Plot, at: Vec3): void {
  const { x, y } = place(at);
  context.fillStyle = palette.tracer;
  context.beginPath();
  context.arc(x, y, 2, 0, 2 * Math.PI);
  context.fill();
}

function drawAim({ context, place }: Plot, at: Vec3): void {
  const { x, y } = place(at);
  context.strokeStyle = palette.drawn;
  context.lineWidth = 1;
  context.stroke(new Path2D(`M${x - 9} ${y}h5m8 0h5M${x} ${y - 9}v5m0 8v5`));
}
