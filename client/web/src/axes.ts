import type { Aim, Quat, Vec3 } from "./types.js";

/** Converts between Hindsight's axes and an engine's. The results are plain objects, for `copy` or `copyFrom`. */
export interface Axes {
  /** A point or a direction. */
  vec(v: Vec3): Vec3;
  /** For a model that looks the engine's forward way: -Z in three.js, +Z in Babylon. */
  quat(q: Quat): Quat;
  /** The rotation of a camera that looks along an aim. */
  aim(aim: Aim): Quat;
  /** Converts the result of `Client.triangles` in place, and returns it. */
  triangles(positions: Float32Array): Float32Array;
  /** The other way: from the engine's axes to Hindsight's. */
  from(v: Vec3): Vec3;
}

/** With a handedness of 1 the engine is right-handed, and with -1 left-handed. Both have Y up and X to the right. */
function yUp(handedness: 1 | -1): Axes {
  const vec = ({ x, y, z }: Vec3): Vec3 => ({ x: -y, y: z, z: -handedness * x });
  const quat = (q: Quat): Quat => ({ ...vec({ x: handedness * q.x, y: handedness * q.y, z: handedness * q.z }), w: q.w });
  return {
    vec,
    quat,
    aim({ yaw, pitch }: Aim): Quat {
      const sinYaw = Math.sin(yaw / 2);
      const cosYaw = Math.cos(yaw / 2);
      const sinPitch = Math.sin(pitch / 2);
      const cosPitch = Math.cos(pitch / 2);
      return quat({ x: sinYaw * sinPitch, y: -cosYaw * sinPitch, z: sinYaw * cosPitch, w: cosYaw * cosPitch });
    },
    triangles(positions: Float32Array): Float32Array {
      for (let i = 0; i + 2 < positions.length; i += 3) {
        const v = vec({ x: positions[i] ?? 0, y: positions[i + 1] ?? 0, z: positions[i + 2] ?? 0 });
        positions[i] = v.x;
        positions[i + 1] = v.y;
        positions[i + 2] = v.z;
      }
      return positions;
    },
    from: ({ x, y, z }: Vec3): Vec3 => ({ x: -handedness * z, y: -x, z: y }),
  };
}

/** The axes of three.js: Y is up, and -Z ahead. */
export const threeAxes: Axes = yUp(1);
/** The axes of Babylon: Y is up, and +Z ahead. */
export const babylonAxes: Axes = yUp(-1);

/** Returns the aim from one point to another, both in Hindsight's axes. */
export function aimAt(from: Vec3, to: Vec3): Aim {
  const x = to.x - from.x;
  const y = to.y - from.y;
  const z = to.z - from.z;
  return { yaw: Math.atan2(y, x), pitch: Math.atan2(z, Math.hypot(x, y)) };
}
