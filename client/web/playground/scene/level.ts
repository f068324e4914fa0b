import { type Box, type Hitbox, threeAxes } from "@hindsight/client";
import * as three from "three";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

const CREASE_DEGREES = 28;
const UNCUT = 1e6;

const CUBE = new three.BoxGeometry();
const CUBE_EDGES = new three.EdgesGeometry(CUBE);
const COVER = new three.MeshLambertMaterial({ color: palette.cover });
const OCCUPIED_COVER = new three.MeshLambertMaterial({
  color: palette.cover,
  transparent: true,
  opacity: 0.35,
  depthWrite: false,
});

// Floors, raised floors and walls each have a colour, and a grid of 1 m and 4 m gives them scale.
const PAINT = `
  bool isFloor = facing.y > 0.65;
  vec2 flatPlace = isFloor ? place.xz : facing.x > 1.05 * facing.z ? place.zy : place.xy;
  float height = place.y - ground;
  vec3 paint = isFloor ? mix(floorColour, deckColour, smoothstep(0.1, 1.5, height)) : wallColour;
  float tint = isFloor ? 0.04 : 0.3;
  paint = mix(paint, allyColour, tint * within(allyTerritory));
  paint = mix(paint, enemyColour, tint * within(enemyTerritory));
  if (!isFloor) paint *= mix(0.7, 1.0, smoothstep(0.0, 2.2, abs(height)));
  paint *= 1.0 + 0.07 * mod(floor(flatPlace.x / 4.0 + 0.001) + floor(flatPlace.y / 4.0 + 0.001), 2.0);
  float lines = 0.16 * grid(flatPlace) + 0.26 * grid(flatPlace / 4.0);
  diffuseColor.rgb = paint * (1.0 + (isFloor ? 2.0 : -1.1) * lines) * (gl_FrontFacing ? 1.0 : 0.15);`;

const FUNCTIONS = `
  float within(vec4 territory) {
    return clamp(0.25 * (territory.w - distance(place.xz, territory.xz)), 0.0, 1.0);
  }
  float grid(vec2 at) {
    vec2 pixel = fwidth(at) + 1e-6;
    vec2 line = (1.0 - min(abs(fract(at - 0.5) - 0.5) / pixel, 1.0)) * (1.0 - smoothstep(0.05, 0.3, pixel));
    return max(line.x, line.y);
  }`;

/** An untextured level, made readable, and its moving cover. */
export class Level extends three.Group {
  readonly bounds: three.Sphere;
  /** What `cutAbove` moves, for other materials to be cut by. */
  readonly ceiling = new three.Plane(new three.Vector3(0, -1, 0), UNCUT);
  /** Paints floors and walls by where they are in the scene. */
  readonly paint: three.Material;
  readonly #mesh: three.Mesh;
  readonly #edgeMaterial = new three.LineBasicMaterial({ color: palette.edge, transparent: true, opacity: 0.5 });
  readonly #territories = { ally: { value: new three.Vector4() }, enemy: { value: new three.Vector4() } };
  readonly #coverMeshes: three.Mesh[] = [];
  readonly #owned: { dispose(): void }[];

