import * as three from "three";
import { palette } from "../../playground/scene/palette.js";
import { toScene } from "../../playground/scene/space.js";
import type { Entity, EntityKind, StruckEntity } from "../api.js";
import { faceMaterial, type Geometry, geometryOf, type Look, outlined, type Piece } from "./surfaces.js";

// An entity without a size is drawn as a cube this many metres wide.
const MARK_SIZE = 0.3;
// Besides those that were struck, the nearest so many within so many metres are named.
const LABELS = { most: 8, metres: 15 };

const EDGES = new three.LineBasicMaterial({ color: palette.edge });
const STRUCK_EDGES = new three.LineBasicMaterial({ color: palette.rewound, transparent: true, depthTest: false });

export interface EntityLabel {
  /** The top of the entity, in the scene's axes. */
  at: three.Vector3;
  name: string;
  struck: boolean;
}

/** One mesh of an entity's shape. `look` is set where that is not solid, as a window in a door is. */
type Section = Geometry & { look: Look | null };

/** A scene's entities, each with its kind's box or its part of the level. */
export class Entities extends three.Group {
  readonly #kinds: EntityKind[];
  readonly #boxes: Section[][];
  readonly #parts = new Map<number, Section[]>();
  readonly #materials = new Map<string, three.Material>();
  #labels: EntityLabel[] = [];

  constructor(kinds: EntityKind[], pieces: Piece[]) {
    super();
    this.#kinds = kinds;
    this.#boxes = kinds.map((kind) => [{ ...boxOf(kind), look: null }]);
    for (const { part, look, corners } of pieces.filter((piece) => piece.part > 0)) {
      const section = { ...geometryOf(corners), look };
      this.#parts.set(part, [...(this.#parts.get(part) ?? []), section]);
    }
  }

  /** The entities of one team are drawn as allies, and those of any other as enemies. */
  show(entities: Entity[], struck: StruckEntity[], alliedTeam: number): void {
    this.clear();
    this.#labels = [];
    for (const entity of entities) {
      const kind = this.#kinds[entity.kind];
      const sections = this.#parts.get(entity.part) ?? this.#boxes[entity.kind];
      if (!kind || !sections) continue;
      const hit = struck.find(({ id }) => id === entity.id);
      const group = new three.Group();
      const bounds = new three.Box3();
      for (const { faces, edges, look } of sections) {
        if (entity.active) group.add(new three.Mesh(faces, this.#materialOf(look ?? lookOf(entity, kind, alliedTeam))));
        group.add(new three.LineSegments(edges, hit ? STRUCK_EDGES : EDGES));
        if (faces.boundingBox) bounds.union(faces.boundingBox);
      }
      group.position.copy(toScene(entity.position));
      group.rotation.y = entity.yaw;
      this.add(group);

      const top = group.localToWorld(bounds.getCenter(new three.Vector3()).setY(bounds.max.y));
      if (entity.active) this.#labels.push({ at: top, name: hit?.name ?? kind.name, struck: !!hit });
    }
  }

  /** Returns the labels of the entities that were struck, and of those nearest to a point. */
  labels(from: three.Vector3): EntityLabel[] {
    const near = this.#labels
      .filter(({ at, struck }) => !struck && at.distanceTo(from) < LABELS.metres)
      .sort((a, b) => a.at.distanceTo(from) - b.at.distanceTo(from));
    return [...near.slice(0, LABELS.most), ...this.#labels.filter(({ struck }) => struck)];
  }

  #materialOf({ color, opacity }: Look): three.Material {
    const key = `${color} ${opacity}`;
    const material = this.#materials.get(key) ?? faceMaterial(color, opacity);
    this.#materials.set(key, material);
    return material;
  }
}

/** An entity is opaque only if it stops both shots and sight. */
function lookOf({ team, tangible }: Entity, { blocks }: EntityKind, alliedTeam: number): Look {
  const side = team === alliedTeam ? palette.ally : palette.enemy;
  return { color: team === 0 ? palette.cover : side, opacity: tangible && blocks.shots && blocks.sight ? 1 : 0.4 };
}

function boxOf({ box }: EntityKind): Geometry {
  const bounds = new three.Box3().setFromPoints([toScene(box.min), toScene(box.max)]);
  if (bounds.min.equals(bounds.max)) bounds.expandByScalar(MARK_SIZE / 2);
  const size = bounds.getSize(new three.Vector3());
  return outlined(new three.BoxGeometry(size.x, size.y, size.z).translate(...bounds.getCenter(new three.Vector3()).toArray()));
}
