import type { Weapon } from "@hindsight/client";
import * as three from "three";
import { palette } from "./palette.js";

const BOX = new three.BoxGeometry();
const TUBE = new three.CylinderGeometry(0.5, 0.5, 1, 12).rotateX(Math.PI / 2);
const STEEL = new three.MeshPhongMaterial({ color: palette.steel, emissive: "#0b0e18", shininess: 40 });
const SHELL = new three.MeshPhongMaterial({ color: "#c9cfdf", emissive: "#14182a", shininess: 40 });
const LAMP = new three.MeshBasicMaterial({ color: palette.rewound });
const FLASH = new three.SpriteMaterial({ map: flashTexture(), blending: three.AdditiveBlending, depthWrite: false, fog: false });
const FLASH_SECONDS = 0.05;

/** What a gun's shape follows from. */
export type GunSpec = Pick<Weapon, "mode" | "pellets" | "splashRadius">;

/** A piece's size, then how far its middle is above the bore and behind the muzzle. */
type Piece = [three.BufferGeometry, three.Material, width: number, height: number, length: number, up: number, back: number];

const GRIP: Piece = [BOX, STEEL, 0.036, 0.12, 0.045, -0.09, 0.5];
const MODELS = {
  rifle: [
    [TUBE, STEEL, 0.034, 0.034, 0.05, 0, 0.025],
    [TUBE, STEEL, 0.02, 0.02, 0.14, 0, 0.1],
    [TUBE, SHELL, 0.058, 0.066, 0.2, -0.004, 0.24],
    [BOX, STEEL, 0.052, 0.08, 0.24, -0.01, 0.44],
    [BOX, SHELL, 0.056, 0.03, 0.15, -0.005, 0.45],
    [BOX, STEEL, 0.02, 0.012, 0.38, 0.035, 0.34],
    [BOX, STEEL, 0.006, 0.03, 0.012, 0.052, 0.165],
    [BOX, STEEL, 0.026, 0.022, 0.03, 0.05, 0.49],
    [BOX, LAMP, 0.06, 0.005, 0.12, 0.002, 0.24],
    [BOX, STEEL, 0.032, 0.14, 0.06, -0.11, 0.38],
    [BOX, SHELL, 0.04, 0.07, 0.18, -0.02, 0.65],
    GRIP,
  ],
  shotgun: [
    [TUBE, STEEL, 0.042, 0.042, 0.4, 0, 0.2],
    [TUBE, STEEL, 0.034, 0.034, 0.36, -0.04, 0.22],
    [TUBE, SHELL, 0.07, 0.06, 0.18, -0.04, 0.23],
    [BOX, SHELL, 0.056, 0.09, 0.2, -0.018, 0.48],
    [BOX, LAMP, 0.059, 0.006, 0.1, 0, 0.46],
    [BOX, STEEL, 0.044, 0.07, 0.18, -0.03, 0.66],
    GRIP,
  ],
  launcher: [
    [TUBE, STEEL, 0.135, 0.135, 0.08, 0, 0.04],
    [TUBE, SHELL, 0.11, 0.11, 0.74, 0, 0.42],
    [TUBE, LAMP, 0.114, 0.114, 0.012, 0, 0.13],
    [TUBE, STEEL, 0.122, 0.122, 0.16, 0, 0.42],
    [BOX, STEEL, 0.014, 0.04, 0.06, 0.075, 0.4],
    GRIP,
  ],
  pistol: [
    [BOX, SHELL, 0.036, 0.04, 0.22, 0, 0.11],
    [BOX, LAMP, 0.038, 0.005, 0.08, 0, 0.08],
    [BOX, STEEL, 0.032, 0.12, 0.05, -0.07, 0.19],
  ],
} satisfies Record<string, Piece[]>;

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

function modelOf({ splashRadius, pellets, mode }: GunSpec): Piece[] {
  if (splashRadius > 0) return MODELS.launcher;
  if (pellets > 1) return MODELS.shotgun;
  return mode === "automatic" ? MODELS.rifle : MODELS.pistol;
}

/** A gun whose shape follows from what its weapon does. Its muzzle is at the origin, and points along -Z. */
export class Gun extends three.Group {
  readonly #flash = new three.Sprite(FLASH);
  #weapon: GunSpec | undefined;
  #flashLeft = 0;

  update(weapon: GunSpec | undefined, seconds: number): void {
    this.#flash.visible = this.#flashLeft > 0;
    this.#flashLeft -= seconds;
    if (weapon === this.#weapon) return;
    this.#weapon = weapon;
    this.clear().add(this.#flash);
    for (const [geometry, material, width, height, length, up, back] of weapon ? modelOf(weapon) : []) {
      const mesh = new three.Mesh(geometry, material);
      mesh.scale.set(width, height, length);
      mesh.position.set(0, up, back);
      this.add(mesh);
    }
  }

  fire(): void {
    this.#flashLeft = FLASH_SECONDS;
    this.#flash.position.z = -0.04;
    this.#flash.scale.setScalar(0.26 + 0.12 * Math.random());
  }
}
