import type { Weapon } from "@hindsight/client";
import * as three from "three";
import { assemble } from "./geometry.js";
import { palette } from "./palette.js";

const BOX = new three.BoxGeometry();
const TUBE = new three.CylinderGeometry(0.5, 0.5, 1, 12).rotateX(Math.PI / 2);
const TIP = new three.ConeGeometry(0.5, 1, 12).rotateX(-Math.PI / 2);
const BALL = new three.SphereGeometry(0.5, 12, 8);
const STEEL = palette.steel;
const SHELL = "#c9cfdf";
const LAMP = palette.rewound;

/** What a weapon's shape follows from. */
export type GunSpec = Pick<Weapon, "mode" | "pellets" | "splashRadius"> &
  Partial<Pick<Weapon, "melee" | "bounces" | "beam" | "heal">>;

/** A weapon whose muzzle or tip is at the origin, and points along -Z. */
export interface GunShape {
  name: keyof typeof MODELS;
  /** It has colours. */
  geometry: three.BufferGeometry;
  /** Where the hand is. */
  grip: three.Vector3;
}

/** A piece's colour and size, then how far its middle is above the bore and behind the muzzle. A model's last is its grip. */
type Piece = [three.BufferGeometry, colour: string, width: number, height: number, length: number, up: number, back: number];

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
  projector: [
    [TUBE, LAMP, 0.05, 0.05, 0.02, 0, 0.01],
    [TUBE, STEEL, 0.07, 0.07, 0.06, 0, 0.05],
    [TUBE, SHELL, 0.045, 0.045, 0.24, 0, 0.2],
    [TUBE, LAMP, 0.066, 0.066, 0.015, 0, 0.15],
    [TUBE, LAMP, 0.066, 0.066, 0.015, 0, 0.22],
    [BOX, SHELL, 0.07, 0.09, 0.26, -0.01, 0.44],
    [TUBE, STEEL, 0.06, 0.06, 0.14, -0.02, 0.63],
    GRIP,
  ],
  knife: [
    [TIP, SHELL, 0.008, 0.042, 0.06, 0, 0.03],
    [TUBE, SHELL, 0.008, 0.042, 0.17, 0, 0.145],
    [BOX, STEEL, 0.022, 0.075, 0.014, 0, 0.235],
    [TUBE, STEEL, 0.026, 0.034, 0.12, 0, 0.3],
  ],
  grenade: [
    [BOX, SHELL, 0.024, 0.03, 0.024, 0.055, 0],
    [BOX, SHELL, 0.012, 0.07, 0.008, 0.025, 0.046],
    [BALL, LAMP, 0.087, 0.02, 0.087, 0, 0],
    [BALL, STEEL, 0.085, 0.1, 0.085, 0, 0],
  ],
} satisfies Record<string, Piece[]>;

const shapes = new Map<string, GunShape>();

function nameOf({ splashRadius, pellets, mode, melee, bounces, beam, heal }: GunSpec): GunShape["name"] {
  if (melee) return "knife";
  if (bounces) return "grenade";
  if (beam || heal) return "projector";
  if (splashRadius > 0) return "launcher";
  if (pellets > 1) return "shotgun";
  return mode === "automatic" ? "rifle" : "pistol";
}

/** Returns the shape that suits what a weapon does. All weapons of that shape share it. */
export function shapeOf(weapon: GunSpec): GunShape {
  const name = nameOf(weapon);
  const shape = shapes.get(name) ?? build(name);
  shapes.set(name, shape);
  return shape;
}

function build(name: GunShape["name"]): GunShape {
  const grip = new three.Vector3();
  const pieces = MODELS[name].map(([shape, colour, width, height, length, up, back]): [three.BufferGeometry, string] => {
    grip.set(0, up, back);
    return [shape.clone().scale(width, height, length).translate(0, up, back), colour];
  });
  return { name, geometry: assemble(pieces), grip };
}
