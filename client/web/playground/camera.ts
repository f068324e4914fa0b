import { type Aim, aimAt, type Body, type Client, type Frame, threeAxes, type Vec3 } from "@hindsight/client";
import { MathUtils, type PerspectiveCamera, Plane, Raycaster, type Vector2, Vector3 } from "three";
import { sideOf } from "./roster.js";
import { Gun } from "./scene/gun.js";
import { toScene } from "./scene/space.js";

const FIELDS_OF_VIEW = { first: 68, third: 60, "top-down": 42 };
const OVERHEAD = new Vector3(0, 23, 9);
// Seconds for which the dead face their killer, before they watch someone who lives.
const DEATH_CAM_SECONDS = 3;
// The gun in hand is shrunk toward the eye, where it looks the same and no wall can cut it.
const HAND_SCALE = 0.25;

/** Places the camera for the game's view, and in first person holds the gun before it. */
export class PlayerCamera {
  /** The body whose eyes the camera is in, which must not be drawn. */
  inside: number | null = null;
  /** The feet of the body that the camera follows. */
  feet: Vec3 = { x: 0, y: 0, z: 0 };
  readonly #gun = new Gun();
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
    camera.add(this.#gun);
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
    const fromOutside = view === "top-down" || (view === "third" && alive);
    this.feet = followed.position;
    this.inside = fromOutside ? null : followed.id;
    this.#placeGun(frame, view === "first" && alive, seconds);

    if (view === "top-down") this.#lookDown();
    else if (watched) this.#spectate(watched);
    else if (alive) this.#followAim(frame, aim, seconds);
    else this.#turnToKiller(frame, seconds);
    camera.updateMatrixWorld();
  }

  /** Returns the level aim toward what is under the pointer at the muzzle's height, for a top-down game. */
  aimUnder(pointer: Vector2, { eye, self }: Frame): Aim {
    const caster = new Raycaster();
    const height = eye.z + (this.client.game.weapons[self.weapon]?.muzzle.z ?? 0);
    caster.setFromCamera(pointer, this.camera);
    const point = caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -height), new Vector3());
    return { yaw: point ? aimAt(eye, threeAxes.from(point)).yaw : self.aim.yaw, pitch: 0 };
  }

  /** Fires the gun in hand, if there is one, and returns where its muzzle seems to be in the scene. */
  fire(): Vector3 | undefined {
    if (!this.#gun.visible) return undefined;
    this.#gun.fire();
    this.#kick = 1;
    return this.camera.localToWorld(this.#gun.position.clone().multiplyScalar(2 / HAND_SCALE));
  }

  release(): void {
    this.#gun.removeFromParent();
  }

  #lookDown(): void {
    this.camera.position.copy(toScene(this.feet)).add(OVERHEAD);
    this.camera.lookAt(toScene(this.feet));
  }

  #spectate(body: Body): void {
    this.camera.position.copy(toScene(this.#eyeOf(body)));
    this.camera.quaternion.copy(threeAxes.aim(body.aim));
  }

  /** The view follows the recoil too, so that the crosshair stays on the next shot. */
  #followAim(frame: Frame, aim: Aim, seconds: number): void {
    for (const axis of ["yaw", "pitch"] as const) {
      this.#recoil[axis] = MathUtils.damp(this.#recoil[axis], frame.recoil[axis], 30, seconds);
    }
    this.camera.position.copy(toScene(frame.camera));
    this.camera.quaternion.copy(threeAxes.aim({ yaw: aim.yaw + this.#recoil.yaw, pitch: aim.pitch + this.#recoil.pitch }));
  }

  #turnToKiller(frame: Frame, seconds: number): void {
    const killer = frame.others.find(({ id }) => id === this.#killer);
    if (!killer) return;
    const { position, quaternion } = this.camera;
    const toward = threeAxes.aim(aimAt(threeAxes.from(position), this.#eyeOf(killer)));
    quaternion.slerp(quaternion.clone().copy(toward), 1 - Math.exp(-6 * seconds));
  }

  #placeGun({ self, arms, velocity }: Frame, visible: boolean, seconds: number): void {
    const speed = self.grounded ? Math.hypot(velocity.x, velocity.y) : 0;
    this.#swayPhase += 1.6 * speed * seconds;
    this.#lowered = MathUtils.damp(this.#lowered, +(arms.reloadLeft > 0 || arms.drawLeft > 0), 12, seconds);
    const sway = 0.006 * Math.sin(this.#swayPhase);
    this.#gun.visible = visible;
    this.#gun.update(this.client.game.weapons[self.weapon], seconds);
    this.#gun.position
      .set(0.22 + sway, -0.2 - Math.abs(sway) - 0.25 * this.#lowered, -1.02 + 0.04 * this.#kick)
      .multiplyScalar(HAND_SCALE);
    this.#gun.rotation.set(0.03 + 0.03 * this.#kick - 0.35 * this.#lowered, 0.05, 0);
    this.#kick = MathUtils.damp(this.#kick, 0, 16, seconds);
  }

  #eyeOf({ kind, position, crouch }: Body): Vec3 {
    const { standing = 0, crouched = 0 } = this.client.game.kinds[kind]?.eye ?? {};
    return { ...position, z: position.z + MathUtils.lerp(standing, crouched, crouch) };
  }
}
