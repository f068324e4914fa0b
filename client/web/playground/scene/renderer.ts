import { DirectionalLight, Fog, HemisphereLight, PerspectiveCamera, Scene, type Sphere, Vector2, WebGLRenderer } from "three";
import { palette } from "./palette.js";
import { Resolution } from "./resolution.js";
import { makeSky, SUN } from "./sky.js";

const SHADOW_SIZE = 2048;

/** A canvas with a camera, a sky and lights. One serves a page for its whole life. */
export class Renderer {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(70, 1, 0.05, 2000);
  readonly #gl: WebGLRenderer;
  readonly #resolution = new Resolution();
  readonly #sun = new DirectionalLight(palette.sun, 3);
  readonly #fog = new Fog(palette.haze, 10, 200);

  /** It throws where the browser has no WebGL 2. */
  constructor(readonly canvas: HTMLCanvasElement) {
    this.#gl = new WebGLRenderer({ canvas, antialias: true });
    this.#gl.localClippingEnabled = true;
    this.#gl.shadowMap.enabled = true;
    this.#gl.shadowMap.autoUpdate = false;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(SHADOW_SIZE);
    // The fill casts no shadow, and so gives shape to a level that the sun cannot enter.
    const fill = new DirectionalLight("#9db8ff", 0.7);
    fill.position.set(-0.8, 0.3, -0.25);
    this.scene.fog = this.#fog;
    this.scene.add(makeSky(), new HemisphereLight("#c2cdff", "#8a7d8c", 1.5), fill, this.#sun, this.#sun.target, this.camera);
  }

  /** Fits the fog and the sun to a level. Its shadows are drawn once, by the next `draw`. */
  fit({ center, radius }: Sphere): void {
    const { shadow, position, target } = this.#sun;
    position.copy(center).addScaledVector(SUN, radius);
    target.position.copy(center);
    Object.assign(shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far: 2 * radius });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = (3 * radius) / SHADOW_SIZE;
    this.#fog.far = Math.min(Math.max(5 * radius, 150), this.camera.far);
    this.redrawShadows();
  }

  /** For after the level has changed. */
  redrawShadows(): void {
    this.#gl.shadowMap.needsUpdate = true;
  }

  /** Unless it is given a pixel ratio, it picks one by how fast frames come. */
  draw(ratio = this.#resolution.next(performance.now())): void {
    const size = new Vector2(this.canvas.clientWidth || 1, this.canvas.clientHeight || 1);
    if (!size.equals(this.#gl.getSize(new Vector2())) || ratio !== this.#gl.getPixelRatio()) {
      this.#gl.setDrawingBufferSize(size.x, size.y, ratio);
    }
    this.camera.aspect = size.x / size.y;
    this.camera.updateProjectionMatrix();
    this.#gl.render(this.scene, this.camera);
  }
}
