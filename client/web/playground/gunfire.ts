import type { Beam, Client, Contact, Events, Frame, Shot, Vec3 } from "@hindsight/client";
import { Box3, Group, type Vector3 } from "three";
import type { PlayerCamera } from "./camera.js";
import { Beams, type DrawnBeam } from "./scene/beams.js";
import type { Effects } from "./scene/effects.js";
import { Holes } from "./scene/holes.js";
import type { Markup } from "./scene/markup.js";
import { palette } from "./scene/palette.js";
import { toScene } from "./scene/space.js";

// A projectile of this many metres a second may land before any frame shows it.
const FAST_PROJECTILE = 200;
// A spark or a tracer nearer to the camera than this many metres would fill the screen.
const MIN_CAMERA_DISTANCE = 1.2;
// A point within this many metres of a box is on it.
const TOUCHING = 0.01;

/** Draws bodies with weapons in their hands. Each method returns the muzzle, if it draws that body. */
interface Armed {
  fire(id: number): Vector3 | undefined;
  muzzleOf(id: number): Vector3 | undefined;
}

/** Turns a client's shots into flashes, tracers, beams, sparks, holes and blasts. */
export class Gunfire extends Group {
  // Each shooter's last shot, and where it came from. A shooter may have fired out of sight since.
  readonly #muzzles = new Map<number, { id: number; muzzle: Vector3 }>();
  readonly #holes = new Holes();
  readonly #beams: Beams;
  #covers: Frame["covers"] = [];

  constructor(
    readonly client: Client,
    readonly playerCamera: PlayerCamera,
    readonly armed: readonly Armed[],
    readonly effects: Effects,
    readonly markup: Markup,
  ) {
    super();
    this.#beams = new Beams(effects.width);
    this.add(this.#holes, this.#beams);
    client.on("shot", (shot) => this.#shoot(shot));
    client.on("landing", (landing) => this.#land(landing));
    client.on("contact", (contact) => {
      // The landing follows, and has the spark of a projectile that stops.
      if (contact.effect !== "stopped") this.#spark(toScene(contact.point));
      this.#mark(contact);
    });
    client.on("verdict", ({ surprise, refused, end, pellets, contacts }) => {
      for (const at of pellets) this.#spark(toScene(at));
      // A single bullet has had its spark at the shot, unless it was mispredicted.
      if (pellets.length === 0 && surprise && !refused) this.#spark(toScene(end));
      for (const contact of contacts) this.#mark(contact);
    });
  }

  /** The bodies must be in place. */
  update({ beams, covers }: Frame): void {
    this.#covers = covers;
    this.#beams.set(beams.map((beam) => this.#drawnBeam(beam)));
  }

  release(): void {
    this.#holes.dispose();
    this.#beams.release();
  }

  /** Returns where a shooter's muzzle is, if its gun is drawn. */
  #muzzleOf(shooter: number): Vector3 | undefined {
    const heldMuzzle = shooter === this.playerCamera.inside ? this.playerCamera.muzzle() : undefined;
    return heldMuzzle ?? this.armed.map((bodies) => bodies.muzzleOf(shooter)).find(Boolean);
  }

  #drawnBeam({ shooter, weapon, from, to, unseen }: Beam): DrawnBeam {
    const muzzle = (unseen ? undefined : this.#muzzleOf(shooter)) ?? toScene(from);
    const heals = (this.client.game.weapons[weapon]?.heal ?? 0) > 0;
    return { from: muzzle, to: this.#shortOfCamera(muzzle, toScene(to)), colour: heals ? palette.healed : palette.power };
  }

  /** Leaves a bullet's holes in the level: on both sides of a wall that it went through. What moves would leave them in the air. */
  #mark({ weapon, effect, target, entity, point, normal, exit, exitNormal }: Contact): void {
    const { melee, beam, bounces, heal, splashRadius } = this.client.game.weapons[weapon] ?? {};
    if (melee || beam || bounces || heal || splashRadius) return;
    if (target !== null || entity !== null || this.#isOnCover(point)) return;
    this.#holes.punch(toScene(point), toScene(normal));
    if (effect === "pierced") this.#holes.punch(toScene(exit), toScene(exitNormal));
  }

  #isOnCover(point: Vec3): boolean {
    return this.#covers.some(
      ({ min, max }) => new Box3().setFromPoints([toScene(min), toScene(max)]).distanceToPoint(toScene(point)) < TOUCHING,
    );
  }

  #shoot({ id, shooter, weapon, origin, ends, contacts, predicted, unseen }: Shot): void {
    const muzzle = (unseen ? undefined : this.#fireGunOf(shooter)) ?? toScene(origin);
    this.#muzzles.set(shooter, { id, muzzle });
    const { melee, beam } = this.client.game.weapons[weapon] ?? {};
    if (melee || beam) return;
    for (const end of ends.map(toScene)) {
      this.#trace(muzzle, end);
      this.#spark(end);
      // Only the client's own hitscan shots have contacts.
      if (predicted) continue;
      for (const { point, normal } of this.markup.thinFacesBetween(toScene(origin), end)) this.#holes.punch(point, normal);
    }
    for (const { effect, point } of contacts) {
      if (effect === "pierced") this.#spark(toScene(point));
    }
  }

  /** Returns the muzzle, if the gun is drawn. */
  #fireGunOf(shooter: number): Vector3 | undefined {
    const heldMuzzle = shooter === this.playerCamera.inside ? this.playerCamera.fire() : undefined;
    return heldMuzzle ?? this.armed.map((bodies) => bodies.fire(shooter)).find(Boolean);
  }

  #land({ id, shooter, weapon, point, result, unseen }: Events["landing"]): void {
    const { splashRadius = 0, splashHeal = 0, speed = 0, timed } = this.client.game.weapons[weapon] ?? {};
    if (result === "launched" || (result === "miss" && splashRadius > 0 && !timed)) return; // it never went off
    const shot = this.#muzzles.get(shooter);
    if (shot?.id === id && speed >= FAST_PROJECTILE) this.#trace(shot.muzzle, toScene(point));
    if (unseen) return; // it went off somewhere beyond that point
    if (splashRadius > 0) this.effects.blast(toScene(point), splashRadius, splashHeal > 0 ? palette.healed : palette.blast);
    else this.#spark(toScene(point));
  }

  #trace(from: Vector3, to: Vector3): void {
    this.effects.tracer(from, this.#shortOfCamera(from, to));
  }

  /** Returns where to end a line, so that it does not run into the camera. */
  #shortOfCamera(from: Vector3, to: Vector3): Vector3 {
    const near = to.distanceTo(this.playerCamera.camera.position) < MIN_CAMERA_DISTANCE;
    return near ? from.clone().sub(to).clampLength(0, MIN_CAMERA_DISTANCE).add(to) : to;
  }

  #spark(at: Vector3): void {
    if (at.distanceTo(this.playerCamera.camera.position) > MIN_CAMERA_DISTANCE) this.effects.spark(at);
  }
}
