import { MathUtils } from "three";
import type { Body, Shot } from "../api.js";
import { FOV } from "./camera.js";
import type { Viewpoint } from "./viewpoints.js";

/** Says whose view the picture is and of what moment, and how it differs from what that player had. */
export function caption(
  camera: string,
  viewedFrom: Body | undefined,
  viewpoint: ZoomedViewpoint | undefined,
  shot: Shot | null,
): string {
  const free = camera === "free" ? "Free camera" : `No ${camera} here, so the free camera`;
  return `${viewpoint ? describeViewpoint(viewedFrom, viewpoint) : free} · ${shot ? describeMoment(shot) : "nothing rewound"}`;
}

type ZoomedViewpoint = Viewpoint & { fov: number };

function describeViewpoint(viewedFrom: Body | undefined, { turned, fov }: ZoomedViewpoint): string {
  const tangent = (degrees: number): number => Math.tan(MathUtils.degToRad(degrees / 2));
  const zoom = tangent(FOV.widest) / tangent(fov);
  const clauses = [
    `${viewedFrom?.name ?? "The shooter"}'s view`,
    viewedFrom?.health === 0 && "dead",
    turned > 0 && `turned ${turned.toFixed(0)}° to face the shooter`,
    zoom > 1.05 && `zoomed ×${zoom.toFixed(1)}`,
  ];
  return clauses.filter(Boolean).join(", ");
}

function describeMoment({ scene, seconds }: Shot): string {
  const milliseconds = Math.round(1000 * (scene.seconds - seconds));
  if (milliseconds === 0) return "bodies at the judging tick";
  return `bodies ${Math.abs(milliseconds)} ms ${milliseconds < 0 ? "before" : "after"} the judging tick`;
}
