import { threeAxes } from "@hindsight/client";
import * as three from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** Returns lists of triangles, each of nine numbers, as one new list. */
export function concatenate(lists: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const list of lists) {
    all.set(list, offset);
    offset += list.length;
  }
  return all;
}

/** Makes a geometry with flat normals from lists of triangles in Hindsight's axes. */
export function geometryOf(lists: readonly Float32Array[]): three.BufferGeometry {
  const geometry = new three.BufferGeometry();
  geometry.setAttribute("position", new three.BufferAttribute(threeAxes.triangles(concatenate(lists)), 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** Makes one geometry of several of three.js's stock shapes, each with a colour. */
export function assemble(pieces: readonly [three.BufferGeometry, three.ColorRepresentation][]): three.BufferGeometry {
  const coloured = pieces.map(([shape, colour]) => {
    const piece = shape.index ? shape.toNonIndexed() : shape.clone();
    const rgb = new three.Color(colour).toArray();
    const colours = Float32Array.from(piece.getAttribute("position").array, (_, i) => rgb[i % 3] ?? 0);
    return piece.setAttribute("color", new three.BufferAttribute(colours, 3));
  });
  return mergeGeometries(coloured);
}

/** Frees what the GPU holds for every mesh and line below an object, which must share none of it. */
export function disposeAll(root: three.Object3D): void {
  root.traverse((object) => {
    if (!(object instanceof three.Mesh || object instanceof three.Line)) return;
    object.geometry.dispose();
    object.material.dispose();
  });
}
