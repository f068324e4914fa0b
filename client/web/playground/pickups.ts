import type { Entity, EntityKind, Frame, Game, Vec3 } from "@hindsight/client";
import { MathUtils } from "three";
import type { Caption } from "./scene/captions.js";
import { drawnBox } from "./scene/entities.js";
import { palette } from "./scene/palette.js";
import { pickupLookOf } from "./scene/pickupmodels.js";
import { toScene } from "./scene/space.js";
import { describePickup } from "./words.js";

const MAX_CAPTIONS = 6;
// A caption fades out between these many metres.
const FADE = { from: 10, to: 14 };

/** Says above the nearest pickups what they give, or that they are waiting to respawn. */
export class PickupCaptions {
  readonly #kinds: Map<string, EntityKind>;

  constructor(readonly game: Game) {
    this.#kinds = new Map(game.entityKinds.filter(({ gives }) => gives).map((kind) => [kind.name, kind]));
  }

  near(feet: Vec3, { entities }: Frame): Caption[] {
    const squared = ({ position: { x, y, z } }: Entity): number => (x - feet.x) ** 2 + (y - feet.y) ** 2 + (z - feet.z) ** 2;
    const nearest = entities
      .filter((entity) => squared(entity) < FADE.to ** 2 && entity.carrier === null && this.#kinds.has(entity.kind))
      .sort((a, b) => squared(a) - squared(b))
      .slice(0, MAX_CAPTIONS);
    // In the order of their ids, each keeps its sprite, whose text then need not be written again.
    return nearest.sort((a, b) => a.id - b.id).flatMap((entity) => this.#caption(entity, Math.sqrt(squared(entity))));
  }

  #caption(entity: Entity, distance: number): Caption[] {
    const kind = this.#kinds.get(entity.kind);
    if (!kind?.gives) return [];
    const gives = describePickup(this.game, kind);
    const at = toScene(entity.position);
    at.y += drawnBox(entity, kind).max.y + 0.1;
    const opacity = 1 - MathUtils.smoothstep(distance, FADE.from, FADE.to);
    if (!entity.active) return [{ text: `${gives} · respawning`, colour: palette.haze, at, opacity: 0.7 * opacity }];
    return [{ text: gives, colour: palette[pickupLookOf(kind.gives)], at, opacity }];
  }
}
