import { type Aim, aimAt, type Body, type Client, type Frame, threeAxes, type Vec3 } from "@hindsight/client";
import { Group, MathUtils, type PerspectiveCamera, Plane, Quaternion, Raycaster, type Vector2, Vector3 } from "three";
import { isPlaying } from "./roster.js";
import { eyeOf } from "./scene/bodies.js";
import { Gun } from "./scene/gun.js";
import { toScene } from "./scene/space.js";

const FIELDS_OF_VIEW = { first: 68, third: 60, "top-down": 42 };
const OVERHEAD = new Vector3(0, 23, 9);
// Seconds for which the dead watch their own body fall, before they face their killer.
const FALL_SECONDS = 1.2;
// Metres from the eye within which a body would fill the picture of a third-person camera that a wall has pushed in.
const TOO_CLOSE = 0.6;
// The gun in hand is shrunk toward the eye, where it looks the same and no wall can cut it.
const HAND_SCALE = 0.25;
// Where the muzzle is before the eye, from the hip and with the sights up, and where the hand is on a knife or a grenade.
const AT_HIP = new Vector3(0.22, -0.2, -1.02);
const RAISED = new Vector3(0, -0.1, -0.95);
const IN_FIST = new Vector3(0.24, -0.23, -0.52);
// Sights that magnify more than this are a scope, which has no gun in its picture.
const SCOPE_ZOOM = 2.5;
// Radians that a full lean rolls the camera.
const LEAN_ROLL = 0.14;

/** Places the camera for the game's view, and in first person holds the gun before it. */
export class PlayerCamera {
  /** The body whose eyes the camera is in, which must not be drawn. */
  inside: number | null = null;
  /** The body that the camera goes with: the player's own, a followed one, or a killcam's killer. */
  subject: number | null = null;
  /** The feet of the body that the camera follows. */
  feet: Vec3 = { x: 0, y: 0, z: 0 };
  readonly #gun = new Gun(true);
  // It undoes the zoom, so that the gun keeps its size.
  readonly #hand = new Group().add(this.#gun);
  readonly #recoil: Aim = { yaw: 0, pitch: 0 };
  // The player's own view, which a killcam or a followed player interrupts.
  readonly #ownView = { position: new Vector3(), quaternion: new Quaternion() };
  #killer: number | null = null;
  #deadFor = Infinity;
  #kick = 0;
  #lowered = 0;
  #swayPhase = 0;

  constructor(
    readonly client: Client,
    readonly camera: PerspectiveCamera,
  ) {
    camera.fov = FIELDS_OF_VIEW[client.game.view];
    camera.near = client.game.view === "top-down" ? 1 : 0.05;
    camera.add(this.#hand);
    this.#gun.scale.setScalar(HAND_SCALE);
    client.on("kill", ({ killer, victim }) => {
      if (victim === client.id) this.#killer = killer;
    });
  }

  update(frame: Frame, aim: Aim, seconds: number): void {
    const { client, camera } = this;
    const { view } = client.game;
    const playing = isPlaying(frame);
    const following = frame.following !== null;
    // A followed player is not drawn just after a switch.
    const body = following ? [frame.self, ...frame.others].find(({ id }) => id === frame.following) : frame.self;
    const alive = !!body && body.health > 0;
    const fromOutside = view === "top-down" || (view === "third" && (alive || following || !!frame.self.animation));
    this.#deadFor = playing ? 0 : this.#deadFor + seconds;
    this.subject = frame.following ?? client.id;
    this.feet = body?.position ?? this.feet;
    const blocksView = view === "third" && alive && toScene(frame.camera).distanceTo(toScene(frame.eye)) < TOO_CLOSE;
    this.inside = fromOutside && !blocksView ? null : this.subject;
    this.#zoomBy(alive && view !== "top-down" ? frame.zoom : 1);
    this.#placeGun(frame, body ?? frame.self, view === "first" && alive && frame.zoom < SCOPE_ZOOM, seconds);

    if (view === "top-down") this.#lookDown();
    else if (following) this.#lookFrom(frame.camera, frame.look, body?.lean ?? 0);
    else if (playing) this.#followAim(frame, aim, seconds);
    else this.#turnToKiller(frame, seconds);
    camera.updateMatrixWorld();
  }

  /** Returns the level aim toward what is under the pointer at the muzzle's height, for a top-down game. */
  aimUnder(pointer: Vector2, { eye, self }: Frame): Aim {
    const point = this.#pointUnder(pointer, eye.z + (this.client.game.weapons[self.weapon]?.muzzle.z ?? 0));
    return { yaw: point ? aimAt(eye, threeAxes.from(point)).yaw : self.aim.yaw, pitch: 0 };
  }

  /** Returns the radius of the next shot's spread in the picture, as a share of half its height. Top-down it is that at the pointer. */
  spreadRadius({ spread, eye }: Frame, pointer: Vector2): number {
    const atUnitDepth = Math.tan(spread) * this.camera.projectionMatrix.elements[5];
    if (this.client.game.view !== "top-down") return atUnitDepth;
    const point = this.#pointUnder(pointer, eye.z);
    return point ? (atUnitDepth * point.distanceTo(toScene(eye))) / point.distanceTo(this.camera.position) : 0;
  }

  /** Fires the gun in hand, if there is one, and returns where its muzzle seems to be in the scene. */
  fire(): Vector3 | undefined {
    if (!this.#gun.visible) return undefined;
    this.#gun.fire();
    this.#kick = this.#gun.shape?.name === "projector" ? 0 : 1;
    return this.muzzle();
  }

  muzzle(): Vector3 | undefined {
    return this.#gun.visible ? this.#hand.localToWorld(this.#gun.position.clone().multiplyScalar(2 / HAND_SCALE)) : undefined;
  }

  release(): void {
    this.#hand.removeFromParent();
  }

  #pointUnder(pointer: Vector2, height: number): Vector3 | null {
    const caster = new Raycaster();
    caster.setFromCamera(pointer, this.camera);
    return caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3());
  }

