import type { Projectile, Weapon } from "@hindsight/client";
import * as three from "three";
import { palette } from "./palette.js";
import { clock } from "./pattern.js";
import { toScene } from "./space.js";

const SHAPE = new three.IcosahedronGeometry(1, 1);
const MATERIAL = new three.MeshBasicMaterial({ fog: false });
const UP = new three.Vector3(0, 1, 0);
const FIRST_CAPACITY = 64;
const COLOURS = {
  bullet: new three.Color(palette.tracer),
  lit: new three.Color(palette.hazard),
  unlit: new three.Color(palette.steel),
};
// A grenade is drawn with at least this radius in metres, and blinks so many times a second.
const MIN_BALL_RADIUS = 0.06;
const BLINK_RATE = 5;

/** The projectiles in flight. They take one draw call, however many there are. */
export class Projectiles extends three.Group {
  #mesh = this.#allocate(FIRST_CAPACITY);
  readonly #placed = new three.Object3D();

  set(projectiles: readonly Projectile[], weapons: readonly Weapon[]): void {
    if (projectiles.length > this.#mesh.instanceMatrix.count) {
      this.release();
      this.#mesh = this.#allocate(2 * projectiles.length);
    }
    const blink = (BLINK_RATE * clock.value) % 1 < 0.5 ? COLOURS.lit : COLOURS.unlit;
    projectiles.forEach((projectile, i) => {
      const { bounces = false, radius = 0 } = weapons[projectile.weapon] ?? {};
      if (bounces) this.#placeBall(projectile, radius);
      else this.#placeStreak(projectile);
      this.#placed.updateMatrix();
      this.#mesh.setMatrixAt(i, this.#placed.matrix);
      this.#mesh.setColorAt(i, bounces ? blink : COLOURS.bullet);
    });
    if (this.#mesh.instanceColor) this.#mesh.instanceColor.needsUpdate = true;
    this.#mesh.count = projectiles.length;
    this.#mesh.visible = projectiles.length > 0;
    this.#mesh.instanceMatrix.needsUpdate = true;
  }

  release(): void {
    this.#mesh.removeFromParent().dispose();
  }

  #placeBall({ position }: Projectile, radius: number): void {
    this.#placed.position.copy(toScene(position));
    this.#placed.scale.setScalar(Math.max(radius, MIN_BALL_RADIUS));
  }

  #placeStreak({ position, velocity }: Projectile): void {
    const placed = this.#placed;
    const direction = toScene(velocity);
    const speed = direction.length();
    const radius = speed > 100 ? 0.03 : 0.1;
    const length = three.MathUtils.clamp(0.025 * speed, 2 * radius, 2);
    direction.normalize();
    placed.position.copy(toScene(position)).addScaledVector(direction, -length / 2);
    placed.quaternion.setFromUnitVectors(UP, direction);
    placed.scale.set(radius, length / 2, radius);
  }

  #allocate(capacity: number): three.InstancedMesh {
    const mesh = new three.InstancedMesh(SHAPE, MATERIAL, capacity);
    mesh.count = 0;
    mesh.frustumCulled = false; // its bounds would have to be found again in every frame
    this.add(mesh);
    return mesh;
  }
}
