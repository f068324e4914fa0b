import type { Aim, Client, Events, Frame, Level as LevelData } from "@hindsight/client";
import { Box3, Group, type Object3D, Sphere, Vector3 } from "three";
import { PlayerCamera } from "./camera.js";
import { FLAG_KINDS, hasFlags, type TeamFlag } from "./ctf/flags.js";
import { FlagModels } from "./ctf/models.js";
import { Gunfire } from "./gunfire.js";
import { Picker } from "./picker.js";
import { PickupCaptions } from "./pickups.js";
import { ownTeam, sideOf } from "./roster.js";
import { Bodies, eyeOf } from "./scene/bodies.js";
import { Captions } from "./scene/captions.js";
import { Effects } from "./scene/effects.js";
import { drawnBox, Entities, HOVER_HEIGHT } from "./scene/entities.js";
import { Figures } from "./scene/figures.js";
import { concatenate } from "./scene/geometry.js";
import { releaseCapsules } from "./scene/hitboxes.js";
import { Level } from "./scene/level.js";
import { lookOfSurface, Markup } from "./scene/markup.js";
import { Outlines } from "./scene/outlines.js";
import { palette } from "./scene/palette.js";
import { clock } from "./scene/pattern.js";
import { pickupLookOf } from "./scene/pickupmodels.js";
import type { Renderer } from "./scene/renderer.js";
import { toScene } from "./scene/space.js";
import { Ghosts } from "./scene/targetposes.js";
import { TexturedLevel } from "./scene/texturedlevel.js";
import { type VolumeLook, Volumes } from "./scene/volumes.js";
import { kindNamed } from "./words.js";

// Top-down, the level is cut away this many metres above the feet.
const HEADROOM = 3.4;
// A team's colour reaches this share of the way from its base to the other.
const TERRITORY = 0.32;

/** Draws a live client's frames and events. */
export class World {
  readonly playerCamera: PlayerCamera;
  readonly ghosts = new Ghosts();
  readonly outlines = new Outlines();
  readonly picker: Picker;
  readonly figures: Figures;
  readonly #surfaces: LevelData["surfaces"];
  readonly #level: Level;
  readonly #markup: Markup;
  readonly #volumes: Volumes;
  readonly #entities: Entities;
  readonly #flags: FlagModels;
  readonly #captions: Captions;
  readonly #pickups: PickupCaptions;
  readonly #bodies: Bodies;
  readonly #effects: Effects;
  readonly #gunfire: Gunfire;
  readonly #root = new Group();
  #frame: Frame | undefined;
  #textured: TexturedLevel | undefined;