  #zoomBy(zoom: number): void {
    this.camera.zoom = zoom;
    this.camera.updateProjectionMatrix();
    this.#hand.scale.set(1 / zoom, 1 / zoom, 1);
  }

  #lookDown(): void {
    this.camera.position.copy(toScene(this.feet)).add(OVERHEAD);
    this.camera.lookAt(toScene(this.feet));
  }

  #lookFrom(position: Vec3, look: Aim, lean: number): void {
    this.camera.position.copy(toScene(position));
    this.camera.quaternion.copy(threeAxes.aim(look));
    if (this.client.game.view === "first") this.camera.rotateZ(-LEAN_ROLL * lean);
  }

  /** The view follows the recoil too, so that the crosshair stays on the next shot. */
  #followAim(frame: Frame, aim: Aim, seconds: number): void {
    for (const axis of ["yaw", "pitch"] as const) {
      this.#recoil[axis] = MathUtils.damp(this.#recoil[axis], frame.recoil[axis], 30, seconds);
    }
    this.#lookFrom(frame.camera, { yaw: aim.yaw + this.#recoil.yaw, pitch: aim.pitch + this.#recoil.pitch }, frame.self.lean);
    this.#ownView.position.copy(this.camera.position);
    this.#ownView.quaternion.copy(this.camera.quaternion);
  }

  /** A player who can see its own body watches that fall first, and stays on it if nobody is to blame. */
  #turnToKiller(frame: Frame, seconds: number): void {
    const killer = frame.others.find(({ id }) => id === this.#killer);
    const watchesFall = this.inside === null && (!killer || this.#deadFor < FALL_SECONDS);
    const point = watchesFall ? frame.self.position : killer && this.#eyeOf(killer);
    const { position, quaternion } = this.#ownView;
    // One who has never lived has no view of its own.
    if (this.#deadFor === Infinity) position.copy(toScene(frame.camera));
    if (point) {
      const toward = threeAxes.aim(aimAt(threeAxes.from(position), point));
      quaternion.slerp(quaternion.clone().copy(toward), 1 - Math.exp(-6 * seconds));
    }
    this.camera.position.copy(position);
    this.camera.quaternion.copy(quaternion);
  }

  #placeGun({ arms, velocity, sights, following }: Frame, holder: Body, visible: boolean, seconds: number): void {
    const own = following === null;
    const speed = own && holder.grounded ? Math.hypot(velocity.x, velocity.y) : 0;
    const busy = own ? arms.reloadLeft > 0 || arms.drawLeft > 0 : holder.reloading;
    this.#swayPhase += 1.6 * speed * seconds;
    this.#lowered = MathUtils.damp(this.#lowered, +busy, 12, seconds);
    const gun = this.#gun;
    gun.visible = visible;
    gun.update(this.client.game.weapons[holder.weapon], seconds);
    const raised = gun.isHandheld ? 0 : MathUtils.smoothstep(sights, 0, 1);
    const loose = 1 - raised;
    const sway = 0.006 * Math.sin(this.#swayPhase) * (1 - 0.8 * raised);
    gun.position.lerpVectors(gun.isHandheld ? IN_FIST : AT_HIP, RAISED, raised);
    gun.position.add({ x: sway, y: -Math.abs(sway) - 0.25 * this.#lowered, z: 0.04 * this.#kick }).multiplyScalar(HAND_SCALE);
    gun.rotation.set(0.03 * loose * (1 + this.#kick) - 0.35 * this.#lowered, 0.05 * loose, 0);
    if (gun.isHandheld) gun.rotateX(0.45).rotateY(0.3).holdByGrip();
    this.#kick = MathUtils.damp(this.#kick, 0, 16, seconds);
  }

  #eyeOf(body: Body): Vec3 {
    return eyeOf(this.client.game.kinds[body.kind], body);
  }
}
