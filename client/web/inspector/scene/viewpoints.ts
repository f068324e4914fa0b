// What the shooter's and the victim's cameras look from and along.
import { type Aim, aimAt, threeAxes, type Vec3 } from "@hindsight/client";
import { MathUtils, Vector3 } from "three";
import { toScene } from "../../playground/scene/space.js";
import type { Body, Shot } from "../api.js";
import { FOV } from "./camera.js";

export interface Viewpoint {
  eye: Vec3;
  aim: Aim;
  /** The degrees by which `aim` is turned from the body's own. */
  turned: number;
}

// A victim who aimed more degrees than this away from the shooter is turned to face it.
const MAX_DEGREES_OFF = 25;
// A zoomed view is this many times as wide as what it must hold.
const MARGIN = 1.7;

export function shooterViewpoint({ camera, aim }: Shot): Viewpoint {
  return { eye: camera, aim, turned: 0 };
}

/** Without a shot to face, it is the body's own viewpoint. */
export function viewpointOf({ eye, aim }: Body, shot: Shot | null): Viewpoint {
  const turned = shot ? degreesOff(eye, aim, shot.camera) : 0;
  return shot && turned > MAX_DEGREES_OFF ? { eye, aim: aimAt(eye, shot.camera), turned } : { eye, aim, turned: 0 };
}

/** Returns the field of view that shows the shooter its target large, at each of its moments. */
export function fovFor({ camera, aim, exhibit: poses, scene }: Shot): number {
  if (!poses) return FOV.widest;
  const offsets = [...poses.rewound, ...poses.present, ...poses.drawn].flatMap(({ a, b, radius }) => {
    const angularRadius = MathUtils.radToDeg(Math.atan2(radius, toScene(a).distanceTo(toScene(camera))));
    return [a, b].map((end) => degreesOff(camera, aim, end) + angularRadius);
  });
  const ends = scene.trails.flatMap((trail) => trail.slice(-1)).map((end) => degreesOff(camera, aim, end));
  return MathUtils.clamp(2 * MARGIN * Math.max(...offsets, ...ends), FOV.narrowest, FOV.widest);
}

function degreesOff(eye: Vec3, aim: Aim, point: Vec3): number {
  const ahead = new Vector3(0, 0, -1).applyQuaternion(threeAxes.aim(aim));
  return MathUtils.radToDeg(ahead.angleTo(toScene(point).sub(toScene(eye))));
}
