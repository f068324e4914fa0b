import * as three from "three";

/** Seconds for which the scene has been drawn, as a uniform that every animated material shares. */
export const clock = { value: 0 };

/** GLSL to add to one of three.js's own materials, which keeps its lights, fog and clipping. */
export interface Pattern {
  /** Changes `diffuseColor`. It has `time`, the mesh's own `place`, `face` for that on a plane, and `range` from the camera. */
  paint: string;
  /** Changes `transformed`, the vertex. */
  move?: string;
  /** Declares what `move` reads, and what it hands to `paint`. */
  attributes?: string;
  varyings?: string;
}

const FUNCTIONS = `
  // Covers a share of each unit, around whole numbers, and turns to its mean where pixels are too coarse for it.
  float stripe(float at, float share) {
    float pixel = fwidth(at) + 1e-6;
    float sharp = clamp((0.5 * share - abs(fract(at - 0.5) - 0.5)) / pixel + 0.5, 0.0, 1.0);
    return mix(sharp, share, smoothstep(0.15, 0.5, pixel));
  }
  float ripple(vec2 at, float time) {
    return 0.5 + 0.25 * (sin(at.x + time + 1.7 * sin(0.8 * at.y - time)) + sin(1.3 * at.y + 1.9 * sin(0.7 * at.x + time)));
  }`;

/** Gives a material a pattern, and returns it. Its meshes need normals. */
export function patterned<Material extends three.Material>(material: Material, pattern: Pattern): Material {
  const { paint, move = "", attributes = "", varyings = "" } = pattern;
  const shared = `uniform float time; varying vec3 place, facing, fromCamera; ${varyings}\n`;
  material.customProgramCacheKey = () => paint + move;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.time = clock;
    const vertex = shader.vertexShader
      .replace("#include <begin_vertex>", `$&\nplace = position;\nfacing = abs(normal);\n${move}`)
      .replace("#include <project_vertex>", "$&\nfromCamera = mvPosition.xyz;");
    const fragment = shader.fragmentShader.replace(
      "#include <color_fragment>",
      `$&
      vec2 face = facing.y > 0.65 ? place.xz : facing.x > 1.05 * facing.z ? place.zy : place.xy;
      float range = length(fromCamera);
      ${paint}`,
    );
    shader.vertexShader = `${shared}${attributes}\n${vertex}`;
    shader.fragmentShader = `${shared}${FUNCTIONS}\n${fragment}`;
  };
  return material;
}

/** What a see-through material needs. */
export const SEE_THROUGH = { transparent: true, depthWrite: false, side: three.DoubleSide, forceSinglePass: true } as const;
