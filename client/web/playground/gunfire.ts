import type { Client, Events, Shot } from "@hindsight/client";
import { Group, type Vector3 } from "three";
import type { PlayerCamera } from "./camera.js";
import type { Effects } from "./scene/effects.js";
import { palette } from "./scene/palette.js";
import { toScene } from "./scene/space.js";

// A projectile of this many metres a second may land before any frame shows it.
const FAST_PROJECTILE = 200;
// A spark or a tracer nearer to the camera than this many metres would fill the screen.
const MIN_CAMERA_DISTANCE = 1.2;

/** Draws bodies with weapons in their hands. Each method returns the muzzle, if it draws that body. */
interface Armed {
  fire(id: number): Vector3 | undefined;
  muzzleOf(id: number): Vector3 | undefined;
}

/** Turns a client's shots into flashes, tracers, beams, sparks, holes and blasts. */
export class Gunfire extends Group {
  // Where each shooter last fired from.
  readonly #muzzles = new Map<number, Vector3>();

  constructor(
    readonly client: Client,
    readonly playerCamera: PlayerCamera,
    readonly armed: readonly Armed[],
    readonly effects: Effects,
  ) {
    super();
    client.on("shot", (shot) => this.#shoot(shot));
    client.on("landing", (landing) => this.#land(landing));
    client.on("verdict", ({ surprise, refused, end, pellets }) => {
      for (const at of pellets) this.#spark(toScene(at));
      // A single bullet has had its spark at the shot, unless it was mispredicted.
      if (pellets.length === 0 && surprise && !refused) this.#spark(toScene(end));
    });
  }

  #shoot({ shooter, weapon, origin, ends }: Shot): void {
    const heldMuzzle = shooter === this.client.id ? this.playerCamera.fire() : undefined;
    const muzzle = heldMuzzle ?? this.armed.map((bodies) => bodies.fire(shooter)).find(Boolean) ?? toScene(origin);
    this.#muzzles.set(shooter, muzzle);
    if (this.client.game.weapons[weapon]?.melee) return;
    for (const end of ends.map(toScene)) {
      this.#trace(muzzle, end);
      this.#spark(end);
    }
  }

  #land({ shooter, weapon, point }: Events["landing"]): void {
    const { splashRadius = 0, splashHeal = 0, speed = 0 } = this.client.game.weapons[weapon] ?? {};
    const muzzle = this.#muzzles.get(shooter);
    if (muzzle && speed >= FAST_PROJECTILE) this.#trace(muzzle, toScene(point));
    if (splashRadius > 0) this.effects.blast(toScene(point), splashRadius, splashHeal > 0 ? palette.healed : palette.blast);
    else this.#spark(toScene(point));
  }

  #trace(from: Vector3, to: Vector3): void {
    const short = to.distanceTo(this.playerCamera.camera.position) < MIN_CAMERA_DISTANCE;
    this.effects.tracer(from, short ? from.clone().sub(to).clampLength(0, MIN_CAMERA_DISTANCE).add(to) : to);
  }

  #spark(at: Vector3): void {
    if (at.distanceTo(this.playerCamera.camera.position) > MIN_CAMERA_DISTANCE) this.effects.spark(at);
  }
}
