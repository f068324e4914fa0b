import type { Aim, Client, Events, Frame, Level as LevelData, Shot } from "@hindsight/client";
import { Box3, Group, Sphere, Vector3 } from "three";
import { PlayerCamera } from "./camera.js";
import { FLAG_KINDS, hasFlags, type TeamFlag } from "./ctf/flags.js";
import { FlagModels } from "./ctf/models.js";
import { Picker } from "./picker.js";
import { PickupCaptions } from "./pickups.js";
import { sideOf } from "./roster.js";
import { Bodies } from "./scene/bodies.js";
import { Captions } from "./scene/captions.js";
import { Effects } from "./scene/effects.js";
import { drawnBox, Entities, HOVER_HEIGHT } from "./scene/entities.js";
import { concatenate } from "./scene/geometry.js";
import { Level } from "./scene/level.js";
import { lookOf, Markup } from "./scene/markup.js";
import { palette } from "./scene/palette.js";
import { clock } from "./scene/pattern.js";
import { pickupLookOf } from "./scene/pickupmodels.js";
import type { Renderer } from "./scene/renderer.js";
import { toScene } from "./scene/space.js";
import { Ghosts } from "./scene/targetposes.js";
import { type VolumeLook, Volumes } from "./scene/volumes.js";
import { kindNamed } from "./words.js";

// Top-down, the level is cut away this many metres above the feet.
const HEADROOM = 3.4;
// A projectile of this many metres a second may land before any frame shows it.
const FAST_PROJECTILE = 200;
// A spark or a tracer nearer to the camera than this many metres would fill the screen.
const MIN_CAMERA_DISTANCE = 1.2;
// A team's colour reaches this share of the way from its base to the other.
const TERRITORY = 0.32;

/** Draws a live client's frames and events. */
export class World {
  readonly playerCamera: PlayerCamera;
  readonly ghosts = new Ghosts();
  readonly picker: Picker;
  readonly #level: Level;
  readonly #markup: Markup;
  readonly #volumes: Volumes;
  readonly #entities: Entities;
  readonly #flags: FlagModels;
  readonly #captions: Captions;
  readonly #pickups: PickupCaptions;
  readonly #bodies: Bodies;
  readonly #effects: Effects;
  readonly #root = new Group();
  // Where each shooter last fired from.
  readonly #muzzles = new Map<number, Vector3>();