  constructor(
    readonly client: Client,
    { surfaces, volumes, parts, bounds }: LevelData,
    readonly renderer: Renderer,
  ) {
    const { game } = client;
    this.playerCamera = new PlayerCamera(client, renderer.camera);
    const solid = surfaces.filter((surface) => lookOfSurface(surface) === "solid");
    this.#surfaces = surfaces;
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
    this.figures = new Figures(client, renderer.camera);
    this.#gunfire = new Gunfire(client, this.playerCamera, [this.figures, this.#bodies], this.#effects, this.#markup);
    this.#root.add(this.#level, this.#bodies, this.figures, this.#effects, this.#gunfire, this.ghosts);
    this.#root.add(this.#markup, this.#volumes, this.#entities, this.#flags, this.#captions, this.outlines);
    renderer.scene.add(this.#root);
    renderer.fit(new Box3().setFromPoints([toScene(bounds.min), toScene(bounds.max)]).getBoundingSphere(new Sphere()));

    // These events are live, and have no place in a killcam's picture.
    const onLive = <Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void => {
      client.on(type, (event) => this.#frame?.killcam || listener(event));
    };
    onLive("hit", ({ victim }) => {
      this.#bodies.hurt(victim);
      this.figures.flash(victim, "hurt");
    });
    onLive("heal", ({ target }) => this.#heal(target));
    onLive("entityHit", (hit) => this.#hurtEntity(hit));
    onLive("pickup", (pickup) => this.#take(pickup));
    onLive("kill", ({ victim }) => {
      const body = victim === this.playerCamera.inside ? null : client.newest(victim);
      if (!body || this.figures.draws(body)) return;
      this.#effects.puff(toScene({ ...body.position, z: body.position.z + 1 }), palette[sideOf(client, victim)]);
    });
  }

  draw(frame: Frame, flags: readonly TeamFlag[], aim: Aim, seconds: number): void {
    const { client, playerCamera } = this;
    this.#frame = frame;
    clock.value += seconds;
    playerCamera.update(frame, aim, seconds);
    if (client.game.view === "top-down") this.#level.cutAbove(playerCamera.feet.z + HEADROOM);
    this.#drawBodies(frame, seconds);
    this.#entities.update(frame.entityChanges, { team: ownTeam(client), inside: playerCamera.inside });
    this.#captions.show(this.#pickups.near(playerCamera.feet, frame));
    this.#flags.update(flags, playerCamera);
    this.#tintTerritories(flags);
    this.#gunfire.update(frame);
    this.#effects.update(frame.projectiles, client.game.weapons, seconds);
    if (frame.killcam) this.ghosts.show(null);
    this.ghosts.update(seconds);
    this.renderer.draw();
  }

  /** Draws the level's model from now on, in place of its collision mesh. */
  showTextures(model: Object3D): void {
    this.#textured = new TexturedLevel(model, this.#surfaces, this.#level);
    this.#root.add(this.#textured);
    this.#entities.useTextures(this.#textured.parts);
    // A model may have only parts.
    if (this.#textured.children.length === 0) return;
    this.#level.giveWay();
    this.#markup.giveWay();
    this.renderer.redrawShadows();
  }

  toggleHitboxes(): void {
    this.figures.showsHitboxes = !this.figures.showsHitboxes;
  }

  /** Returns the look of a volume that the camera is in. */
  lookAroundCamera(): VolumeLook | null {
    return this.#volumes.lookAround(this.renderer.camera.position);
  }

  /** Leaves the scene to another world. */
  leave(): void {
    this.#root.removeFromParent();
    this.playerCamera.release();
    this.#flags.release();
    releaseCapsules();
  }

  /** Frees what the GPU holds for it, once it has left. */
  release(): void {
    for (const part of [this.#level, this.#effects, this.ghosts, this.outlines]) part.release();
    for (const part of [this.#markup, this.#volumes, this.#entities, this.#captions]) part.release();
    for (const part of [this.figures, this.#gunfire, this.#textured]) part?.release();
  }

  #drawBodies(frame: Frame, seconds: number): void {
    const { client, figures } = this;
    const seen = [frame.self, ...frame.others]
      .filter(({ id }) => id !== this.playerCamera.inside)
      .map((body) => ({ body, side: sideOf(client, body.id) }));
    figures.update(seen, seconds);
    const living = seen.filter(({ body }) => body.health > 0);
    const asHitboxes = living.filter(({ body }) => !figures.draws(body));
    this.#bodies.update(
      asHitboxes.map(({ body, side }) => ({ body, side, hitboxes: client.hitboxes(body) })),
      seconds,
    );
    const shieldable = frame.covers.length > 0 ? living.filter(({ body }) => body.id !== client.id) : [];
    this.#level.setCovers(
      frame.covers,
      shieldable.flatMap(({ body }) => client.hitboxes(body)),
    );
  }

  #tintTerritories(flags: readonly TeamFlag[]): void {
    const ally = flags.find(({ side }) => side === "ally")?.base;
    const enemy = flags.find(({ side }) => side === "enemy")?.base;
    if (!ally || !enemy) return;
    const radius = TERRITORY * toScene(ally).distanceTo(toScene(enemy));
    this.#level.setTerritory("ally", toScene(ally), radius);
    this.#level.setTerritory("enemy", toScene(enemy), radius);
  }

  #heal(id: number): void {
    const body = this.#frame && [this.#frame.self, ...this.#frame.others].find((body) => body.id === id);
    if (!body || id === this.playerCamera.inside) return;
    const eye = toScene(eyeOf(this.client.game.kinds[body.kind], body));
    this.#effects.heal(eye.lerp(toScene(body.position), 0.25));
    this.figures.flash(id, "healed");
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
}
