import type { Volume } from "@hindsight/client";
import * as three from "three";
import { assemble, disposeAll, geometryOf } from "./geometry.js";
import { palette } from "./palette.js";
import { patterned, SEE_THROUGH } from "./pattern.js";
import { toScene } from "./space.js";

/** How a volume is drawn. A zone only tells the rules, and is not. */
export type VolumeLook = "pad" | "ladder" | "hazard" | "water" | "zone";

export function volumeLookOf({ launch, climb, damage, swim }: Volume): VolumeLook {
  if (damage > 0) return "hazard";
  if (launch) return "pad";
  if (climb > 0) return "ladder";
  return swim > 0 ? "water" : "zone";
}

const UP = new three.Vector3(0, 1, 0);
const RUNG_SPACING = 0.35;
const MAX_RUNGS = 200;
const ARROWS = 3;

const PAINTS: Record<Exclude<VolumeLook, "zone">, [colour: string, paint: string]> = {
  pad: [palette.pad, "diffuseColor.a = facing.y > 0.65 ? 0.3 : 0.15 + 0.4 * stripe(4.0 * place.y - 2.0 * time, 0.3);"],
  ladder: [palette.cover, "diffuseColor.a = 0.05;"],
  water: [
    palette.water,
    `float glint = pow(ripple(2.2 * face, time), 5.0);
    diffuseColor = vec4(diffuseColor.rgb + 0.4 * glint, 0.42 + 0.2 * glint);`,
  ],
  hazard: [
    palette.hazard,
    `float heat = pow(ripple(1.8 * face, 0.5 * time), 3.0);
    diffuseColor = vec4(diffuseColor.rgb + vec3(0.0, 0.5, 0.05) * heat, (facing.y > 0.65 ? 0.6 : 0.25) + 0.25 * heat);`,
  ],
};

interface DrawnVolume {
  volume: Volume;
  bounds: three.Box3;
  faces: three.Triangle[];
}

/** A level's pads, ladders, water and hazards. Each sort takes one or two draw calls. */
export class Volumes extends three.Group {
  readonly #drawn: DrawnVolume[];

  constructor(volumes: readonly Volume[], ceiling: three.Plane) {
    super();
    this.#drawn = volumes.filter((volume) => volumeLookOf(volume) !== "zone").map(measure);
    const having = (look: string): DrawnVolume[] => this.#drawn.filter(({ volume }) => volumeLookOf(volume) === look);
    const clippingPlanes = [ceiling];

    for (const [look, [color, paint]] of Object.entries(PAINTS)) {
      const hulls = having(look).map(({ volume }) => volume.triangles);
      const material = new three.MeshBasicMaterial({ color, clippingPlanes, ...SEE_THROUGH });
      if (hulls.length > 0) this.add(new three.Mesh(geometryOf(hulls), patterned(material, { paint })));
    }
    const ladders = having("ladder").flatMap(ladderPieces);
    if (ladders.length > 0) {
      const material = new three.MeshLambertMaterial({ vertexColors: true, emissive: "#3a2a08", clippingPlanes });
      this.add(new three.Mesh(assemble(ladders.map((piece) => [piece, palette.cover])), material));
    }
    const arrows = having("pad").flatMap(arrowPieces);
    if (arrows.length > 0) {
      const material = new three.MeshBasicMaterial({ vertexColors: true, clippingPlanes, ...SEE_THROUGH });
      const paint = "diffuseColor.a = 0.4 + 0.3 * sin(2.5 * place.y - 7.0 * time);";
      this.add(new three.Mesh(assemble(arrows.map((piece) => [piece, palette.pad])), patterned(material, { paint })));
    }
  }

  /** Returns the look of a volume that a point of the scene is in. */
  lookAround(point: three.Vector3): VolumeLook | null {
    const plane = new three.Plane();
    const holder = this.#drawn.find(
      ({ bounds, faces }) =>
        bounds.containsPoint(point) && faces.every((face) => face.getPlane(plane).distanceToPoint(point) <= 0),
    );
    return holder ? volumeLookOf(holder.volume) : null;
  }

  /** Returns the nearest volume that a ray enters. */
  pick({ ray, far }: three.Raycaster): { volume: Volume; distance: number } | null {
    const point = new three.Vector3();
    let nearest = null;
    for (const { volume, faces } of this.#drawn.filter(({ bounds }) => ray.intersectsBox(bounds))) {
      const entered = faces.some(({ a, b, c }) => ray.intersectTriangle(a, b, c, true, point));
      const distance = point.distanceTo(ray.origin);
      if (entered && distance < (nearest?.distance ?? far)) nearest = { volume, distance };
    }
    return nearest;
  }

  release(): void {
    disposeAll(this);
  }
}

function measure(volume: Volume): DrawnVolume {
  const corners = geometryOf([volume.triangles]).getAttribute("position");
  const faces = Array.from({ length: corners.count / 3 }, (_, i) =>
    new three.Triangle().setFromAttributeAndIndices(corners, 3 * i, 3 * i + 1, 3 * i + 2),
  );
  return { volume, faces, bounds: new three.Box3().setFromPoints([toScene(volume.bounds.min), toScene(volume.bounds.max)]) };
}

/** Returns rails and rungs through the middle of a volume, along its widest upright face. */
function ladderPieces({ bounds, faces }: DrawnVolume): three.BufferGeometry[] {
  const sides = faces.map((face) => face.getNormal(new three.Vector3()).cross(UP).multiplyScalar(face.getArea()));
  const across = sides.reduce((a, b) => (b.length() > a.length() ? b : a)).normalize();
  const centre = bounds.getCenter(new three.Vector3());
  const width = 2 * Math.max(...faces.map(({ a }) => Math.abs(a.clone().sub(centre).dot(across))));
  const height = bounds.max.y - bounds.min.y;
  const count = Math.min(Math.ceil(height / RUNG_SPACING), MAX_RUNGS);

  const rails = [-1, 1].map((side) => new three.BoxGeometry(0.07, height, 0.1).translate((side * width) / 2, 0, 0));
  const rungs = Array.from({ length: count }, (_, i) =>
    new three.BoxGeometry(width, 0.045, 0.045).translate(0, height * ((i + 0.5) / count - 0.5), 0),
  );
  const yaw = Math.atan2(-across.z, across.x);
  return [...rails, ...rungs].map((piece) => piece.rotateY(yaw).translate(centre.x, centre.y, centre.z));
}

/** Returns arrowheads that rise from a pad the way that it throws. */
function arrowPieces({ volume, bounds }: DrawnVolume): three.BufferGeometry[] {
  const direction = volume.launch ? toScene(volume.launch).normalize() : UP;
  const turn = new three.Quaternion().setFromUnitVectors(UP, direction);
  const foot = bounds.getCenter(new three.Vector3()).setY(bounds.min.y);
  return Array.from({ length: ARROWS }, (_, i) => {
    const { x, y, z } = foot.clone().addScaledVector(direction, 0.6 + 0.5 * i);
    return new three.ConeGeometry(0.4 - 0.07 * i, 0.3, 4, 1, true).applyQuaternion(turn).translate(x, y, z);
  });
}
