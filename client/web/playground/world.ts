import type { Aim, Client, Events, Frame, Shot } from "@hindsight/client";
import { Group, type Vector3 } from "three";
import { PlayerCamera } from "./camera.js";
import { sideOf } from "./roster.js";
import { Bodies } from "./scene/bodies.js";
import { Effects } from "./scene/effects.js";
import { Level } from "./scene/level.js";
import { palette } from "./scene/palette.js";
import type { Renderer } from "./scene/renderer.js";
import { toScene } from "./scene/space.js";
import { Ghosts } from "./scene/targetposes.js";

// Top-down, the level is cut away this many metres above the feet.
const HEADROOM = 3.4;
// A projectile of this many metres a second may land before any frame shows it.
const FAST_PROJECTILE = 200;
// A spark or a tracer nearer to the camera than this many metres would fill the screen.
const MIN_CAMERA_DISTANCE = 1.2;

/** Draws a live client's frames and events. */
export class World {
  readonly playerCamera: PlayerCamera;
  readonly ghosts = new Ghosts();
  readonly #level: Level;
  readonly #bodies: Bodies;
  readonly #effects: Effects;
  readonly #root = new Group();
  // Where each shooter last fired from.
  readonly #muzzles = new Map<number, Vector3>();

  constructor(
    readonly client: Client,
    readonly renderer: Renderer,
  ) {
    this.playerCamera = new PlayerCamera(client, renderer.camera);
    this.#level = new Level(client.triangles());
    this.#effects = new Effects(client.game.view === "top-down" ? 0.04 : 0.011);
    this.#bodies = new Bodies(client.game);
    this.#root.add(this.#level, this.#bodies, this.#effects, this.ghosts);
    renderer.scene.add(this.#root);
    renderer.fit(this.#level.bounds);

    client.on("shot", (shot) => this.#shoot(shot));
    client.on("landing", (landing) => this.#land(landing));
    client.on("verdict", ({ surprise, refused, end, pellets }) => {
      for (const at of pellets) this.#spark(toScene(at));
      // A single bullet has had its spark at the shot, unless it was mispredicted.
      if (pellets.length === 0 && surprise && !refused) this.#spark(toScene(end));
    });
    client.on("hit", ({ victim }) => this.#bodies.hurt(victim));
    client.on("kill", ({ victim }) => {
      const feet = victim === this.playerCamera.inside ? undefined : client.newest(victim)?.position;
      if (feet) this.#effects.puff(toScene({ ...feet, z: feet.z + 1 }), palette[sideOf(client, victim)]);
    });
  }

  draw(frame: Frame, aim: Aim, seconds: number): void {
    const { client, playerCamera } = this;
    playerCamera.update(frame, aim, seconds);
    if (client.game.view === "top-down") this.#level.cutAbove(playerCamera.feet.z + HEADROOM);
    const drawnBodies = [frame.self, ...frame.others]
      .filter(({ id, health }) => health > 0 && id !== playerCamera.inside)
      .map((body) => ({ body, hitboxes: client.hitboxes(body), side: sideOf(client, body.id) }));
    const otherHitboxes = drawnBodies.filter(({ body }) => body.id !== client.id).flatMap(({ hitboxes }) => hitboxes);
    this.#level.setCovers(frame.covers, otherHitboxes);
    this.#bodies.update(drawnBodies, seconds);
    this.#effects.update(frame.projectiles, seconds);
    this.ghosts.update(seconds);
    this.renderer.draw();
  }

  release(): void {
    this.#root.removeFromParent();
    for (const part of [this.playerCamera, this.#level, this.#effects, this.ghosts]) part.release();
  }

  #shoot({ shooter, origin, ends }: Shot): void {
    const heldMuzzle = shooter === this.client.id ? this.playerCamera.fire() : undefined;
    const muzzle = heldMuzzle ?? this.#bodies.fire(shooter) ?? toScene(origin);
    this.#muzzles.set(shooter, muzzle);
    for (const end of ends.map(toScene)) {
      this.#trace(muzzle, end);
      this.#spark(end);
    }
  }

  #land({ shooter, weapon, point }: Events["landing"]): void {
    const { splashRadius = 0, speed = 0 } = this.client.game.weapons[weapon] ?? {};
    const muzzle = this.#muzzles.get(shooter);
    if (muzzle && speed >= FAST_PROJECTILE) this.#trace(muzzle, toScene(point));
    if (splashRadius > 0) this.#effects.blast(toScene(point), splashRadius);
    else this.#spark(toScene(point));
  }

  #trace(from: Vector3, to: Vector3): void {
    const short = to.distanceTo(this.renderer.camera.position) < MIN_CAMERA_DISTANCE;
    this.#effects.tracer(from, short ? from.clone().sub(to).clampLength(0, MIN_CAMERA_DISTANCE).add(to) : to);
  }

  #spark(at: Vector3): void {
    if (at.distanceTo(this.renderer.camera.position) > MIN_CAMERA_DISTANCE) this.#effects.spark(at);
  }
}