  constructor(
    readonly client: Client,
    { surfaces, volumes, parts, bounds }: LevelData,
    readonly renderer: Renderer,
  ) {
    const { game } = client;
    this.playerCamera = new PlayerCamera(client, renderer.camera);
    const solid = surfaces.filter(({ blocks }) => lookOf(blocks) === "solid");
    this.#level = new Level(concatenate(solid.map(({ triangles }) => triangles)));
    const { ceiling } = this.#level;
    this.#markup = new Markup(surfaces, ceiling);
    this.#volumes = new Volumes(volumes, ceiling);
    this.#entities = new Entities(game, parts, ceiling, hasFlags(game) ? FLAG_KINDS : []);
    this.#flags = new FlagModels(client, renderer.camera);
    this.#captions = new Captions(renderer.camera.fov / 65);
    this.#pickups = new PickupCaptions(game);
    this.picker = new Picker(client, this.#markup, this.#volumes);
    this.#effects = new Effects(game.view === "top-down" ? 0.04 : 0.011);
    this.#bodies = new Bodies(game);
    this.#root.add(this.#level, this.#bodies, this.#effects, this.ghosts);
    this.#root.add(this.#markup, this.#volumes, this.#entities, this.#flags, this.#captions);
    renderer.scene.add(this.#root);
    renderer.fit(new Box3().setFromPoints([toScene(bounds.min), toScene(bounds.max)]).getBoundingSphere(new Sphere()));

    client.on("shot", (shot) => this.#shoot(shot));
    client.on("landing", (landing) => this.#land(landing));
    client.on("verdict", ({ surprise, refused, end, pellets }) => {
      for (const at of pellets) this.#spark(toScene(at));
      // A single bullet has had its spark at the shot, unless it was mispredicted.
      if (pellets.length === 0 && surprise && !refused) this.#spark(toScene(end));
    });
    client.on("hit", ({ victim }) => this.#bodies.hurt(victim));
    client.on("entityHit", (hit) => this.#hurtEntity(hit));
    client.on("pickup", (pickup) => this.#take(pickup));
    client.on("kill", ({ victim }) => {
      const feet = victim === this.playerCamera.inside ? undefined : client.newest(victim)?.position;
      if (feet) this.#effects.puff(toScene({ ...feet, z: feet.z + 1 }), palette[sideOf(client, victim)]);
    });
  }

  draw(frame: Frame, flags: readonly TeamFlag[], aim: Aim, seconds: number): void {
    const { client, playerCamera } = this;
    clock.value += seconds;
    playerCamera.update(frame, aim, seconds);
    if (client.game.view === "top-down") this.#level.cutAbove(playerCamera.feet.z + HEADROOM);
    const drawnBodies = [frame.self, ...frame.others]
      .filter(({ id, health }) => health > 0 && id !== playerCamera.inside)
      .map((body) => ({ body, hitboxes: client.hitboxes(body), side: sideOf(client, body.id) }));
    const otherHitboxes = drawnBodies.filter(({ body }) => body.id !== client.id).flatMap(({ hitboxes }) => hitboxes);
    this.#level.setCovers(frame.covers, otherHitboxes);
    this.#bodies.update(drawnBodies, seconds);
    this.#entities.update(frame.entityChanges, { team: client.players.get(client.id)?.team ?? 0, inside: playerCamera.inside });
    this.#captions.show(this.#pickups.near(playerCamera.feet, frame));
    this.#flags.update(flags, playerCamera.inside);
    this.#tintTerritories(flags);
    this.#effects.update(frame.projectiles, seconds);
    this.ghosts.update(seconds);
    this.renderer.draw();
  }

  /** Returns the look of a volume that the camera is in. */
  lookAroundCamera(): VolumeLook | null {
    return this.#volumes.lookAround(this.renderer.camera.position);
  }

  release(): void {
    this.#root.removeFromParent();
    for (const part of [this.playerCamera, this.#level, this.#effects, this.ghosts]) part.release();
    for (const part of [this.#markup, this.#volumes, this.#entities, this.#flags, this.#captions]) part.release();
  }

  #tintTerritories(flags: readonly TeamFlag[]): void {
    const ally = flags.find(({ side }) => side === "ally")?.base;
    const enemy = flags.find(({ side }) => side === "enemy")?.base;
    if (!ally || !enemy) return;
    const radius = TERRITORY * toScene(ally).distanceTo(toScene(enemy));
    this.#level.setTerritory("ally", toScene(ally), radius);
    this.#level.setTerritory("enemy", toScene(enemy), radius);
  }

  #hurtEntity({ entity: id, kind, health, position }: Events["entityHit"]): void {
    this.#entities.hurt(id);
    if (health > 0) return;
    const entity = this.client.entity(id);
    const middle = entity ? drawnBox(entity, kindNamed(this.client.game, kind)).getCenter(new Vector3()) : new Vector3();
    this.#effects.debris(middle.applyAxisAngle(new Vector3(0, 1, 0), entity?.yaw ?? 0).add(toScene(position)), palette.crate);
  }

  #take({ body, entity, kind }: Events["pickup"]): void {
    const position = this.client.entity(entity)?.position;
    const gives = kindNamed(this.client.game, kind)?.gives;
    if (!position || !gives || body === this.playerCamera.inside) return;
    this.#effects.puff(toScene({ ...position, z: position.z + HOVER_HEIGHT }), palette[pickupLookOf(gives)]);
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
