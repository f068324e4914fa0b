import type { Body, Client } from "@hindsight/client";
import type { CharacterFile } from "@hindsight/client/three";
import * as three from "three";
import { Figure, type Tint, Wardrobe } from "./figure.js";
import { GhostMaterial, Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

/** A body whose kind has a loaded character. */
export interface DrawnFigure {
  body: Body;
  side: "ally" | "enemy";
}

interface Shown {
  figure: Figure;
  hitboxes: Hitboxes;
  flash: Tint;
  flashLeft: number;
}

const FLASH_SECONDS = { hurt: 0.07, healed: 0.2 };
// As `AnimationState.motion` has it.
const DYING = 11;
// Seconds for which the dead lie there, unless they respawn sooner.
const CORPSE_SECONDS = 8;
// So many times its eye's height from its feet holds all of a figure, standing or lying.
const REACH = 1.8;
// Hitboxes show through this many metres: through their model, but they give away nobody who is far behind a wall.
const DEPTH = 0.6;

/** Draws bodies as their characters, and on request their hitboxes over those. It poses only the ones in view. */
export class Figures extends three.Group {
  showsHitboxes = false;
  readonly #wardrobes = new Map<number, Wardrobe>();
  readonly #shown = new Map<number, Shown>();
  readonly #frustum = new three.Frustum();
  readonly #outlines = {
    head: new GhostMaterial(palette.cover, 0.12, 0.9, DEPTH),
    other: new GhostMaterial(palette.drawn, 0.06, 0.55, DEPTH),
  };

  constructor(
    readonly client: Pick<Client, "game" | "skeleton" | "hitboxes">,
    readonly camera: three.Camera,
  ) {
    super();
  }

  /** From now on it draws this kind. It throws if the file is not the kind's character. */
  dress(kind: number, file: CharacterFile): void {
    const wardrobe = new Wardrobe(file);
    new Figure(this.client, kind, wardrobe).release();
    this.#wardrobes.set(kind, wardrobe);
  }

  draws({ kind }: Pick<Body, "kind">): boolean {
    return this.#wardrobes.has(kind);
  }

  /** Shows these bodies and no others. The camera must be in place. */
  update(drawn: readonly DrawnFigure[], seconds: number): void {
    const { projectionMatrix, matrixWorldInverse } = this.camera;
    this.#frustum.setFromProjectionMatrix(projectionMatrix.clone().multiply(matrixWorldInverse));
    // What is only invisible would still have its bones updated.
    this.clear();
    for (const { body, side } of drawn) {
      const wardrobe = this.#wardrobes.get(body.kind);
      if (!wardrobe || !isSeen(body) || !this.#isInView(body)) continue;
      const shown = this.#shownFor(body, wardrobe);
      this.add(shown.figure);
      shown.figure.update(body, shown.flashLeft > 0 ? shown.flash : side, seconds);
      shown.flashLeft -= seconds;
      if (!this.showsHitboxes || body.health === 0) continue;
      shown.hitboxes.set(this.client.hitboxes(body), ({ part }) => this.#outlines[part === "head" ? part : "other"]);
      this.add(shown.hitboxes);
    }
  }

  /** Fires a body's weapon, and returns where its muzzle is in the scene, if it is drawn. */
  fire(id: number): three.Vector3 | undefined {
    this.#inView(id)?.figure.gun.fire();
    return this.muzzleOf(id);
  }

  muzzleOf(id: number): three.Vector3 | undefined {
    const gun = this.#inView(id)?.figure.gun;
    return gun?.visible ? gun.position.clone() : undefined;
  }

  flash(id: number, flash: keyof typeof FLASH_SECONDS): void {
    const shown = this.#inView(id);
    if (shown) Object.assign(shown, { flash, flashLeft: FLASH_SECONDS[flash] });
  }

  release(): void {
    for (const { figure } of this.#shown.values()) figure.release();
    for (const wardrobe of this.#wardrobes.values()) wardrobe.release();
    for (const material of Object.values(this.#outlines)) material.dispose();
  }

  #inView(id: number): Shown | undefined {
    const shown = this.#shown.get(id);
    return shown?.figure.parent ? shown : undefined;
  }

  #isInView({ kind, position }: Body): boolean {
    const radius = REACH * Math.max(this.client.game.kinds[kind]?.eye.standing ?? 0, 1);
    return this.#frustum.intersectsSphere(new three.Sphere(toScene(position), radius));
  }

  #shownFor({ id, kind }: Body, wardrobe: Wardrobe): Shown {
    const known = this.#shown.get(id);
    if (known?.figure.model.kind === kind) return known;
    known?.figure.release();
    const shown: Shown = {
      figure: new Figure(this.client, kind, wardrobe),
      hitboxes: new Hitboxes(),
      flash: "hurt",
      flashLeft: 0,
    };
    this.#shown.set(id, shown);
    return shown;
  }
}

/** Of the dead, only one that has fallen is: not a spectator, or a player who has yet to spawn. */
function isSeen({ health, animation }: Body): boolean {
  return health > 0 || (animation?.motion === DYING && animation.age < CORPSE_SECONDS);
}
