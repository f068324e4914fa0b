import type { Hitbox, Vec3 } from "@hindsight/client";
import { CylinderGeometry, Group, Mesh, MeshBasicMaterial } from "three";
import { GhostMaterial, Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";
import { span, toScene } from "./space.js";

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
// The ray starts this far out, or it would fill the view of the eye that fired it.
const RAY_GAP = 1.5;

/** An exhibit where it happened in the world. It fades after a few seconds. */
export class Ghosts extends Group {
  readonly #bodies = { present: new Hitboxes(), drawn: new Hitboxes(), rewound: new Hitboxes() };
  readonly #paints = {
    present: new GhostMaterial(palette.present, 0.14, 0.9),
    drawn: new GhostMaterial(palette.drawn, 0.3, 0.3),
    rewound: new GhostMaterial(palette.rewound, 0, 1),
  };
  readonly #ray = new Mesh(new CylinderGeometry(0.007, 0.007, 1, 6), new MeshBasicMaterial({ transparent: true, fog: false }));
  #age = Infinity;

  constructor() {
    super();
    this.#ray.material.color.set(palette.tracer);
    this.add(this.#ray, ...Object.values(this.#bodies));
    for (const [i, moment] of MOMENTS.entries()) this.#bodies[moment].renderOrder = i + 1;
  }

  show(exhibit: Exhibit | null): void {
    this.#age = exhibit ? 0 : Infinity;
    if (!exhibit) return;
    for (const moment of MOMENTS) this.#bodies[moment].set(exhibit[moment], () => this.#paints[moment]);
    const [origin, end] = [toScene(exhibit.origin), toScene(exhibit.end)];
    this.#ray.scale.y = span(this.#ray, origin.add(end.clone().sub(origin).clampLength(0, RAY_GAP)), end);
  }

  update(seconds: number): void {
    const fade = Math.min(1, 1 - (this.#age - HOLD_SECONDS) / FADE_SECONDS);
    this.#age += seconds;
    this.visible = fade > 0;
    this.#ray.material.opacity = 0.7 * fade;
    for (const moment of MOMENTS) this.#paints[moment].setFade(fade);
  }

  release(): void {
    for (const resource of [this.#ray.geometry, this.#ray.material, ...Object.values(this.#paints)]) resource.dispose();
  }
}
