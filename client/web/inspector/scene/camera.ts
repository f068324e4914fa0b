import { type Aim, threeAxes, type Vec3 } from "@hindsight/client";
import { MathUtils, PerspectiveCamera, type Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { toScene } from "../../playground/scene/space.js";

/** Vertical fields of view, in degrees. */
export const FIELD = { widest: 68, narrowest: 0.5, free: 50 };
// A key flies the camera by this share of its distance from the pivot.
const STRIDE = 0.06;
// From the middle of a sphere to where all of it is in view, in radii.
const SURVEY = new Vector3(0, 1.9, 1.5);

/** Moves a camera: freely, or from an eye with a zoom. The free one keeps its place meanwhile. */
export class Rig {
  /** Of the view from an eye. */
  field = FIELD.widest;
  /** The free camera is where `perch` put it, and has not been moved since. */
  perched = false;
  readonly #free = new PerspectiveCamera(FIELD.free);
  readonly #orbit: OrbitControls;

  /** `moved` hears when the mouse or a key has changed the view. */
  constructor(
    readonly camera: PerspectiveCamera,
    canvas: HTMLCanvasElement,
    moved: () => void,
  ) {
    this.#orbit = new OrbitControls(this.#free, canvas);
    this.#orbit.addEventListener("change", moved);
    this.#orbit.addEventListener("start", () => {
      this.perched = false;
    });
    const zoom = (event: WheelEvent): void => {
      if (this.#orbit.enabled) return;
      this.field = MathUtils.clamp(this.field * 1.15 ** Math.sign(event.deltaY), FIELD.narrowest, FIELD.widest);
      moved();
    };
    canvas.addEventListener("wheel", zoom, { passive: true });
  }

  /** What the free camera orbits, in the scene's axes. */
  get pivot(): Vector3 {
    return this.#orbit.target;
  }

  /** Puts the free camera somewhere. Points are in the scene's axes. */
  perch(from: Vector3, pivot: Vector3): void {
    this.#place(from, pivot);
    this.perched = true;
  }

  /** Has the free camera look down on all of a sphere. */
  survey({ center, radius }: Sphere): void {
    this.#place(center.clone().addScaledVector(SURVEY, Math.max(radius, 8)), center);
  }

  /** Moves the free camera and its pivot by a step along its own axes. */
  fly(right: number, up: number, back: number): void {
    if (!this.#orbit.enabled) return;
    const stride = STRIDE * Math.max(this.#orbit.getDistance(), 2);
    const step = new Vector3(right, up, back).applyQuaternion(this.#free.quaternion).multiplyScalar(stride);
    this.#place(step.clone().add(this.#free.position), step.add(this.pivot));
  }

  lookFreely(): void {
    this.#orbit.enabled = true;
    this.camera.position.copy(this.#free.position);
    this.camera.quaternion.copy(this.#free.quaternion);
    this.camera.fov = FIELD.free;
    this.camera.near = Math.max(this.#orbit.getDistance() / 100, 0.02);
  }

  lookFrom(eye: Vec3, aim: Aim): void {
    this.#orbit.enabled = false;
    this.camera.position.copy(toScene(eye));
    this.camera.quaternion.copy(threeAxes.aim(aim));
    this.camera.fov = this.field;
    this.camera.near = 0.05;
  }

  #place(from: Vector3, pivot: Vector3): void {
    this.perched = false;
    this.#free.position.copy(from);
    this.pivot.copy(pivot);
    this.#orbit.update();
  }
}
