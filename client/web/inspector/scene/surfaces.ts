import { threeAxes } from "@hindsight/client";
import * as three from "three";
import type { Blocks, Mesh } from "../api.js";

const CREASE_DEGREES = 28;

/** A mesh with its triangles: nine numbers each, in Hindsight's axes. */
export type Piece = Mesh & { corners: Float32Array };

export function splitMeshes(meshes: Mesh[], triangles: Float32Array): Piece[] {
  let end = 0;
  return meshes.map((mesh) => {
    const start = end;
    end += 9 * mesh.triangles;
    return { ...mesh, corners: triangles.subarray(start, end) };
  });
}

export function isSolid({ bodies, shots, sight }: Blocks): boolean {
  return bodies && shots && sight;
}

/** Returns the words for what is blocked, such as "bodies and shots". */
export function blocksText({ bodies, shots, sight }: Blocks): string {
  return [bodies && "bodies", shots && "shots", sight && "sight"].filter(Boolean).join(" and ") || "nothing";
}

// Each is see-through, so that a bullet can be followed. What stops shots is a shade of blue.
const LOOKS: Record<string, { color: string; opacity: number }> = {
  "bodies and shots": { color: "#4fdcff", opacity: 0.35 },
  "shots and sight": { color: "#2f55ff", opacity: 0.7 },
  shots: { color: "#8f9dff", opacity: 0.3 },
  "bodies and sight": { color: "#b5651d", opacity: 0.6 },
  bodies: { color: "#ff4560", opacity: 0.16 },
  sight: { color: "#a45cff", opacity: 0.5 },
};
const DECORATION = { color: "#79c94f", opacity: 0.4 };

/** Returns how a surface that is not solid is drawn. */
export function lookOf(blocks: Blocks): { color: string; opacity: number } {
  return LOOKS[blocksText(blocks)] ?? DECORATION;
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

/** The level's glass, clips, fences and decoration, with a colour for each set of things that is blocked. */
export class Surfaces extends three.Group {
  readonly #ceiling = new three.Plane(new three.Vector3(0, -1, 0), 0);

  constructor(pieces: Piece[]) {
    super();
    for (const { blocks, corners } of pieces) {
      const { color, opacity } = lookOf(blocks);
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
