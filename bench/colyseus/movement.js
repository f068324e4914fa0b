// The step that the room runs and its clients predict. Z is up, and a position is that of the feet.
// A capsule from step height up is pushed out of the walls, and a ray finds the floor beneath it.
import { Box3, Line3, MathUtils, Ray, Vector3 } from "three";
import { castRay } from "./game.js";

export function move(game, body, input, dt) {
  const { walker } = game;
  const crouch = MathUtils.clamp(body.crouch + (input.crouch ? dt : -dt) / walker.CrouchTime, 0, 1);
  position.set(body.x, body.y, body.z);
  velocity.set(body.vx, body.vy, body.vz);

  accelerate(walker, input, body.grounded, dt);
  const jumps = body.grounded && input.jump;
  if (jumps) velocity.z = Math.sqrt(2 * walker.Gravity * walker.JumpHeight);
  if (!body.grounded) velocity.z = Math.max(velocity.z - walker.Gravity * dt, -walker.FallSpeed);
  position.addScaledVector(velocity, dt);
  leaveWalls(game, MathUtils.lerp(walker.Height, walker.CrouchHeight, crouch));
  body.grounded = velocity.z <= 0 && land(game, body.grounded ? walker.StepHeight : 0, Math.max(-velocity.z * dt, 0));

  // Rounded as the wire rounds them, so that a replay from a patch repeats the room's steps exactly.
  body.x = Math.fround(position.x);
  body.y = Math.fround(position.y);
  body.z = Math.fround(position.z);
  body.vx = Math.fround(velocity.x);
  body.vy = Math.fround(velocity.y);
  body.vz = Math.fround(velocity.z);
  body.crouch = Math.fround(crouch);
  body.yaw = input.yaw;
  body.pitch = input.pitch;
}

// Scratch space, so that a step makes no garbage of its own.
const position = new Vector3();
const velocity = new Vector3();
const change = new Vector3();
const axis = new Line3();
const bounds = new Box3();
const onWall = new Vector3();
const onAxis = new Vector3();
const down = new Ray(new Vector3(), new Vector3(0, 0, -1));
let radius = 0;

function accelerate(walker, input, grounded, dt) {
  let speed = input.sprint ? walker.SprintSpeed : walker.Speed;
  if (input.crouch) speed = walker.CrouchSpeed;
  const cos = Math.cos(input.yaw);
  const sin = Math.sin(input.yaw);
  change.set(input.forward * cos + input.right * sin, input.forward * sin - input.right * cos, 0).setLength(speed);
  change.x -= velocity.x;
  change.y -= velocity.y;
  velocity.add(change.clampLength(0, (grounded ? walker.Accel : walker.AirAccel) * dt));
}

const pushOut = {
  intersectsBounds: (box) => box.intersectsBox(bounds),
  intersectsTriangle(triangle) {
    if (!bounds.intersectsTriangle(triangle)) return; // which costs far less than the closest points
    const depth = radius - triangle.closestPointToSegment(axis, onWall, onAxis);
    if (depth <= 0) return;
    const normal = onAxis.sub(onWall).normalize();
    axis.start.addScaledVector(normal, depth);
    axis.end.addScaledVector(normal, depth);
    position.addScaledVector(normal, depth);
    velocity.addScaledVector(normal, -Math.min(velocity.dot(normal), 0));
  },
};

function leaveWalls({ walker, bodyWalls }, height) {
  radius = walker.Radius;
  axis.start.copy(position).z += walker.StepHeight + radius;
  axis.end.copy(position).z += Math.max(height - radius, walker.StepHeight + radius);
  bounds.set(axis.start, axis.end).expandByScalar(radius);
  const rising = velocity.z;
  bodyWalls.shapecast(pushOut);
  velocity.z = Math.min(velocity.z, Math.max(rising, 0)); // a slanted wall is no ramp
}

/** Puts the feet on a floor that is at most a step above them or drop below, or that they have just fallen through. */
function land({ walker, bodyWalls }, drop, fallen) {
  const above = walker.StepHeight + fallen;
  down.origin.copy(position).z += above;
  const distance = castRay(bodyWalls, down, above + drop);
  if (distance === above + drop) return false;
  position.z = down.origin.z - distance;
  velocity.z = 0;
  return true;
}
