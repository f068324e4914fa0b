import type { Hitbox, Vec3 } from "@hindsight/client";
import { BufferGeometry, Group, Line, LineBasicMaterial, Vector3 } from "three";
import { GhostMaterial, Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

/** The three moments of one body, back to front. */
export const MOMENTS = ["present", "drawn", "rewound"] as const;

/** A shot's line, and the hitboxes of the body that it met or passed: none for a moment that is not known. */
export interface TargetPoses extends Record<(typeof MOMENTS)[number], Hitbox[]> {
  origin: Vec3;
  end: Vec3;
  /** The index of the hitbox that was met. */
  struck: number | null;
}

const HOLD_SECONDS = 3;
const FADE_SECONDS = 1;

/** A shot's line and its target's poses, drawn in the world. They fade after a few seconds. */
export class Ghosts extends Group {
  readonly #bodies = { present: new Hitboxes(), drawn: new Hitboxes(), rewound: new Hitboxes() };
  readonly #materials = {
    present: new GhostMaterial(palette.present, 0.14, 0.9),
    drawn: new GhostMaterial(palette.drawn, 0.3, 0.3),
    rewound: new GhostMaterial(palette.rewound, 0, 1),
  };
  readonly #ray = new Line(
    new BufferGeometry().setFromPoints([new Vector3(), new Vector3()]),
    new LineBasicMaterial({ color: palette.tracer, transparent: true, fog: false }),
  );
  #age = Infinity;

  constructor() {
    super();
    this.#ray.frustumCulled = false;
    this.add(this.#ray, ...Object.values(this.#bodies));
    for (const [i, moment] of MOMENTS.entries()) this.#bodies[moment].renderOrder = i + 1;
  }

  /** `bounces` are where the shot turned, between its origin and its end. */
  show(poses: TargetPoses | null, bounces: readonly Vec3[] = []): void {
    this.#age = poses ? 0 : Infinity;
    if (!poses) return;
    for (const moment of MOMENTS) this.#bodies[moment].set(poses[moment], () => this.#materials[moment]);
    this.#ray.geometry.dispose();
    this.#ray.geometry = new BufferGeometry().setFromPoints([poses.origin, ...bounces, poses.end].map(toScene));
  }

  update(seconds: number): void {
    const fade = Math.min(1, 1 - (this.#age - HOLD_SECONDS) / FADE_SECONDS);
    this.#age += seconds;
    this.visible = fade > 0;
    this.#ray.material.opacity = fade;
    for (const moment of MOMENTS) this.#materials[moment].setFade(fade);
  }

  release(): void {
    for (const resource of [this.#ray.geometry, this.#ray.material, ...Object.values(this.#materials)]) resource.dispose();
  }
}
