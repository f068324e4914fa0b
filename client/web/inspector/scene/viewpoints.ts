// What the shooter's and the victim's cameras look from and along.
import { type Aim, aimAt, threeAxes, type Vec3 } from "@hindsight/client";
import { MathUtils, Vector3 } from "three";
import { toScene } from "../../playground/scene/space.js";
import type { Body, Shot } from "../api.js";
import { FIELD } from "./camera.js";

export interface Sight {
  eye: Vec3;
  aim: Aim;
  /** The degrees by which `aim` is turned from the body's own. */
  turned: number;
}

// A victim who aimed more degrees than this away from the shooter is turned to face it.
const GLANCE = 25;
// A zoomed view is this many times as wide as what it must hold.
const MARGIN = 1.7;

export function shooterSight({ camera, aim }: Shot): Sight {
  return { eye: camera, aim, turned: 0 };
}

/** Without a shot to face, it is the body's own sight. */
export function sightOf({ eye, aim }: Body, shot: Shot | null): Sight {
  const turned = shot ? degreesOff(eye, aim, shot.camera) : 0;
  return shot && turned > GLANCE ? { eye, aim: aimAt(eye, shot.camera), turned } : { eye, aim, turned: 0 };
}

/** Returns the field of view that shows the shooter its target large, at each of its moments. */
export function fieldFor({ camera, aim, exhibit, scene }: Shot): number {
  if (!exhibit) return FIELD.widest;
  const offsets = [...exhibit.rewound, ...exhibit.present, ...exhibit.drawn].flatMap(({ a, b, radius }) => {
    const girth = MathUtils.radToDeg(Math.atan2(radius, toScene(a).distanceTo(toScene(camera))));
    return [a, b].map((end) => degreesOff(camera, aim, end) + girth);
  });
  const ends = scene.trails.flatMap((trail) => trail.slice(-1)).map((end) => degreesOff(camera, aim, end));
  return MathUtils.clamp(2 * MARGIN * Math.max(...offsets, ...ends), FIELD.narrowest, FIELD.widest);
}

function degreesOff(eye: Vec3, aim: Aim, point: Vec3): number {
  const ahead = new Vector3(0, 0, -1).applyQuaternion(threeAxes.aim(aim));
  return MathUtils.radToDeg(ahead.angleTo(toScene(point).sub(toScene(eye))));
}
