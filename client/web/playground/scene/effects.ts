import type { Projectile, Weapon } from "@hindsight/client";
import * as three from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { palette } from "./palette.js";
import { Projectiles } from "./projectiles.js";
import { alignBetween } from "./space.js";

type Glow = three.Mesh<three.BufferGeometry, three.MeshBasicMaterial>;

interface Effect {
  mesh: Glow;
  age: number;
  seconds: number;
  /** Poses the mesh for a progress from 0 to 1. */
  animate(mesh: Glow, progress: number): void;
}

const MAX_EFFECTS = 192;
const ROD = new three.CylinderGeometry(1, 0.25, 1, 6);
const SHARD = new three.TetrahedronGeometry(0.2);
const SHARDS = 12;
const CROSS = mergeGeometries([new three.BoxGeometry(0.18, 0.06, 0.06), new three.BoxGeometry(0.06, 0.18, 0.06)]);
const BALL = new three.IcosahedronGeometry(1, 2);

/** Tracers, sparks, blasts and projectiles. Points are in the scene's axes. */
export class Effects extends three.Group {
  #active: Effect[] = [];
  readonly #pool: Glow[] = [];
  readonly #projectiles = new Projectiles();

  /** `width` is the radius of a tracer, in metres: a far camera needs more. */
  constructor(readonly width: number) {
    super();
    this.add(this.#projectiles);
  }

  tracer(from: three.Vector3, to: three.Vector3): void {
    this.#start(ROD, palette.tracer, 0.16, (mesh, progress) => {
      const length = alignBetween(mesh, from.clone().lerp(to, progress ** 2), to);
      mesh.scale.set(this.width, length, this.width);
      mesh.material.opacity = 0.9 - 0.6 * progress;
    });
  }

  spark(at: three.Vector3): void {
    this.#burst(at, 0.1, palette.tracer, 0.25);
  }

  blast(at: three.Vector3, radius: number, colour: string): void {
    this.#burst(at, radius, colour, 0.45);
    this.#burst(at, radius / 2, palette.tracer, 0.3);
  }

  /** Scatters the pieces of something that broke. */
  debris(at: three.Vector3, colour: string): void {
    for (let i = 0; i < SHARDS; i++) {
      const way = new three.Vector3().randomDirection();
      this.#start(SHARD, colour, 0.6, (mesh, progress) => {
        mesh.position.copy(at).addScaledVector(way, 0.3 + 1.6 * progress);
        mesh.position.y += progress - 2 * progress ** 2;
        mesh.quaternion.setFromAxisAngle(way, 8 * progress);
        mesh.scale.setScalar(1);
        mesh.material.opacity = 1 - progress ** 3;
      });
    }
  }

  /** A cross that rises from a body that was healed. */
  heal(at: three.Vector3): void {
    const start = new three.Vector3().randomDirection().multiplyScalar(0.35).add(at);
    const turn = Math.PI * Math.random();
    this.#start(CROSS, palette.healed, 0.7, (mesh, progress) => {
      mesh.position.copy(start);
      mesh.position.y += 0.7 * progress;
      mesh.rotation.set(0, turn + 3 * progress, 0);
      mesh.scale.setScalar(1);
      mesh.material.opacity = 1 - progress ** 2;
    });
  }

  /** Marks where a body fell, or a pickup was taken. */
  puff(at: three.Vector3, colour: string): void {
    this.#burst(at, 0.8, colour, 0.35);
  }

  update(projectiles: readonly Projectile[], weapons: readonly Weapon[], seconds: number): void {
    const ended = (effect: Effect): boolean => effect.age >= effect.seconds;
    for (const { mesh } of this.#active.filter(ended)) {
      mesh.removeFromParent();
      this.#pool.push(mesh);
    }
    this.#active = this.#active.filter((effect) => !ended(effect));
    for (const effect of this.#active) {
      effect.animate(effect.mesh, effect.age / effect.seconds);
      effect.age += seconds;
    }

    this.#projectiles.set(projectiles, weapons);
  }

  release(): void {
    this.#projectiles.release();
    for (const mesh of [...this.#pool, ...this.#active.map((effect) => effect.mesh)]) mesh.material.dispose();
  }

  #burst(at: three.Vector3, radius: number, colour: string, seconds: number): void {
    this.#start(BALL, colour, seconds, (mesh, progress) => {
      mesh.position.copy(at);
      mesh.scale.setScalar(radius * (1 - 0.7 * (1 - progress) ** 3));
      mesh.material.opacity = 0.8 * (1 - progress) ** 2;
    });
  }

  #start(geometry: three.BufferGeometry, colour: string, seconds: number, animate: Effect["animate"]): void {
    if (this.#active.length >= MAX_EFFECTS) return;
    const mesh: Glow =
      this.#pool.pop() ??
      new three.Mesh(geometry, new three.MeshBasicMaterial({ transparent: true, depthWrite: false, fog: false }));
    mesh.geometry = geometry;
    mesh.material.color.set(colour);
    this.#active.push({ mesh, age: 0, seconds, animate });
    this.add(mesh);
  }
}
