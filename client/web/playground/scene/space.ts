import { threeAxes, type Vec3 } from "@hindsight/client";
import { type Object3D, Vector3 } from "three";

const UP = new Vector3(0, 1, 0);

/** Converts a point from Hindsight's axes. */
export function toScene(point: Vec3): Vector3 {
  return new Vector3().copy(threeAxes.vec(point));
}

/** Lays an object's Y axis from one point of the scene to another, and returns their distance. */
export function alignBetween(object: Object3D, from: Vector3, to: Vector3): number {
  const along = to.clone().sub(from);
  const length = along.length();
  object.position.copy(from).addScaledVector(along, 0.5);
  object.quaternion.setFromUnitVectors(UP, length > 0 ? along.divideScalar(length) : UP);
  return length;
}