  /** Takes nine numbers a triangle, in Hindsight's axes, and keeps the array. */
  constructor(triangles: Float32Array) {
    super();
    const geometry = new three.BufferGeometry();
    geometry.setAttribute("position", new three.BufferAttribute(threeAxes.triangles(triangles), 3));
    geometry.computeVertexNormals();
    geometry.computeBoundingSphere();
    this.bounds = geometry.boundingSphere ?? new three.Sphere();

    const surface = paintedSurface(groundHeight(triangles), this.#territories);
    const edges = new three.EdgesGeometry(geometry, CREASE_DEGREES);
    surface.clippingPlanes = [this.ceiling];
    this.#edgeMaterial.clippingPlanes = [this.ceiling];
    const mesh = new three.Mesh(geometry, surface);
    mesh.castShadow = true;
    mesh.receiveShadow = true;
    this.add(mesh.add(new three.LineSegments(edges, this.#edgeMaterial)));
    this.paint = surface;
    this.#mesh = mesh;
    this.#owned = [geometry, edges, surface, this.#edgeMaterial];
  }

  /** Leaves all but the cover to a textured level. */
  giveWay(): void {
    this.#mesh.visible = false;
  }

  /** Hides everything above a height, so that a camera can look down through roofs. */
  cutAbove(height: number): void {
    this.ceiling.constant = height;
  }

  /** Tints the walls within a radius of a point of the scene, so that a player can tell whose ground it is. */
  setTerritory(side: "ally" | "enemy", { x, y, z }: three.Vector3, radius: number): void {
    this.#territories[side].value.set(x, y, z, radius);
  }

  /** A cover that holds one of the hitboxes has shut on a body. It does not shield that body, so it is drawn see-through. */
  setCovers(boxes: readonly Box[], hitboxes: readonly Hitbox[]): void {
    boxes.forEach(({ min, max }, i) => {
      const cover =
        this.#coverMeshes[i] ?? new three.Mesh(CUBE, COVER).add(new three.LineSegments(CUBE_EDGES, this.#edgeMaterial));
      this.#coverMeshes[i] = cover;
      const box = new three.Box3().setFromPoints([toScene(min), toScene(max)]);
      cover.material = hitboxes.some(({ a }) => box.containsPoint(toScene(a))) ? OCCUPIED_COVER : COVER;
      box.getCenter(cover.position);
      box.getSize(cover.scale);
      cover.receiveShadow = true;
      if (!cover.parent) this.add(cover);
    });
  }

  release(): void {
    for (const resource of this.#owned) resource.dispose();
  }
}

function paintedSurface(ground: number, territories: Record<"ally" | "enemy", three.IUniform>): three.MeshLambertMaterial {
  // The offset keeps the edges in front of their faces.
  const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  const material = new three.MeshLambertMaterial({ side: three.DoubleSide, ...offset });
  material.onBeforeCompile = (shader) => {
    shader.uniforms.ground = { value: ground };
    shader.uniforms.allyTerritory = territories.ally;
    shader.uniforms.enemyTerritory = territories.enemy;
    for (const name of ["floor", "deck", "wall", "ally", "enemy"] as const) {
      shader.uniforms[`${name}Colour`] = { value: new three.Color(palette[name]) };
    }
    const vertex = shader.vertexShader.replace("#include <begin_vertex>", "$&\nplace = position;\nfacing = abs(normal);");
    shader.vertexShader = `varying vec3 place, facing;\n${vertex}`;
    shader.fragmentShader = `varying vec3 place, facing;
      uniform float ground;
      uniform vec3 floorColour, deckColour, wallColour, allyColour, enemyColour;
      uniform vec4 allyTerritory, enemyTerritory;
      ${FUNCTIONS}
      ${shader.fragmentShader.replace("#include <color_fragment>", PAINT)}`;
  };
  return material;
}

/** Returns the lowest height that has a tenth of the level's floor at or below it. */
function groundHeight(positions: Float32Array): number {
  const triangle = new three.Triangle();
  const normal = new three.Vector3();
  const floors: { height: number; area: number }[] = [];
  for (let i = 0; i < positions.length; i += 9) {
    for (const [corner, point] of [triangle.a, triangle.b, triangle.c].entries()) point.fromArray(positions, i + 3 * corner);
    if (triangle.getNormal(normal).y > 0.99) floors.push({ height: triangle.a.y, area: triangle.getArea() });
  }
  let left = floors.reduce((sum, { area }) => sum + area, 0) / 10;
  for (const { height, area } of floors.sort((a, b) => a.height - b.height)) {
    left -= area;
    if (left <= 0) return height;
  }
  return 0;
}
