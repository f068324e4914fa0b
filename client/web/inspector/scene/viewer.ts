import { Sphere } from "three";
import { element, setText } from "../../playground/hud/dom.js";
import { Bodies } from "../../playground/scene/bodies.js";
import { Level } from "../../playground/scene/level.js";
import { Renderer } from "../../playground/scene/renderer.js";
import { toScene } from "../../playground/scene/space.js";
import type { Body, Match, Scene, Shot } from "../api.js";
import { coalesced, nextFrame } from "../jobs.js";
import { showSurfaceKey } from "../panels/surfacekey.js";
import { CameraControls, FOV } from "./camera.js";
import { caption } from "./caption.js";
import { Entities } from "./entities.js";
import { Overlay } from "./overlay.js";
import { Surfaces, splitMeshes } from "./surfaces.js";
import { showTags } from "./tags.js";
import { fovFor, shooterViewpoint, type Viewpoint, viewpointOf } from "./viewpoints.js";

const CAMERAS = ["shooter", "victim", "free"] as const;
type Camera = (typeof CAMERAS)[number];

// Top-down, the free camera cuts the level away this many metres above its pivot.
const HEADROOM = 2.2;
const UNCUT = 1e6;
// The free camera stays where a shot put it while the match is within this many seconds of that shot.
const SHOT_CAMERA_SECONDS = 1.5;

/** Shows a shot or a moment of the match through one of three cameras. It draws only when something has changed. */
export class Viewer {
  readonly controls: CameraControls;
  readonly #renderer = new Renderer(element("view", HTMLCanvasElement));
  readonly #level: Level;
  readonly game: Match["game"];
  readonly #surfaces: Surfaces;
  readonly #entities: Entities;
  readonly #bodies: Bodies;
  readonly #overlay = new Overlay();
  readonly #redraw = coalesced(() => nextFrame().then(() => this.#draw()));
  #camera: Camera;
  #scene: Scene | null = null;
  #shot: Shot | null = null;
  // The shot that was open last. The cameras stay with its shooter and victim while the match plays.
  #followed: Shot | null = null;
  #playing = false;

