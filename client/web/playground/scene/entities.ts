import { type Entity, type EntityChanges, type EntityKind, type Game, type Part, threeAxes } from "@hindsight/client";
import * as three from "three";
import { entityMaterials, partMaterial, withFrame } from "./entitymaterials.js";
import { geometryOf } from "./geometry.js";
import { type Instance, Instances } from "./instances.js";
import { lookOf } from "./markup.js";
import type { PaintedMesh } from "./modelfile.js";
import { palette } from "./palette.js";
import { clock } from "./pattern.js";
import { pickupLookOf, pickupModel } from "./pickupmodels.js";
import { toScene } from "./space.js";
import { withNormals } from "./texturedlevel.js";

/** Who looks at the entities. */
export interface Viewer {
  team: number;
  /** The body whose eyes the camera is in. What that carries is not drawn. */
  inside: number | null;
}

type MaterialName = keyof ReturnType<typeof entityMaterials>;

/** One of the meshes that make up an entity. Those with the same `shape` and material share a draw call. */
interface Piece {
  shape: string;
  /** One of ours, or the level's own. */
  material: MaterialName | three.Material;
  build(): three.BufferGeometry;
  colour: string;
}

interface Shown {
  entity: Entity;
  batches: Instances[];
  hitAt: number;
}

/** Metres from a pickup's position up to the middle of its model. */
export const HOVER_HEIGHT = 0.75;
// An entity without a size is drawn as a cube of this many metres.
const POINT_SIZE = 0.25;
// The share of its team's colour that a textured part takes.
const TEAM_TINT = 0.5;
const UNSCALED = new three.Vector3(1, 1, 1);

/** Returns the box that an entity is drawn in, on the scene's axes and around its position. */
export function drawnBox({ box, part }: Entity, kind: EntityKind | undefined): three.Box3 {
  if (kind?.gives && part === null) return new three.Box3().setFromArray([-0.5, 0, -0.5, 0.5, HOVER_HEIGHT + 0.4, 0.5]);
  const drawn = new three.Box3().setFromPoints([toScene(box.min), toScene(box.max)]);
  return drawn.min.equals(drawn.max) ? drawn.expandByScalar(POINT_SIZE / 2) : drawn;
}

/** Draws entities by what they block and give. There is a draw call for each shape, and work only for those that change. */
export class Entities extends three.Group {
  readonly #kinds: Map<string, EntityKind>;
  readonly #materials: ReturnType<typeof entityMaterials>;
  readonly #batches = new Map<string, Instances>();
  readonly #shown = new Map<number, Shown>();
  // By part and surface, a number that all surfaces with the same triangles share.
  readonly #shapeNumbers: number[][];
  readonly #partMaterials: three.Material[] = [];
  #texturedParts: ReadonlyMap<number, PaintedMesh[]> = new Map();
  #viewer: Viewer = { team: 0, inside: null };

  /** It leaves out the kinds that are `drawnElsewhere`. */
  constructor(
    readonly game: Pick<Game, "entityKinds" | "weapons">,
    readonly parts: readonly Part[],
    readonly ceiling: three.Plane,
    drawnElsewhere: readonly string[],
  ) {
    super();
    this.#kinds = new Map(game.entityKinds.filter(({ name }) => !drawnElsewhere.includes(name)).map((kind) => [kind.name, kind]));
    this.#materials = entityMaterials(ceiling);
    this.#shapeNumbers = numberShapes(parts);
  }

