import type { Aim, Arms, Body, Frame, Preview, Projectile, Vec3 } from "./types.js";

const NOBODY = 255;

/** Reads an answer of the core, front to back. */
export class Reader {
  #at = 0;

  constructor(private readonly numbers: Float64Array) {}

  number(): number {
    const value = this.numbers[this.#at] ?? 0;
    this.#at += 1;
    return value;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  vec(): Vec3 {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  aim(): Aim {
    return { yaw: this.number(), pitch: this.number() };
  }

  list<Item>(item: () => Item, length: number = this.number()): Item[] {
    return Array.from({ length }, item);
  }

  body(): Body {
    return {
      id: this.number(),
      kind: this.number(),
      life: this.number(),
      health: this.number(),
      team: this.number(),
      weapon: this.number(),
      grounded: this.flag(),
      reloading: this.flag(),
      position: this.vec(),
      facing: { x: this.number(), y: this.number(), z: this.number(), w: this.number() },
      aim: this.aim(),
      crouch: this.number(),
    };
  }

  arms(): Arms {
    return {
      loadout: this.number(),
      slot: this.number(),
      reloadLeft: this.number(),
      drawLeft: this.number(),
      ammo: this.list(() => ({ rounds: this.number(), reserve: this.number() })),
    };
  }

  projectile(): Projectile {
    return {
      shooter: this.number(),
      id: this.number(),
      held: this.flag(),
      bullet: this.number(),
      weapon: this.number(),
      position: this.vec(),
      velocity: this.vec(),
    };
  }

  frame(): Frame {
    return {
      viewTime: this.number(),
      self: this.body(),
      velocity: this.vec(),
      eye: this.vec(),
      camera: this.vec(),
      recoil: this.aim(),
      arms: this.arms(),
      moverState: this.list(() => this.number(), 8),
      others: this.list(() => this.body()),
      covers: this.list(() => ({ min: this.vec(), max: this.vec() })),
      projectiles: this.list(() => this.projectile()),
    };
  }

  preview(): Preview {
    const origin = this.vec();
    const end = this.vec();
    const target = this.number();
    const hitbox = this.number();
    const blocked = this.flag();
    if (target === NOBODY) return { origin, end, blocked, target: null, hitbox: null };
    return { origin, end, blocked, target, hitbox };
  }
}
