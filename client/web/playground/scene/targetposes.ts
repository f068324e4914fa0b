import type { Hitbox, Vec3 } from "@hindsight/client";
import { BufferGeometry, Group, Line, LineBasicMaterial, Vector3 } from "three";
import { GhostMaterial, Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

/** The three moments of one body, back to front. */
export const MOMENTS = ["present", "drawn", "rewound"] as const;

/** A shot's line, and the hitboxes of the body that it met or passed: none for a moment that is not known. */
export interface Exhibit extends Record<(typeof MOMENTS)[number], Hitbox[]> {
  origin: Vec3;
  end: Vec3;
  /** The index of the hitbox that was met. */
  struck: number | null;
}

const HOLD_SECONDS = 3;
const FADE_SECONDS = 1;

/** An exhibit where it happened in the world. It fades after a few seconds. */
export class Ghosts extends Group {
  readonly #bodies = { present: new Hitboxes(), drawn: new Hitboxes(), rewound: new Hitboxes() };
  readonly #paints = {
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

  show(exhibit: Exhibit | null): void {
    this.#age = exhibit ? 0 : Infinity;
    if (!exhibit) return;
    for (const moment of MOMENTS) this.#bodies[moment].set(exhibit[moment], () => this.#paints[moment]);
    this.#ray.geometry.setFromPoints([toScene(exhibit.origin), toScene(exhibit.end)]);
  }

  update(seconds: number): void {
    const fade = Math.min(1, 1 - (this.#age - HOLD_SECONDS) / FADE_SECONDS);
    this.#age += seconds;
    this.visible = fade > 0;
    this.#ray.material.opacity = fade;
    for (const moment of MOMENTS) this.#paints[moment].setFade(fade);
  }

  release(): void {
    for (const resource of [this.#ray.geometry, this.#ray.material, ...Object.values(this.#paints)]) resource.dispose();
  }
}
