// The trace that the room judges with and its clients predict with.
import { MathUtils, Ray, Vector3 } from "three";
import { castRay } from "./game.js";

/** Sets a ray to leave a body's eye along its aim. */
export function aimRay(game, body, ray = new Ray()) {
  const level = Math.cos(body.pitch);
  ray.origin.set(body.x, body.y, body.z + MathUtils.lerp(game.eye.Standing, game.eye.Crouched, body.crouch));
  ray.direction.set(level * Math.cos(body.yaw), level * Math.sin(body.yaw), Math.sin(body.pitch));
  return ray;
}

/** Sets a and b to the ends of a hitbox's axis. */
export function placeHitbox(game, hitbox, pose, a, b) {
  placePoint(game, hitbox, pose, a.lerpVectors(hitbox.standing[0], hitbox.crouched[0], pose.crouch));
  placePoint(game, hitbox, pose, b.lerpVectors(hitbox.standing[1], hitbox.crouched[1], pose.crouch));
}

/**
 * Returns what a ray meets first: { distance } for a wall or nothing, and { distance, id, hitbox } for a body.
 * poseOf gives a player's pose at the time that counts, and may reuse its result.
 */
export function trace(game, ray, players, shooter, poseOf) {
  const first = { distance: castRay(game.shotWalls, ray, game.weapon.range), id: undefined, hitbox: undefined };
  for (const [id, player] of players) {
    if (id === shooter || player.health === 0) continue;
    const pose = poseOf(player);
    if (ray.distanceSqToPoint(a.copy(pose)) > game.reach ** 2) continue;
    for (const hitbox of game.hitboxes) {
      placeHitbox(game, hitbox, pose, a, b);
      const distance = enterCapsule(ray, hitbox.radius);
      if (distance < first.distance) Object.assign(first, { distance, id, hitbox });
    }
  }
  return first;
}

const a = new Vector3();
const b = new Vector3();
const closest = new Vector3();
const LEFT = new Vector3(0, 1, 0);
const UP = new Vector3(0, 0, 1);

function placePoint(game, hitbox, pose, point) {
  if (hitbox.pitches) {
    const pivot = MathUtils.lerp(game.pivot.Standing, game.pivot.Crouched, pose.crouch);
    point.z -= pivot;
    point.applyAxisAngle(LEFT, -pose.pitch).z += pivot;
  }
  point.applyAxisAngle(UP, pose.yaw).add(pose);
}

/** Whether the ray meets the capsule from a to b is exact. How far along it does is as for a ball on the axis. */
function enterCapsule(ray, radius) {
  const inside = radius ** 2 - ray.distanceSqToSegment(a, b, closest);
  return inside < 0 ? Infinity : Math.max(closest.distanceTo(ray.origin) - Math.sqrt(inside), 0);
}
