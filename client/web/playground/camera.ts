import { type Aim, aimAt, type Body, type Client, type Frame, threeAxes, type Vec3 } from "@hindsight/client";
import { Group, MathUtils, type PerspectiveCamera, Plane, Raycaster, type Vector2, Vector3 } from "three";
import { sideOf } from "./roster.js";
import { eyeOf } from "./scene/bodies.js";
import { Gun } from "./scene/gun.js";
import { toScene } from "./scene/space.js";

const FIELDS_OF_VIEW = { first: 68, third: 60, "top-down": 42 };
const OVERHEAD = new Vector3(0, 23, 9);
// Seconds for which the dead face their killer, before they watch someone who lives.
const DEATH_CAM_SECONDS = 3;
const FALL_SECONDS = 1.2;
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
  /** The feet of the body that the camera follows. */
  feet: Vec3 = { x: 0, y: 0, z: 0 };
  readonly #gun = new Gun(true);
  // It undoes the zoom, so that the gun keeps its size.
  readonly #hand = new Group().add(this.#gun);
  readonly #recoil: Aim = { yaw: 0, pitch: 0 };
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
    const alive = frame.self.health > 0;
    this.#deadFor = alive ? 0 : this.#deadFor + seconds;
    const living = this.#deadFor > DEATH_CAM_SECONDS ? frame.others.filter((body) => body.health > 0) : [];
    const watched = living.find(({ id }) => sideOf(client, id) === "ally") ?? living[0];
    const followed = watched ?? frame.self;
    const fromOutside = view === "top-down" || (view === "third" && !watched && (alive || !!frame.self.animation));
    this.feet = followed.position;
    this.inside = fromOutside ? null : followed.id;
    this.#zoomBy(alive && view !== "top-down" ? frame.zoom : 1);
    this.#placeGun(frame, view === "first" && alive && frame.zoom < SCOPE_ZOOM, seconds);

    if (view === "top-down") this.#lookDown();
    else if (watched) this.#spectate(watched);
    else if (alive) this.#followAim(frame, aim, seconds);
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

  #spectate(body: Body): void {
    this.camera.position.copy(toScene(this.#eyeOf(body)));
    this.camera.quaternion.copy(threeAxes.aim(body.aim));
    this.camera.rotateZ(-LEAN_ROLL * body.lean);
  }

  /** The view follows the recoil too, so that the crosshair stays on the next shot. */
  #followAim(frame: Frame, aim: Aim, seconds: number): void {
    for (const axis of ["yaw", "pitch"] as const) {
      this.#recoil[axis] = MathUtils.damp(this.#recoil[axis], frame.recoil[axis], 30, seconds);
    }
    this.camera.position.copy(toScene(frame.camera));
    this.camera.quaternion.copy(threeAxes.aim({ yaw: aim.yaw + this.#recoil.yaw, pitch: aim.pitch + this.#recoil.pitch }));
    if (this.client.game.view === "first") this.camera.rotateZ(-LEAN_ROLL * frame.self.lean);
  }

  /** A player who can see its own body watches that fall first, and stays on it if nobody is to blame. */
  #turnToKiller(frame: Frame, seconds: number): void {
    const killer = frame.others.find(({ id }) => id === this.#killer);
    const watchesFall = this.inside === null && (!killer || this.#deadFor < FALL_SECONDS);
    const point = watchesFall ? frame.self.position : killer && this.#eyeOf(killer);
    if (!point) return;
    const { position, quaternion } = this.camera;
    const toward = threeAxes.aim(aimAt(threeAxes.from(position), point));
    quaternion.slerp(quaternion.clone().copy(toward), 1 - Math.exp(-6 * seconds));
  }

  #placeGun({ self, arms, velocity, sights }: Frame, visible: boolean, seconds: number): void {
    const speed = self.grounded ? Math.hypot(velocity.x, velocity.y) : 0;
    this.#swayPhase += 1.6 * speed * seconds;
    this.#lowered = MathUtils.damp(this.#lowered, +(arms.reloadLeft > 0 || arms.drawLeft > 0), 12, seconds);
    const gun = this.#gun;
    gun.visible = visible;
    gun.update(this.client.game.weapons[self.weapon], seconds);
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
