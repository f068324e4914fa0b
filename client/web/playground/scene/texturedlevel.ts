import type { Surface } from "@hindsight/client";
import * as three from "three";
import type { Level } from "./level.js";
import { lookOfSurface, markupMaterial } from "./markup.js";
import { isUnpainted, meshesOf, type Paint, type PaintedMesh } from "./modelfile.js";
import { patterned } from "./pattern.js";

// A faint grid of 1 m gives scale to a plain colour.
const GRID = "diffuseColor.rgb *= 1.0 - 0.25 * max(stripe(face.x, 0.015), stripe(face.y, 0.015));";

/** The level as its author painted it, from the server's model of it. */
export class TexturedLevel extends three.Group {
  /** The meshes of each part that has a material, for whoever draws its entities. */
  readonly parts = new Map<number, PaintedMesh[]>();
  readonly #materials = new Map<string, three.Material>();
  readonly #geometries: three.BufferGeometry[] = [];

  /** `plain` is the untextured level, whose paint is used where the model has none. */
  constructor(
    model: three.Object3D,
    surfaces: readonly Surface[],
    readonly plain: Level,
  ) {
    super();
    for (const node of model.children) {
      const [sort, index] = String(node.userData.name).split("_");
      const meshes = meshesOf(node);
      const surface = sort === "surface" && surfaces[Number(index)];
      if (surface) this.add(...meshes.map((mesh) => this.#place(mesh, surface)));
      if (sort === "part" && !meshes.every(isUnpainted)) this.parts.set(Number(index), meshes);
    }
  }

  release(): void {
    for (const resource of [...this.#materials.values(), ...this.#geometries]) resource.dispose();
  }

  #place(source: PaintedMesh, surface: Surface): three.Mesh {
    const look = lookOfSurface(surface);
    const { material } = source;
    const seeThrough = material.transparent || material.alphaTest > 0;
    // A pane in a plain, opaque colour would hide what the game says can be seen.
    const hidesTooMuch = (look === "glass" || look === "shield") && !seeThrough && !material.map;
    const mesh = new three.Mesh<three.BufferGeometry, three.Material>(source.geometry);
    if (!isUnpainted(source) && !hidesTooMuch) {
      mesh.material = this.#shared(material.uuid, () => onBothSides(material));
      mesh.castShadow = !material.transparent;
    } else if (look === "solid") {
      mesh.material = this.plain.paint;
      mesh.castShadow = true;
    } else {
      mesh.material = this.#shared(look, () => markupMaterial(look));
    }
    if (!source.geometry.hasAttribute("normal")) {
      mesh.geometry = withNormals(source.geometry);
      this.#geometries.push(mesh.geometry);
    }
    mesh.receiveShadow = true;
    return mesh;
  }

  #shared(key: string, make: () => three.Material): three.Material {
    const material = this.#materials.get(key) ?? make();
    material.clippingPlanes = [this.plain.ceiling];
    this.#materials.set(key, material);
    return material;
  }
}

/** A level is solid from both sides, so it is drawn from both. */
function onBothSides(source: Paint): three.Material {
  const material = Object.assign(source.clone(), { side: three.DoubleSide, forceSinglePass: true });
  return source.map || source.transparent ? material : patterned(material, { paint: GRID });
}

/** Returns a copy of a shape, with flat normals if it had none. */
export function withNormals(source: three.BufferGeometry): three.BufferGeometry {
  if (source.hasAttribute("normal")) return source.clone();
  const flat = source.toNonIndexed();
  flat.computeVertexNormals();
  return flat;
}
