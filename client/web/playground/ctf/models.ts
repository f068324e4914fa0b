import type { Client } from "@hindsight/client";
import { type Camera, Group, MathUtils } from "three";
import { Base, Flag } from "../scene/flag.js";
import { palette } from "../scene/palette.js";
import { toScene } from "../scene/space.js";
import type { TeamFlag } from "./flags.js";

/** Draws the flags and their bases. */
export class FlagModels extends Group {
  readonly #models = new Map<number, { flag: Flag; base: Base }>();

  constructor(
    readonly client: Client,
    readonly camera: Camera,
  ) {
    super();
  }

  /** `inside` is the body whose eyes the camera is in, and `subject` the one that it goes with in any view. */
  update(flags: readonly TeamFlag[], { inside, subject }: { inside: number | null; subject: number | null }): void {
    for (const id of this.#models.keys()) {
      if (!flags.some(({ entity }) => entity.id === id)) this.#remove(id);
    }
    for (const shown of flags) {
      const { entity, side } = shown;
      const { flag, base } = this.#models.get(entity.id) ?? this.#create(entity.id);
      base.visible = !!shown.base;
      base.position.copy(toScene(shown.base ?? entity.position));
      base.paint(palette[side]);

      const inHand = entity.carrier !== null && entity.carrier === inside;
      const ownBack = entity.carrier !== null && entity.carrier === subject && this.client.game.view === "third";
      flag.visible = !entity.hidden;
      const nearness = 1 - MathUtils.smoothstep(toScene(entity.position).distanceTo(this.camera.position), 2, 4);
      flag.paint(palette[side], inHand ? 1 : 1 - 0.55 * nearness);
      if (inHand) this.#hold(flag);
      else this.#place(flag, shown, ownBack);
    }
  }

  release(): void {
    for (const id of this.#models.keys()) this.#remove(id);
  }

  /** In first person it is small, in the corner of the view, and too near for a wall to cut. */
  #hold(flag: Flag): void {
    if (flag.parent !== this.camera) this.camera.add(flag);
    flag.scale.setScalar(0.055);
    flag.position.set(-0.13, -0.17, -0.25);
    flag.rotation.set(0, 2.9, -0.12);
  }

  /** On the player's own back it is low and trails sideways, away from the crosshair. */
  #place(flag: Flag, { entity, state }: TeamFlag, ownBack: boolean): void {
    if (flag.parent !== this) this.add(flag);
    flag.position.copy(toScene(entity.position));
    flag.scale.setScalar(1);
    if (ownBack) {
      const cameraOnLeft = (this.client.input.boom?.y ?? 0) > 0;
      flag.scale.setScalar(0.45);
      flag.position.y += 0.7;
      flag.rotation.set(0, entity.yaw + (cameraOnLeft ? 0 : Math.PI), 0);
    } else if (state === "carried") {
      flag.scale.setScalar(0.8);
      flag.position.y += 0.8;
      flag.rotation.set(0, entity.yaw - 2.1, -0.15);
    } else {
      // Its cloth turns toward the camera, so that it is never seen edge on.
      const { x, z } = this.camera.position.clone().sub(flag.position);
      flag.rotation.set(0, Math.atan2(x, z) + 0.4, state === "dropped" ? -0.5 : 0);
    }
  }

  #create(id: number): { flag: Flag; base: Base } {
    const model = { flag: new Flag(), base: new Base() };
    this.#models.set(id, model);
    this.add(model.base);
    return model;
  }

  #remove(id: number): void {
    this.#models.get(id)?.flag.release();
    this.#models.get(id)?.base.release();
    this.#models.delete(id);
  }
}
