import * as three from "three";
import { disposeAll } from "./geometry.js";
import { patterned, SEE_THROUGH } from "./pattern.js";

export const POLE_HEIGHT = 2.3;
const BEAM_HEIGHT = 30;

// The cloth waves more with the distance from its pole, and has a swallowtail and a disc.
const CLOTH = {
  move: "transformed.z += 0.13 * position.x * sin(5.0 * position.x - 5.5 * time + 1.5 * position.y);",
  paint: `
    if (place.x > 0.9 + 0.7 * abs(place.y)) discard;
    diffuseColor.rgb = mix(diffuseColor.rgb, vec3(1.0), 1.0 - smoothstep(0.15, 0.16, distance(place.xy, vec2(0.42, 0.0))));
    diffuseColor.rgb *= 0.8 + 0.2 * cos(5.0 * place.x - 5.5 * time + 1.5 * place.y);`,
};

/** A flag on a pole, which stands on its position and flies toward +X. */
export class Flag extends three.Group {
  readonly #cloth = patterned(new three.MeshBasicMaterial({ side: three.DoubleSide, transparent: true, fog: false }), CLOTH);
  readonly #pole = new three.MeshLambertMaterial({ color: "#e6e9f4", emissive: "#30364a", transparent: true });

  constructor() {
    super();
    const cloth = new three.Mesh(new three.PlaneGeometry(1.2, 0.78, 14, 3).translate(0.6, 0, 0), this.#cloth);
    cloth.position.y = POLE_HEIGHT - 0.45;
    const pole = new three.CylinderGeometry(0.025, 0.03, POLE_HEIGHT, 8).translate(0, POLE_HEIGHT / 2, 0);
    const knob = new three.SphereGeometry(0.06, 8, 6).translate(0, POLE_HEIGHT, 0);
    this.add(cloth, new three.Mesh(pole, this.#pole), new three.Mesh(knob, this.#pole));
  }

  paint(colour: string, opacity: number): void {
    this.#cloth.color.set(colour);
    this.#cloth.opacity = opacity;
    this.#pole.opacity = opacity;
  }

  release(): void {
    disposeAll(this.removeFromParent());
  }
}

/** Rings on the ground and a column of light, which mark where a flag belongs. */
export class Base extends three.Group {
  readonly #rings = patterned(new three.MeshBasicMaterial({ ...SEE_THROUGH, fog: false }), {
    paint: `
      float radius = length(place.xz);
      diffuseColor.a = 0.22 + 0.7 * step(1.35, radius) + 0.3 * stripe(1.5 * radius - 0.6 * time, 0.2);`,
  });
  // It fades near the camera, so that it hides nothing from those who fight in it.
  readonly #beam = patterned(new three.MeshBasicMaterial({ ...SEE_THROUGH, fog: false }), {
    paint: `diffuseColor.a = 0.25 * (1.0 - place.y / ${BEAM_HEIGHT}.0) * smoothstep(1.5, 4.0, place.y) * smoothstep(4.0, 14.0, range);`,
  });

  constructor() {
    super();
    const disc = new three.CircleGeometry(1.5, 40).rotateX(-Math.PI / 2).translate(0, 0.04, 0);
    const column = new three.CylinderGeometry(0.3, 0.3, BEAM_HEIGHT, 12, 1, true).translate(0, BEAM_HEIGHT / 2, 0);
    this.add(new three.Mesh(disc, this.#rings), new three.Mesh(column, this.#beam));
  }

  paint(colour: string): void {
    this.#rings.color.set(colour);
    this.#beam.color.set(colour);
  }

  release(): void {
    disposeAll(this.removeFromParent());
  }
}
