import type { Blocks, Surface } from "@hindsight/client";
import * as three from "three";
import { disposeAll, geometryOf } from "./geometry.js";
import { palette } from "./palette.js";
import { patterned, SEE_THROUGH } from "./pattern.js";

/** How a surface is drawn. */
export type Look = "solid" | "boards" | "panels" | "glass" | "shield" | "fence" | "clip" | "screen" | "decoration";

/** Goes by what a surface blocks. Only its name can tell a clip from a fence. */
export function lookOf({ bodies, shots, sight }: Blocks, name = ""): Look {
  if (sight) return bodies && shots ? "solid" : "screen";
  if (shots) return bodies ? "glass" : "shield";
  if (bodies) return /clip|invisible/i.test(name) ? "clip" : "fence";
  return "decoration";
}

/** Also tells the walls that bullets go through, and by their names those of wood. */
export function lookOfSurface({ blocks, name, penetration }: Surface): Look {
  const look = lookOf(blocks, name);
  if (look !== "solid" || penetration === 0) return look;
  return /wood|plank|board|timber|crate/i.test(name) ? "boards" : "panels";
}

const MATERIALS: Record<Exclude<Look, "solid">, () => three.Material> = {
  boards: () =>
    patterned(new three.MeshLambertMaterial({ color: palette.boards, emissive: "#2a1a08", side: three.DoubleSide }), {
      paint: `
        float plank = floor(face.x / 0.4 + 0.001);
        float grain = ripple(vec2(45.0 * face.x, 2.0 * face.y + 5.0 * plank), 0.0) - 0.5;
        diffuseColor.rgb *= 0.9 + 0.1 * sin(12.9 * plank) + 0.3 * grain * (1.0 - smoothstep(4.0, 16.0, range));
        diffuseColor.rgb *= 1.0 - 0.65 * stripe(face.x / 0.4, 0.04);`,
    }),
  panels: () =>
    patterned(new three.MeshLambertMaterial({ color: palette.panels, side: three.DoubleSide }), {
      paint: "diffuseColor.rgb *= (1.0 - 0.25 * stripe(7.0 * face.x, 0.4)) * (1.0 - 0.6 * stripe(face.y / 1.2, 0.02));",
    }),
  glass: () =>
    patterned(new three.MeshBasicMaterial({ color: palette.glass, ...SEE_THROUGH }), {
      paint: `
        float streak = 0.3 * (face.x + face.y) + 0.04 * range;
        diffuseColor.a = 0.11 + 0.08 * stripe(streak, 0.14) + 0.1 * stripe(streak + 0.15, 0.03);`,
    }),
  shield: () =>
    patterned(new three.MeshBasicMaterial({ color: palette.power, ...SEE_THROUGH }), {
      paint: "diffuseColor.a = 0.1 + 0.2 * stripe(4.0 * face.y - time, 0.25);",
    }),
  fence: () =>
    patterned(new three.MeshBasicMaterial({ color: palette.steel, ...SEE_THROUGH }), {
      paint: "diffuseColor.a = 0.85 * max(stripe(4.0 * (face.x + face.y), 0.1), stripe(4.0 * (face.x - face.y), 0.1));",
    }),
  clip: () =>
    patterned(new three.MeshBasicMaterial({ color: palette.cover, ...SEE_THROUGH }), {
      paint: "diffuseColor.a = (0.05 + 0.3 * stripe(2.0 * (face.x + face.y), 0.2)) * (1.0 - smoothstep(1.0, 3.5, range));",
    }),
  screen: () =>
    patterned(new three.MeshLambertMaterial({ color: palette.foliage, side: three.DoubleSide }), {
      paint: "diffuseColor.rgb *= 0.55 + 0.7 * ripple(9.0 * face, 0.0);",
    }),
  // The offset keeps trim in front of the wall that it lies on.
  decoration: () =>
    new three.MeshLambertMaterial({
      color: palette.decoration,
      side: three.DoubleSide,
      polygonOffset: true,
      polygonOffsetFactor: -1,
    }),
};

export function markupMaterial(look: Exclude<Look, "solid">): three.Material {
  return MATERIALS[look]();
}

const FRAME_COLOURS: Partial<Record<Look, string>> = { glass: palette.glass, shield: palette.power, fence: palette.edge };

// A ray is tested against every triangle, so surfaces with more than this get no label.
const MAX_PICKED_TRIANGLES = 5000;

/** Where a line crosses a face of a wall that bullets go through. */
export interface ThinFace {
  point: three.Vector3;
  /** Out of the wall. */
  normal: three.Vector3;
  opaque: boolean;
}

/** The surfaces of a level that let something through: thin walls, glass, fences, clips, foliage and decoration. */
export class Markup extends three.Group {
  readonly #pickable = new Map<three.Object3D, Surface>();
  readonly #unlessTextured = new three.Group();

  constructor(surfaces: readonly Surface[], ceiling: three.Plane) {
    super();
    this.add(this.#unlessTextured);
    let budget = MAX_PICKED_TRIANGLES;
    for (const surface of surfaces) {
      const look = lookOfSurface(surface);
      if (look === "solid") continue;
      const material = MATERIALS[look]();
      material.clippingPlanes = [ceiling];
      const mesh = new three.Mesh(geometryOf([surface.triangles]), material);
      mesh.castShadow = look === "boards" || look === "panels";
      mesh.receiveShadow = true;
      (look === "clip" ? this : this.#unlessTextured).add(mesh);

      const color = FRAME_COLOURS[look];
      if (color) {
        const frame = new three.LineBasicMaterial({ color, clippingPlanes: [ceiling] });
        this.#unlessTextured.add(new three.LineSegments(new three.EdgesGeometry(mesh.geometry, 28), frame));
      }
      const count = surface.triangles.length / 9;
      if (look !== "clip" && look !== "decoration" && count <= budget) {
        budget -= count;
        this.#pickable.set(mesh, surface);
      }
    }
  }

  /** Leaves all but the clips to a textured level. Labels stay. */
  giveWay(): void {
    this.#unlessTextured.visible = false;
  }

  /** Returns the nearest surface that a ray meets, of those that are worth a label. */
  pick(caster: three.Raycaster): { surface: Surface; distance: number } | null {
    const [hit] = caster.intersectObjects([...this.#pickable.keys()], false);
    const surface = hit && this.#pickable.get(hit.object);
    return surface ? { surface, distance: hit.distance } : null;
  }

  thinFacesBetween(from: three.Vector3, to: three.Vector3): ThinFace[] {
    const thin = [...this.#pickable].flatMap(([mesh, { penetration, blocks }]) =>
      penetration > 0 && blocks.shots ? [mesh] : [],
    );
    const caster = new three.Raycaster(from, to.clone().sub(from).normalize(), 0, from.distanceTo(to));
    return caster
      .intersectObjects(thin, false)
      .flatMap(({ point, face, object }) =>
        face ? [{ point, normal: face.normal, opaque: !!this.#pickable.get(object)?.blocks.sight }] : [],
      );
  }

  release(): void {
    disposeAll(this);
  }
}
