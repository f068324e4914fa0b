import * as three from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** What the meshes of a loaded model are drawn with. */
export type Paint = three.MeshLambertMaterial | three.MeshBasicMaterial;
export type PaintedMesh = three.Mesh<three.BufferGeometry, Paint>;

// Glass that refracts would cost a second picture of the scene, so it is drawn as this opaque.
const GLASS_OPACITY = 0.3;
// An address has the hash of its file, so a rejoin can use what was loaded before. Whoever draws one only reads it.
const loaded = new Map<string, Promise<GLTF>>();
const unpainted = new WeakSet<three.Material>();

/** Loads a GLB, and gives its meshes materials that are cheap to draw and need no environment map. */
export function loadModel(address: string): Promise<GLTF> {
  const loading = loaded.get(address) ?? new GLTFLoader().loadAsync(address).then(simplifyMaterials);
  loaded.set(address, loading);
  loading.catch(() => loaded.delete(address));
  return loading;
}

/** Forgets every model but these, and frees what the GPU holds of it. */
export function keepOnlyModels(addresses: readonly string[]): void {
  for (const [address, loading] of loaded) {
    if (addresses.includes(address)) continue;
    loaded.delete(address);
    loading.then(release, () => {});
  }
}

function release({ scene }: GLTF): void {
  for (const { geometry, material } of meshesOf(scene)) {
    const textures = Object.values(material).filter((value) => value instanceof three.Texture);
    for (const resource of [geometry, material, ...textures]) resource.dispose();
  }
}

/** Returns the meshes at and below an object of a loaded model. */
export function meshesOf(root: three.Object3D): PaintedMesh[] {
  return root.getObjectsByProperty("isMesh", true) as PaintedMesh[];
}

/** Whether the file gave a mesh no material. */
export function isUnpainted({ material }: PaintedMesh): boolean {
  return unpainted.has(material);
}

function simplifyMaterials(file: GLTF): GLTF {
  const paints = new Map<three.Material, Paint>();
  for (const mesh of meshesOf(file.scene)) {
    const source: three.Material = mesh.material;
    const paint = paints.get(source) ?? (source instanceof three.MeshStandardMaterial ? lambertOf(source) : mesh.material);
    if (file.parser.associations.get(source)?.materials === undefined && !source.vertexColors) unpainted.add(paint);
    paints.set(source, paint);
    mesh.material = paint;
  }
  return file;
}

function lambertOf(source: three.MeshStandardMaterial): three.MeshLambertMaterial {
  const { name, color, map, emissive, emissiveMap, emissiveIntensity, normalMap, normalScale, aoMap, aoMapIntensity } = source;
  const { side, vertexColors, flatShading, transparent, opacity, alphaTest, depthWrite } = source;
  const paint = new three.MeshLambertMaterial({ name, color, map, emissive, emissiveMap, emissiveIntensity });
  paint.setValues({ normalMap, normalScale, aoMap, aoMapIntensity });
  paint.setValues({ side, vertexColors, flatShading, transparent, opacity, alphaTest, depthWrite });
  if (source instanceof three.MeshPhysicalMaterial && source.transmission > 0) {
    paint.setValues({
      transparent: true,
      depthWrite: false,
      opacity: opacity * three.MathUtils.lerp(1, GLASS_OPACITY, source.transmission),
    });
  }
  if (map) map.anisotropy = 4;
  return paint;
}
