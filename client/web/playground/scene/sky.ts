import { BackSide, Color, Mesh, ShaderMaterial, SphereGeometry, Vector3 } from "three";
import { palette } from "./palette.js";

/** Toward the sun. It is square to no axis, so the sides of a box all differ. */
export const SUN = new Vector3(0.62, 0.56, 0.42).normalize();

/** Returns an evening sky, which stays around any camera and behind everything. */
export function makeSky(): Mesh {
  const material = new ShaderMaterial({
    side: BackSide,
    depthWrite: false,
    uniforms: {
      zenith: { value: new Color(palette.zenith) },
      haze: { value: new Color(palette.haze) },
      glow: { value: new Color(palette.glow) },
      sun: { value: SUN },
    },
    vertexShader: `
      varying vec3 way;
      void main() {
        way = position;
        gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
      }`,
    fragmentShader: `
      uniform vec3 zenith, haze, glow, sun;
      varying vec3 way;
      void main() {
        vec3 ray = normalize(way);
        float height = max(ray.y, 0.0), sunward = dot(ray, sun) * 0.5 + 0.5;
        vec3 colour = mix(zenith, haze, exp(-4.5 * height));
        colour = mix(colour, glow, exp(-6.0 * abs(ray.y)) * (0.55 + 0.45 * sunward));
        colour += glow * (0.25 * pow(sunward, 60.0) + 2.0 * smoothstep(0.9997, 0.9998, sunward));
        colour = mix(colour, 0.2 * zenith, smoothstep(0.0, 0.4, -ray.y));
        gl_FragColor = vec4(colour, 1.0);
        #include <colorspace_fragment>
      }`,
  });
  const sky = new Mesh(new SphereGeometry(1, 16, 8), material);
  sky.frustumCulled = false;
  sky.renderOrder = 1; // after the level, so that only the pixels left over are shaded
  return sky;
}
