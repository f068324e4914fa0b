import * as three from "three";
import { assemble } from "./geometry.js";
import { type GunShape, type GunSpec, shapeOf } from "./gunshapes.js";
import { palette } from "./palette.js";

export type { GunSpec };

const METAL = new three.MeshPhongMaterial({ vertexColors: true, emissive: "#101320", shininess: 40 });
// A gloved fist around the origin, and a sleeve that runs back and down.
const ARM = assemble([
  [new three.CapsuleGeometry(0.036, 0.035, 3, 8).rotateX(Math.PI / 2).translate(0.008, -0.015, 0.01), palette.edge],
  [new three.CylinderGeometry(0.034, 0.055, 0.5, 8).translate(0, -0.27, 0).rotateX(-1.1).rotateY(0.2), palette.steel],
]);
const FLASH = new three.SpriteMaterial({ map: flashTexture(), blending: three.AdditiveBlending, depthWrite: false, fog: false });
const FLASH_SECONDS = 0.05;
const SWING_SECONDS = 0.28;
// The radians and metres that a swing goes to each side, and the metres that it reaches ahead.
const SWING = { turn: 1.1, aside: 0.3, ahead: 0.25 };
// After a throw the hand is empty for this many seconds.
const THROW_SECONDS = 0.45;

/** Paints a muzzle flash: a glow with rays. */
function flashTexture(): three.Texture {
  const size = 64;
  const pixels = new Uint8Array(4 * size * size);
  for (let i = 0; i < size * size; i++) {
    const at = new three.Vector2(i % size, Math.floor(i / size)).multiplyScalar(2 / (size - 1)).subScalar(1);
    const heat = Math.max(0, 1 - at.length() / (0.6 + 0.4 * Math.abs(Math.cos(2.5 * at.angle())) ** 6));
    pixels.set([255, 120 + 135 * heat, 30 + 200 * heat ** 2, 255 * Math.min(1, 2 * heat ** 2)], 4 * i);
  }
  const texture = new three.DataTexture(pixels, size, size);
  texture.magFilter = three.LinearFilter;
  texture.colorSpace = three.SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}

/** A weapon whose shape follows from what it does. Its muzzle is at the origin, and points along -Z. */
export class Gun extends three.Group {
  shape: GunShape | undefined;
  readonly #mesh = new three.Mesh(undefined, METAL);
  readonly #flash = new three.Sprite(FLASH);
  readonly #arm = new three.Mesh(ARM, METAL);
  #sinceFired = Infinity;

  /** `withArm` is for first person, where no body holds a knife or a grenade. */
  constructor(readonly withArm = false) {
    super();
    this.#mesh.add(this.#arm);
    this.add(this.#mesh, this.#flash);
  }

  /** Whether it is swung or thrown, and so has no muzzle. */
  get isHandheld(): boolean {
    return this.shape?.name === "knife" || this.shape?.name === "grenade";
  }

  update(weapon: GunSpec | undefined, seconds: number): void {
    const shape = weapon && shapeOf(weapon);
    if (shape !== this.shape) this.#sinceFired = Infinity;
    this.shape = shape;
    const since = this.#sinceFired;
    this.#sinceFired += seconds;
    this.#flash.visible = since < FLASH_SECONDS && !this.isHandheld && !weapon?.beam;
    this.#mesh.visible = !!shape && !(shape.name === "grenade" && since < THROW_SECONDS);
    if (!shape) return;
    this.#mesh.geometry = shape.geometry;
    this.#arm.visible = this.withArm && this.isHandheld;
    this.#arm.position.copy(shape.grip);
    this.#swing(shape.name === "knife" ? since / SWING_SECONDS : 1, shape.grip);
  }

  fire(): void {
    this.#sinceFired = 0;
    this.#flash.position.z = -0.04;
    this.#flash.scale.setScalar(0.26 + 0.12 * Math.random());
  }

  /** Moves it so that its grip is where its muzzle was. */
  holdByGrip(): void {
    if (this.shape) this.position.sub(this.shape.grip.clone().multiply(this.scale).applyQuaternion(this.quaternion));
  }

  /** The blade starts on the right, since the shot is already judged, cuts across, and comes back. It rests from 1 on. */
  #swing(progress: number, grip: three.Vector3): void {
    const out = 1 - three.MathUtils.smoothstep(progress, 0.55, 1);
    const across = out * (2 * three.MathUtils.smoothstep(progress, 0, 0.5) - 0.7);
    const { rotation, position } = this.#mesh;
    rotation.set(0, SWING.turn * across, -1.3 * out, "YXZ");
    position.copy(grip).sub(grip.clone().applyEuler(rotation));
    position.x -= SWING.aside * across;
    position.z -= SWING.ahead * out;
  }
}
