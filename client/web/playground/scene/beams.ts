import * as three from "three";
import { clock } from "./pattern.js";
import { alignBetween } from "./space.js";

/** A beam that is on. Its points are in the scene's axes. */
export interface DrawnBeam {
  from: three.Vector3;
  to: three.Vector3;
  colour: string;
}

type Glow = three.Mesh<three.BufferGeometry, three.MeshBasicMaterial>;

// It widens away from the muzzle, which is right before the eye of its own shooter.
const ROD = new three.CylinderGeometry(1, 0.5, 1, 8, 1, true);
const BALL = new three.IcosahedronGeometry(1, 1);
// As multiples of a tracer's radius.
const RADII = { core: 0.9, halo: 2.8, end: 7 };

/** Draws beams as unbroken lines: a white core in a halo, and a glow at the end. */
export class Beams extends three.Group {
  readonly #models: Record<keyof typeof RADII, Glow>[] = [];

  /** `width` is the radius of a tracer, in metres. */
  constructor(readonly width: number) {
    super();
  }

  /** Shows these beams and no others. */
  set(beams: readonly DrawnBeam[]): void {
    this.clear();
    const pulse = 1 + 0.15 * Math.sin(40 * clock.value);
    beams.forEach(({ from, to, colour }, i) => {
      const model = this.#models[i] ?? { core: glow(ROD, 0.95), halo: glow(ROD, 0.45), end: glow(BALL, 0.6) };
      this.#models[i] = model;
      for (const name of ["core", "halo"] as const) {
        const radius = RADII[name] * this.width * pulse;
        model[name].scale.set(radius, alignBetween(model[name], from, to), radius);
      }
      model.end.position.copy(to);
      model.end.scale.setScalar(RADII.end * this.width * pulse);
      model.halo.material.color.set(colour);
      model.end.material.color.set(colour);
      this.add(model.core, model.halo, model.end);
    });
  }

  release(): void {
    for (const mesh of this.#models.flatMap((model) => Object.values(model))) mesh.material.dispose();
  }
}

function glow(geometry: three.BufferGeometry, opacity: number): Glow {
  return new three.Mesh(geometry, new three.MeshBasicMaterial({ transparent: true, opacity, depthWrite: false, fog: false }));
}
