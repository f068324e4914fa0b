import type { Hitbox } from "@hindsight/client";
import { Group } from "three";
import { GhostMaterial, Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";

/** Draws the hitboxes of some bodies through everything. */
export class Outlines extends Group {
  readonly #material = new GhostMaterial(palette.withheld, 0.55, 1);
  readonly #bodies: Hitboxes[] = [];

  /** Shows these bodies and no others. */
  show(bodies: readonly Hitbox[][]): void {
    this.clear();
    for (const [i, hitboxes] of bodies.entries()) {
      const body = this.#bodies[i] ?? new Hitboxes();
      body.set(hitboxes, () => this.#material);
      this.#bodies[i] = body;
      this.add(body);
    }
  }

  release(): void {
    this.#material.dispose();
  }
}
