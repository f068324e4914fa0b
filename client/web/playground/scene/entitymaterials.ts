import * as three from "three";
import { type Pattern, patterned, SEE_THROUGH } from "./pattern.js";

// Cracks that spread with damage, and a flash at each hit.
const SCARS = `
    vec2 jagged = 1.3 * face + 0.45 * abs(fract(2.1 * face.yx + abs(fract(3.7 * face) - 0.5)) - 0.5);
    float crack = max(stripe(jagged.x + 0.6 * jagged.y, 0.05), stripe(0.8 * jagged.y - 0.7 * jagged.x, 0.04));
    crack *= step(ripple(3.0 * face, 1.0), 1.5 * hurt.x) * step(0.001, hurt.x);
    float flash = max(0.0, 1.0 - 7.0 * (time - hurt.y));`;

// Those, on a part's own material.
const SCARRED: Pattern = {
  attributes: "attribute vec2 status;",
  varyings: "varying vec2 hurt;",
  move: "hurt = status;",
  paint: `${SCARS}
    diffuseColor = vec4(diffuseColor.rgb * (1.0 - 0.92 * crack) + 0.6 * flash, max(diffuseColor.a, 0.7 * crack));`,
};

// Those, and a frame along the edges of the shape's box.
const PANEL: Pattern = {
  attributes: "attribute vec2 status; attribute vec3 halfSize, offset;",
  varyings: "varying vec2 hurt; varying vec3 extent, fromMiddle;",
  move: "hurt = status; extent = halfSize; fromMiddle = offset;",
  paint: `
    vec3 inset = extent - abs(fromMiddle);
    float toEdge = max(min(inset.x, inset.y), min(max(inset.x, inset.y), inset.z));
    float border = min(0.06, 0.15 * length(extent));
    float frame = 1.0 - smoothstep(border, border + fwidth(toEdge), toEdge);
    ${SCARS}
    #ifdef OPAQUE
      diffuseColor.rgb *= (1.0 - 0.55 * frame) * (1.0 - 0.92 * crack) * (1.0 - 0.4 * hurt.x);
      diffuseColor.rgb *= 1.0 - 0.15 * stripe(2.0 * face.y, 0.08);
    #else
      diffuseColor.a = min(diffuseColor.a * (1.0 + 2.5 * frame) + 0.7 * crack + 0.4 * flash, 1.0);
    #endif
    diffuseColor.rgb += 0.6 * flash;
    #ifdef OPAQUE
      totalEmissiveRadiance = 0.2 * diffuseColor.rgb; // so that it stands out in shadow too
    #endif`,
};

// Each turns and bobs out of step with its neighbours.
const HOVER: Pattern = {
  move: `
    float phase = time + instanceMatrix[3].x + 0.7 * instanceMatrix[3].z;
    float turn = 1.6 * phase;
    mat2 spin = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    transformed.xz = spin * transformed.xz;
    transformed.y += 0.07 * sin(2.2 * phase);`,
  paint: "diffuseColor.rgb *= 0.6 + 0.5 * facing.z + 0.75 * facing.y + 0.15 * facing.x;",
};

/** Returns the materials that entities are drawn with. Each instance brings its own colour. */
export function entityMaterials(ceiling: three.Plane) {
  const clippingPlanes = [ceiling];
  const faint = (opacity: number): three.MeshBasicMaterial =>
    new three.MeshBasicMaterial({ ...SEE_THROUGH, side: three.FrontSide, opacity, clippingPlanes });
  return {
    opaque: patterned(new three.MeshLambertMaterial({ side: three.DoubleSide, clippingPlanes }), PANEL),
    seeThrough: patterned(faint(0.28), PANEL),
    inactive: patterned(faint(0.05), PANEL),
    pickup: patterned(new three.MeshBasicMaterial({ vertexColors: true, clippingPlanes }), HOVER),
    takenPickup: patterned(faint(0.16), HOVER),
    ring: faint(0.75),
  };
}

/** Returns a copy of one of the level's own materials, for a part that can be hit. */
export function partMaterial(source: three.Material, ceiling: three.Plane): three.Material {
  const bothSides = { side: three.DoubleSide, forceSinglePass: true, clippingPlanes: [ceiling] };
  return patterned(Object.assign(source.clone(), bothSides), SCARRED);
}

/** Gives a shape the attributes that its frame is drawn from, and returns it. */
export function withFrame(geometry: three.BufferGeometry): three.BufferGeometry {
  const position = geometry.getAttribute("position");
  const box = new three.Box3().setFromArray(position.array);
  const middle = box.getCenter(new three.Vector3()).toArray();
  const half = box.getSize(new three.Vector3()).divideScalar(2).toArray();
  const halfSize = Float32Array.from(position.array, (_, i) => half[i % 3] ?? 0);
  const offset = Float32Array.from(position.array, (value, i) => value - (middle[i % 3] ?? 0));
  geometry.setAttribute("halfSize", new three.BufferAttribute(halfSize, 3));
  return geometry.setAttribute("offset", new three.BufferAttribute(offset, 3));
}
