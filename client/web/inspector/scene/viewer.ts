import { Sphere } from "three";
import { element, write } from "../../playground/hud/dom.js";
import { Bodies } from "../../playground/scene/bodies.js";
import { Level } from "../../playground/scene/level.js";
import { Stage } from "../../playground/scene/renderer.js";
import { toScene } from "../../playground/scene/space.js";
import type { Body, Match, Scene, Shot } from "../api.js";
import { coalesced, nextFrame } from "../jobs.js";
import { FIELD, Rig } from "./camera.js";
import { caption } from "./caption.js";
import { Overlay } from "./overlay.js";
import { showTags } from "./tags.js";
import { fieldFor, shooterSight, sightOf } from "./viewpoints.js";

const CAMERAS = ["shooter", "victim", "free"] as const;
type Camera = (typeof CAMERAS)[number];

// Top-down, the free camera cuts the level away this many metres above its pivot.
const HEADROOM = 2.2;
const UNCUT = 1e6;
// The free camera stays where a shot put it while the match is within this many seconds of that shot.
const LINGER = 1.5;

/** Shows a shot or a moment of the match through one of three cameras. It draws only when something has changed. */
export class Viewer {
  readonly rig: Rig;
  readonly #stage = new Stage(element("view", HTMLCanvasElement));
  readonly #level: Level;
  readonly #bodies: Bodies;
  readonly #overlay = new Overlay();
  readonly #redraw = coalesced(() => nextFrame().then(() => this.#draw()));
  #camera: Camera;
  #scene: Scene | null = null;
  #shot: Shot | null = null;
  // The shot that was open last. The cameras stay with its shooter and victim while the match plays.
  #followed: Shot | null = null;
  #playing = false;

  constructor(
    readonly game: Match["game"],
    triangles: Float32Array,
  ) {
    const { scene, camera, canvas } = this.#stage;
    this.#level = new Level(triangles);
    this.#bodies = new Bodies(game);
    this.#camera = game.view === "top-down" ? "free" : "shooter";
    this.rig = new Rig(camera, canvas, this.#redraw);

    camera.far = Math.max(camera.far, 6 * this.#level.bounds.radius);
    scene.add(this.#level, this.#bodies, this.#overlay);
    this.#stage.fit(this.#level.bounds);
    this.rig.survey(this.#level.bounds);
    for (const name of CAMERAS) element(`camera-${name}`).addEventListener("click", () => this.choose(name));
    new ResizeObserver(this.#redraw).observe(canvas);
  }

  showShot(shot: Shot): void {
    [this.#shot, this.#followed, this.#playing] = [shot, shot, false];
    this.#set(shot.scene);
    this.choose(this.#camera);
  }

  showMatch(scene: Scene, playing: boolean): void {
    if (this.#shot) this.rig.field = FIELD.widest;
    [this.#shot, this.#playing] = [null, playing];
    this.#set(scene);
    if (this.rig.perched && Math.abs(scene.seconds - (this.#followed?.seconds ?? 0)) > LINGER) this.#survey();
  }

  /** Changes the camera, and frames the open shot afresh, or else everyone who lives. */
  choose(camera: Camera): void {
    const shot = this.#shot;
    this.#camera = camera;
    this.rig.field = shot && camera === "shooter" ? fieldFor(shot) : FIELD.widest;
    if (shot) this.rig.perch(toScene(shot.vantage.from), toScene(shot.vantage.pivot));
    else this.#survey();
    this.#redraw();
  }

  #survey(): void {
    const eyes = this.#scene?.bodies.filter(({ health }) => health > 0).map(({ eye }) => toScene(eye)) ?? [];
    this.rig.survey(eyes.length > 0 ? new Sphere().setFromPoints(eyes) : this.#level.bounds);
  }

  #set(scene: Scene): void {
    this.#scene = scene;
    const livingHitboxes = scene.bodies.filter(({ health }) => health > 0).flatMap(({ hitboxes }) => hitboxes);
    this.#level.setCovers(scene.covers, livingHitboxes);
    this.#overlay.show(scene, this.#shot);
    this.#redraw();
  }

  #draw(): void {
    if (!this.#scene) return;
    const [shot, { bodies }] = [this.#shot, this.#scene];
    const [shooter, victim] = [this.#followed?.verdict.shooter, this.#followed?.victim ?? null];
    const host = bodies.find(({ id }) => id === { shooter: shooter?.body, victim, free: null }[this.#camera]);
    const sight = shot && this.#camera === "shooter" ? shooterSight(shot) : host && sightOf(host, shot);
    if (sight) this.rig.lookFrom(sight.eye, sight.aim);
    else this.rig.lookFreely();

    // A third-person shot is aimed from behind its shooter, who is then in the picture.
    const inside = host && sight && toScene(sight.eye).distanceTo(toScene(host.eye)) < 1 ? host : undefined;
    const hidden = this.game.view === "third" ? inside : host;
    const allied = ({ id, team }: Body): boolean => id === shooter?.body || (team !== 0 && team === (shooter?.team ?? 1));
    const figures = bodies
      .filter((body) => body.health > 0 && body !== hidden)
      .map((body) => ({ body, hitboxes: body.hitboxes, side: allied(body) ? ("ally" as const) : ("enemy" as const) }));
    this.#bodies.update(figures, 0);
    this.#overlay.target.visible = !hidden || hidden.id !== shot?.verdict.target?.body;
    this.#level.cutAbove(!sight && this.game.view === "top-down" ? this.rig.pivot.y + HEADROOM : UNCUT);
    this.#stage.draw(this.#playing ? undefined : Math.min(devicePixelRatio, 2));

    showTags(figures, this.#stage.camera, [shooter?.body ?? null, victim]);
    element("crosshair").hidden = !sight || sight.turned > 0;
    for (const name of CAMERAS) element(`camera-${name}`).ariaPressed = String(name === this.#camera);
    write("caption", caption(this.#camera, host, sight && { ...sight, field: this.rig.field }, shot));
  }
}
