import type { Hitbox } from "@hindsight/client";
import { CapsuleGeometry, Color, Group, type Material, Mesh, ShaderMaterial } from "three";
import { alignBetween, toScene } from "./space.js";

// Capsules are shared by size. A length changes with the crouch, so it is rounded to this many metres.
const LENGTH_STEP = 0.005;
const capsules = new Map<string, CapsuleGeometry>();

function capsule(radius: number, length: number): CapsuleGeometry {
  const steps = Math.round(length / LENGTH_STEP);
  const key = `${radius} ${steps}`;
  const geometry = capsules.get(key) ?? new CapsuleGeometry(radius, steps * LENGTH_STEP, 5, 14);
  capsules.set(key, geometry);
  return geometry;
}

/** Frees the capsules of a game that is no longer drawn. */
export function releaseCapsules(): void {
  for (const geometry of capsules.values()) geometry.dispose();
  capsules.clear();
}

/** The hitboxes of one body, at their true size. */
export class Hitboxes extends Group {
  readonly #meshes: Mesh[] = [];

  set(hitboxes: readonly Hitbox[], materialOf: (hitbox: Hitbox) => Material): void {
    for (const spare of this.#meshes.splice(hitboxes.length)) this.remove(spare);
    hitboxes.forEach((hitbox, i) => {
      const mesh = this.#meshes[i] ?? new Mesh();
      const length = alignBetween(mesh, toScene(hitbox.a), toScene(hitbox.b));
      mesh.geometry = capsule(hitbox.radius, length);
      mesh.material = materialOf(hitbox);
      this.#meshes[i] = mesh;
      if (!mesh.parent) this.add(mesh);
    });
  }
}

/** Shows a shape as its bright rim around a faint fill, through what is up to `seenThrough` metres before it: by default anything. */
export class GhostMaterial extends ShaderMaterial {
  constructor(colour: string, fill: number, rim: number, seenThrough = Infinity) {
    super({
      transparent: true,
      depthTest: seenThrough < Infinity,
      depthWrite: false,
      uniforms: {
        colour: { value: new Color(colour) },
        fill: { value: fill },
        rim: { value: rim },
        fade: { value: 1 },
        lift: { value: seenThrough < Infinity ? seenThrough : 0 },
      },
      vertexShader: `
        uniform float lift;
        varying vec3 facing, sight;
        void main() {
          vec4 seen = modelViewMatrix * vec4(position, 1.0);
          facing = normalMatrix * normal;
          sight = -seen.xyz;
          seen.xyz *= max(1.0 - lift / length(sight), 0.5);
          gl_Position = projectionMatrix * seen;
        }`,
      fragmentShader: `
        uniform vec3 colour;
        uniform float fill, rim, fade;
        varying vec3 facing, sight;
        void main() {
          float edge = smoothstep(0.75, 0.4, abs(dot(normalize(facing), normalize(sight))));
          gl_FragColor = vec4(colour, fade * mix(fill, rim, edge));
          #include <colorspace_fragment>
        }`,
    });
  }

  /** From 1, fully there, to 0. */
  setFade(fade: number): void {
    if (this.uniforms.fade) this.uniforms.fade.value = fade;
  }
}
