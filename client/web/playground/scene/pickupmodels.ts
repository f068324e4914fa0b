import type { Contents } from "@hindsight/client";
import * as three from "three";
import { assemble } from "./geometry.js";
import { type GunSpec, shapeOf } from "./gunshapes.js";
import { palette } from "./palette.js";

/** What a pickup looks like, after the chief thing that it gives. */
export type PickupLook = "weapon" | "overheal" | "armour" | "health" | "ammo" | "power";

export function pickupLookOf({ weapons, overheal, armour, health, ammo }: Contents): PickupLook {
  if (weapons.length > 0) return "weapon";
  if (overheal > 0) return "overheal";
  if (armour > 0) return "armour";
  if (health > 0) return "health";
  return ammo.length > 0 ? "ammo" : "power";
}

/** Returns a pickup's model, around its middle and about half a metre across. */
export function pickupModel(gives: Contents, weapons: readonly GunSpec[]): three.BufferGeometry {
  const look = pickupLookOf(gives);
  if (look !== "weapon") return assemble(SHAPES[look]().map((shape) => [shape, palette[look]]));
  const weapon = weapons[gives.weapons[0] ?? 0];
  return weapon ? shapeOf(weapon).geometry.clone().center().scale(2, 2, 1.4) : new three.BufferGeometry();
}

const cross = (size: number): three.BufferGeometry[] => [
  new three.BoxGeometry(size, size / 3, size / 3),
  new three.BoxGeometry(size / 3, size, size / 3),
];

const SHAPES: Record<Exclude<PickupLook, "weapon">, () => three.BufferGeometry[]> = {
  health: () => cross(0.5),
  overheal: () => [...cross(0.46), new three.TorusGeometry(0.38, 0.035, 5, 16)],
  armour: () => {
    const half = [new three.Vector2(0, 0.33), new three.Vector2(0.26, 0.24), new three.Vector2(0.22, -0.1)];
    const mirrored = half.slice(1).map(({ x, y }) => new three.Vector2(-x, y));
    const outline = new three.Shape([...half, new three.Vector2(0, -0.33), ...mirrored.reverse()]);
    const bevel = { bevelSize: 0.04, bevelThickness: 0.04, bevelSegments: 1 };
    return [new three.ExtrudeGeometry(outline, { depth: 0.04, ...bevel }).translate(0, 0, -0.02)];
  },
  ammo: () =>
    [-0.16, 0, 0.16].flatMap((x) => [
      new three.CylinderGeometry(0.06, 0.06, 0.28, 6).translate(x, -0.06, 0),
      new three.ConeGeometry(0.06, 0.14, 6, 1, true).translate(x, 0.15, 0),
    ]),
  power: () => [new three.OctahedronGeometry(0.26).scale(1, 1.4, 1)],
};