  update({ added, changed, removed }: EntityChanges, viewer: Viewer): void {
    for (const { id } of removed) {
      for (const batch of this.#shown.get(id)?.batches ?? []) batch.delete(id);
      this.#shown.delete(id);
    }
    const before = this.#viewer;
    this.#viewer = viewer;
    if (viewer.team !== before.team || viewer.inside !== before.inside) {
      const affected = [...this.#shown.values()].filter(({ entity }) => viewer.team !== before.team || entity.carrier !== null);
      for (const { entity } of affected) this.#show(entity);
    }
    for (const entity of [...added, ...changed]) this.#show(entity);
  }

  /** From now on it draws these parts with the level's own meshes. */
  useTextures(parts: ReadonlyMap<number, PaintedMesh[]>): void {
    this.#texturedParts = parts;
    for (const { entity } of [...this.#shown.values()]) this.#show(entity);
  }

  /** Flashes an entity that was hit. */
  hurt(id: number): void {
    const shown = this.#shown.get(id);
    if (!shown) return;
    shown.hitAt = clock.value;
    this.#show(shown.entity);
  }

  release(): void {
    for (const batch of this.#batches.values()) batch.release();
    for (const material of [...Object.values(this.#materials), ...this.#partMaterials]) material.dispose();
  }

  #show(entity: Entity): void {
    const kind = this.#kinds.get(entity.kind);
    if (!kind) return;
    const { batches: before = [], hitAt = -1 } = this.#shown.get(entity.id) ?? {};
    const inTheWay = entity.carrier !== null && entity.carrier === this.#viewer.inside;
    const pieces = entity.hidden || inTheWay ? [] : this.#piecesOf(entity, kind);
    const turn = new three.Quaternion().copy(threeAxes.quat(entity.facing));
    const matrix = new three.Matrix4().compose(toScene(entity.position), turn, UNSCALED);
    const damage = kind.health > 0 && entity.active ? 1 - entity.health / kind.health : 0;

    const batches = pieces.map((piece) => {
      const batch = this.#batchOf(piece);
      const instance: Instance = { matrix, colour: new three.Color(piece.colour), damage, hitAt };
      batch.set(entity.id, instance);
      return batch;
    });
    for (const batch of before.filter((batch) => !batches.includes(batch))) batch.delete(entity.id);
    this.#shown.set(entity.id, { entity, batches, hitAt });
  }

  #piecesOf(entity: Entity, kind: EntityKind): Piece[] {
    const { team, part, active } = entity;
    const teamColour = team === 0 ? undefined : palette[team === this.#viewer.team ? "ally" : "enemy"];
    const { gives } = kind;
    if (gives && part === null) {
      const ring = (): three.BufferGeometry => new three.RingGeometry(0.42, 0.52, 16).rotateX(-Math.PI / 2).translate(0, 0.03, 0);
      const model = (): three.BufferGeometry => pickupModel(gives, this.game.weapons).translate(0, HOVER_HEIGHT, 0);
      const colour = active ? (teamColour ?? palette[pickupLookOf(gives)]) : palette.steel;
      return [
        { shape: "ring", material: "ring", build: ring, colour },
        { shape: `pickup ${kind.name}`, material: active ? "pickup" : "takenPickup", build: model, colour: "white" },
      ];
    }

    const textured = active ? this.#texturedParts.get(part ?? -1) : undefined;
    if (textured) {
      const colour = new three.Color("white").lerp(new three.Color(teamColour ?? "white"), TEAM_TINT).getStyle();
      return textured.map(({ geometry, material }) => ({
        shape: geometry.uuid,
        material,
        build: () => withNormals(geometry),
        colour,
      }));
    }

    const plainColour = kind.health > 0 ? palette.crate : palette.cover;
    const panel = (shape: string, opaque: boolean, build: Piece["build"]): Piece => {
      const material = opaque ? "opaque" : "seeThrough";
      const colour = teamColour ?? (opaque ? plainColour : palette.glass);
      return { shape, material: active ? material : "inactive", build: () => withFrame(build()), colour };
    };
    if (part === null) return [panel(`box ${kind.name}`, kind.blocks.sight, () => boxGeometry(drawnBox(entity, kind)))];
    return (this.parts[part]?.surfaces ?? []).map(({ blocks, triangles }, i) => {
      const look = lookOf({ ...blocks, sight: blocks.sight && (kind.blocks.sight || !kind.blocks.bodies) });
      const opaque = look === "solid" || look === "screen" || look === "decoration";
      return panel(`part ${this.#shapeNumbers[part]?.[i]}`, opaque, () => geometryOf([triangles]));
    });
  }

  #batchOf({ shape, material, build }: Piece): Instances {
    const key = `${typeof material === "string" ? material : material.uuid} ${shape}`;
    const batch = this.#batches.get(key) ?? new Instances(build(), this.#materialOf(material));
    if (!batch.parent) {
      this.#batches.set(key, batch);
      this.add(batch);
    }
    return batch;
  }

  #materialOf(material: Piece["material"]): three.Material {
    if (typeof material === "string") return this.#materials[material];
    const own = partMaterial(material, this.ceiling);
    this.#partMaterials.push(own);
    return own;
  }
}

function boxGeometry(box: three.Box3): three.BufferGeometry {
  const size = box.getSize(new three.Vector3());
  const { x, y, z } = box.getCenter(new three.Vector3());
  return new three.BoxGeometry(size.x, size.y, size.z).translate(x, y, z);
}

/** Numbers the parts' surfaces so that copies, to the millimetre, have one number. */
function numberShapes(parts: readonly Part[]): number[][] {
  const numbers = new Map<string, number>();
  return parts.map(({ surfaces }) =>
    surfaces.map(({ triangles }) => {
      const key = triangles.map((metres) => Math.round(1000 * metres)).join();
      const number = numbers.get(key) ?? numbers.size;
      numbers.set(key, number);
      return number;
    }),
  );
}
