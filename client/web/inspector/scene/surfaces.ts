import { threeAxes } from "@hindsight/client";
import * as three from "three";
import type { Blocks, Mesh } from "../api.js";

const CREASE_DEGREES = 28;
const HUE_STEP = 0.07; // of a turn

export interface Look {
  color: string;
  opacity: number;
}

/** A mesh with its triangles, which are nine numbers each in Hindsight's axes. A solid one has no look of its own. */
export type Piece = Mesh & { corners: Float32Array; look: Look | null };

export function splitMeshes(meshes: Mesh[], triangles: Float32Array): Piece[] {
  const namesByBlocks = new Map<string, string[]>();
  let end = 0;
  return meshes.map((mesh) => {
    const start = end;
    end += 9 * mesh.triangles;
    const blocked = blocksText(mesh.blocks);
    const names = [...new Set(namesByBlocks.get(blocked)).add(mesh.surface)];
    namesByBlocks.set(blocked, names);
    const look = isSolid(mesh.blocks) ? null : lookOf(blocked, names.indexOf(mesh.surface));
    return { ...mesh, corners: triangles.subarray(start, end), look };
  });
}

function isSolid({ bodies, shots, sight }: Blocks): boolean {
  return bodies && shots && sight;
}

/** Returns the words for what is blocked, such as "bodies and shots". */
export function blocksText({ bodies, shots, sight }: Blocks): string {
  return [bodies && "bodies", shots && "shots", sight && "sight"].filter(Boolean).join(" and ") || "nothing";
}

// Each is see-through, so that a bullet can be followed. What stops shots is a shade of blue.
const LOOKS: Record<string, Look> = {
  "bodies and shots": { color: "#4fdcff", opacity: 0.35 },
  "shots and sight": { color: "#2f55ff", opacity: 0.7 },
  shots: { color: "#8f9dff", opacity: 0.3 },
  "bodies and sight": { color: "#b5651d", opacity: 0.6 },
  bodies: { color: "#ff4560", opacity: 0.16 },
  sight: { color: "#a45cff", opacity: 0.5 },
};
const DECORATION = { color: "#79c94f", opacity: 0.4 };

/** Surfaces that block the same things, as a clip and a fence do, differ in hue by their rank. */
function lookOf(blocked: string, rank: number): Look {
  const { color, opacity } = LOOKS[blocked] ?? DECORATION;
  return { color: new three.Color(color).offsetHSL(HUE_STEP * rank, 0, 0).getStyle(), opacity };
}

/** The faces and the outline of a shape. */
export interface Geometry {
  faces: three.BufferGeometry;
  edges: three.BufferGeometry;
}

export function outlined(faces: three.BufferGeometry): Geometry {
  faces.computeBoundingBox();
  return { faces, edges: new three.EdgesGeometry(faces, CREASE_DEGREES) };
}

export function geometryOf(corners: Float32Array): Geometry {
  const faces = new three.BufferGeometry();
  faces.setAttribute("position", new three.BufferAttribute(threeAxes.triangles(corners.slice()), 3));
  faces.computeVertexNormals();
  return outlined(faces);
}

export function faceMaterial(color: string, opacity: number): three.MeshLambertMaterial {
  const transparent = opacity < 1;
  // The offset keeps the edges in front of their faces.
  const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  return new three.MeshLambertMaterial({
    color,
    opacity,
    transparent,
    depthWrite: !transparent,
    side: three.DoubleSide,
    ...offset,
  });
}

/** The level's glass, clips, fences and decoration. */
export class Surfaces extends three.Group {
  readonly #ceiling = new three.Plane(new three.Vector3(0, -1, 0), 0);

  constructor(pieces: Piece[]) {
    super();
    for (const { look, corners } of pieces) {
      if (!look) continue;
      const { color, opacity } = look;
      const { faces, edges } = geometryOf(corners);
      const fill = faceMaterial(color, opacity);
      fill.clippingPlanes = [this.#ceiling];
      const outline = new three.LineBasicMaterial({ color, clippingPlanes: [this.#ceiling] });
      this.add(new three.Mesh(faces, fill), new three.LineSegments(edges, outline));
    }
  }

  /** Hides everything above a height. */
  cutAbove(height: number): void {
    this.#ceiling.constant = height;
  }
}