  constructor({ game, meshes, entityKinds }: Match, triangles: Float32Array) {
    const pieces = splitMeshes(meshes, triangles);
    const ofLevel = pieces.filter(({ part }) => part === 0);
    this.game = game;
    this.#surfaces = new Surfaces(ofLevel);
    this.#entities = new Entities(entityKinds, pieces);
    showSurfaceKey(pieces);

    const { scene, camera, canvas } = this.#renderer;
    this.#level = new Level(ofLevel.find(({ look }) => !look)?.corners ?? new Float32Array());
    this.#bodies = new Bodies(game);
    this.#camera = game.view === "top-down" ? "free" : "shooter";
    this.controls = new CameraControls(camera, canvas, this.#redraw);

    camera.far = Math.max(camera.far, 6 * this.#level.bounds.radius);
    scene.add(this.#level, this.#surfaces, this.#entities, this.#bodies, this.#overlay);
    this.#renderer.fit(this.#level.bounds);
    this.controls.fitSphere(this.#level.bounds);
    for (const name of CAMERAS) element(`camera-${name}`).addEventListener("click", () => this.choose(name));
    new ResizeObserver(this.#redraw).observe(canvas);
  }

  showShot(shot: Shot): void {
    this.#shot = shot;
    this.#followed = shot;
    this.#playing = false;
    this.#set(shot.scene);
    this.choose(this.#camera);
  }

  showMatch(scene: Scene, playing: boolean): void {
    if (this.#shot) this.controls.fov = FOV.widest;
    this.#shot = null;
    this.#playing = playing;
    this.#set(scene);
    const farFromShot = Math.abs(scene.seconds - (this.#followed?.seconds ?? 0)) > SHOT_CAMERA_SECONDS;
    if (this.controls.placedForShot && farFromShot) this.#fitLivingBodies();
  }

  /** Changes the camera, and frames the open shot afresh, or else everyone who lives. */
  choose(camera: Camera): void {
    const shot = this.#shot;
    this.#camera = camera;
    this.controls.fov = shot && camera === "shooter" ? fovFor(shot) : FOV.widest;
    if (shot) this.controls.placeForShot(toScene(shot.vantage.from), toScene(shot.vantage.pivot));
    else this.#fitLivingBodies();
    this.#redraw();
  }

  #fitLivingBodies(): void {
    const eyes = this.#scene?.bodies.filter(({ health }) => health > 0).map(({ eye }) => toScene(eye)) ?? [];
    this.controls.fitSphere(eyes.length > 0 ? new Sphere().setFromPoints(eyes) : this.#level.bounds);
  }

  #set(scene: Scene): void {
    this.#scene = scene;
    const livingHitboxes = scene.bodies.filter(({ health }) => health > 0).flatMap(({ hitboxes }) => hitboxes);
    this.#level.setCovers(scene.covers, livingHitboxes);
    this.#entities.show(scene.entities, this.#shot?.struck ?? [], this.#followed?.verdict.shooter.team ?? 1);
    this.#overlay.show(scene, this.#shot);
    this.#redraw();
  }

  #draw(): void {
    if (!this.#scene) return;
    const shot = this.#shot;
    const { bodies } = this.#scene;
    const shooterId = this.#followed?.verdict.shooter.body ?? null;
    const victimId = this.#followed?.victim ?? null;
    const viewedFromId = { shooter: shooterId, victim: victimId, free: null }[this.#camera];
    const viewedFrom = bodies.find(({ id }) => id === viewedFromId);
    const viewpoint = shot && this.#camera === "shooter" ? shooterViewpoint(shot) : viewedFrom && viewpointOf(viewedFrom, shot);
    if (viewpoint) this.controls.lookFrom(viewpoint.eye, viewpoint.aim);
    else this.controls.lookFreely();

    const hidden = viewedFrom && this.#isInside(viewedFrom, viewpoint) ? viewedFrom : undefined;
    const drawnBodies = bodies
      .filter((body) => body.health > 0 && body !== hidden)
      .map((body) => ({ body, hitboxes: body.hitboxes, side: this.#sideOf(body) }));
    const cutsRoofs = !viewpoint && this.game.view === "top-down";
    this.#bodies.update(drawnBodies, 0);
    this.#overlay.target.visible = !hidden || hidden.id !== shot?.verdict.target?.body;
    const ceiling = cutsRoofs ? this.controls.pivot.y + HEADROOM : UNCUT;
    this.#level.cutAbove(ceiling);
    this.#surfaces.cutAbove(ceiling);
    this.#renderer.draw(this.#playing ? undefined : Math.min(devicePixelRatio, 2));

    showTags(drawnBodies, this.#entities.labels(this.#renderer.camera.position), this.#renderer.camera, [shooterId, victimId]);
    element("crosshair").hidden = !viewpoint || viewpoint.turned > 0;
    for (const name of CAMERAS) element(`camera-${name}`).ariaPressed = String(name === this.#camera);
    setText("caption", caption(this.#camera, viewedFrom, viewpoint && { ...viewpoint, fov: this.controls.fov }, shot));
  }

  /** Whether a body's own camera is in its head. A third-person shot is aimed from behind its shooter. */
  #isInside(body: Body, viewpoint: Viewpoint | undefined): boolean {
    if (this.game.view !== "third") return true;
    return !!viewpoint && toScene(viewpoint.eye).distanceTo(toScene(body.eye)) < 1;
  }

  /** As the followed shooter sees it, or else team 1. */
  #sideOf({ id, team }: Body): "ally" | "enemy" {
    const shooter = this.#followed?.verdict.shooter;
    const teammate = team !== 0 && team === (shooter?.team ?? 1);
    return id === shooter?.body || teammate ? "ally" : "enemy";
  }
}
