import type { Projectile } from "@hindsight/client";
import * as three from "three";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

const SHAPE = new three.IcosahedronGeometry(1, 1);
const MATERIAL = new three.MeshBasicMaterial({ color: palette.tracer, fog: false });
const UP = new three.Vector3(0, 1, 0);
const FIRST_CAPACITY = 64;

/** The projectiles in flight. They take one draw call, however many there are. */
export class Projectiles extends three.Group {
  #mesh = this.#allocate(FIRST_CAPACITY);
  readonly #placed = new three.Object3D();

  set(projectiles: readonly Projectile[]): void {
    if (projectiles.length > this.#mesh.instanceMatrix.count) {
      this.release();
      this.#mesh = this.#allocate(2 * projectiles.length);
    }
    const placed = this.#placed;
    projectiles.forEach(({ position, velocity }, i) => {
      const direction = toScene(velocity);
      const speed = direction.length();
      const radius = speed > 100 ? 0.03 : 0.1;
      const length = three.MathUtils.clamp(0.025 * speed, 2 * radius, 2);
      direction.normalize();
      placed.position.copy(toScene(position)).addScaledVector(direction, -length / 2);
      placed.quaternion.setFromUnitVectors(UP, direction);
      placed.scale.set(radius, length / 2, radius);
      placed.updateMatrix();
      this.#mesh.setMatrixAt(i, placed.matrix);
    });
    this.#mesh.count = projectiles.length;
    this.#mesh.visible = projectiles.length > 0;
    this.#mesh.instanceMatrix.needsUpdate = true;
  }

  release(): void {
    this.#mesh.removeFromParent().dispose();
  }

  #allocate(capacity: number): three.InstancedMesh {
    const mesh = new three.InstancedMesh(SHAPE, MATERIAL, capacity);
    mesh.count = 0;
    mesh.frustumCulled = false; // its bounds would have to be found again in every frame
    this.add(mesh);
    return mesh;
  }
}
