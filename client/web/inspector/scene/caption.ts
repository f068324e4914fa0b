import { MathUtils } from "three";
import type { Body, Shot } from "../api.js";
import { FIELD } from "./camera.js";
import type { Sight } from "./viewpoints.js";

/** Says whose view the picture is and of what moment, and how it differs from what that player had. */
export function caption(camera: string, host: Body | undefined, sight: Lens | undefined, shot: Shot | null): string {
  const free = camera === "free" ? "Free camera" : `No ${camera} here, so the free camera`;
  return `${sight ? viewpoint(host, sight) : free} · ${shot ? moment(shot) : "nothing rewound"}`;
}

type Lens = Sight & { field: number };

function viewpoint(host: Body | undefined, { turned, field }: Lens): string {
  const tangent = (degrees: number): number => Math.tan(MathUtils.degToRad(degrees / 2));
  const zoom = tangent(FIELD.widest) / tangent(field);
  const clauses = [
    `${host?.name ?? "The shooter"}'s view`,
    host?.health === 0 && "dead",
    turned > 0 && `turned ${turned.toFixed(0)}° to face the shooter`,
    zoom > 1.05 && `zoomed ×${zoom.toFixed(1)}`,
  ];
  return clauses.filter(Boolean).join(", ");
}

function moment({ scene, seconds }: Shot): string {
  const milliseconds = Math.round(1000 * (scene.seconds - seconds));
  if (milliseconds === 0) return "bodies at the judging tick";
  return `bodies ${Math.abs(milliseconds)} ms ${milliseconds < 0 ? "before" : "after"} the judging tick`;
}
