import * as three from "three";
import { assemble } from "./geometry.js";

// The oldest gives way.
const MAX_HOLES = 256;
// Metres off the wall.
const LIFT = 0.002;
const AHEAD = new three.Vector3(0, 0, 1);
// A dark hole in a ragged, pale rim, so that it shows on any wall.
const SHAPE = assemble([
  [new three.RingGeometry(0.02, 0.036, 5), "#f4e3c0"],
  [new three.CircleGeometry(0.024, 8).translate(0, 0, LIFT / 2), "#0a0806"],
]);
const MATERIAL = new three.MeshBasicMaterial({
  vertexColors: true,
  polygonOffset: true,
  polygonOffsetFactor: -2,
  polygonOffsetUnits: -2,
});

/** The latest bullet holes, in one draw call. */
export class Holes extends three.InstancedMesh {
  readonly #placed = new three.Object3D();
  #made = 0;

  constructor() {
    super(SHAPE, MATERIAL, MAX_HOLES);
    this.count = 0;
    this.frustumCulled = false; // its bounds would have to be found again with every hole
  }

  /** The point and the wall's normal are in the scene's axes. */
  punch(point: three.Vector3, normal: three.Vector3): void {
    const placed = this.#placed;
    placed.position.copy(point).addScaledVector(normal, LIFT);
    placed.quaternion.setFromUnitVectors(AHEAD, normal);
    placed.rotateZ(2 * Math.PI * Math.random()).updateMatrix();
    this.setMatrixAt(this.#made % MAX_HOLES, placed.matrix);
    this.#made += 1;
    this.count = Math.min(this.#made, MAX_HOLES);
    this.instanceMatrix.needsUpdate = true;
  }
}
