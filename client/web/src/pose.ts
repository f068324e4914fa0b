// A pose on its way into the core, and its skeleton on the way out. Both run for each body in each frame, so they reuse
// their memory.
import type { Reader } from "./reader.js";
import type { Character, PosedBody, Skeleton, Vec3 } from "./types.js";

const numbers = new Float64Array(18);
const withAnimation = new Uint8Array(numbers.buffer);
const withoutAnimation = withAnimation.subarray(0, 13 * numbers.BYTES_PER_ELEMENT);

/** Lays a pose out as the core's answers have it. The bytes last until the next call. */
export function poseBytes({ position, facing, aim, crouch, prone = 0, lean = 0, animation }: PosedBody): Uint8Array {
  numbers[0] = position.x;
  numbers[1] = position.y;
  numbers[2] = position.z;
  numbers[3] = facing.x;
  numbers[4] = facing.y;
  numbers[5] = facing.z;
  numbers[6] = facing.w;
  numbers[7] = aim.yaw;
  numbers[8] = aim.pitch;
  numbers[9] = crouch;
  numbers[10] = prone;
  numbers[11] = lean;
  numbers[12] = animation ? 1 : 0;
  if (!animation) return withoutAnimation;
  numbers[13] = animation.motion;
  numbers[14] = animation.previous;
  numbers[15] = animation.stride;
  numbers[16] = animation.age;
  numbers[17] = animation.previousAge;
  return withAnimation;
}

/** Reads an answer of the core's `skeleton` into the objects that an earlier one was read into. */
export function refillSkeleton(skeleton: Skeleton, reader: Reader, character: Character): Skeleton {
  const { clips, joints } = skeleton;
  clips.length = reader.number();
  for (let i = 0; i < clips.length; i++) {
    const playing = clips[i] ?? { clip: 0, name: null, time: 0, weight: 0 };
    playing.clip = reader.number();
    playing.name = character.clips[playing.clip]?.name ?? null;
    playing.time = reader.number();
    playing.weight = reader.number();
    clips[i] = playing;
  }
  joints.length = reader.number();
  for (let i = 0; i < joints.length; i++) {
    const joint = joints[i] ?? { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };
    refillVec3(joint.position, reader);
    refillVec3(joint.rotation, reader);
    joint.rotation.w = reader.number();
    joints[i] = joint;
  }
  return skeleton;
}

function refillVec3(v: Vec3, reader: Reader): void {
  v.x = reader.number();
  v.y = reader.number();
  v.z = reader.number();
}
