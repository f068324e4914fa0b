import { type Aim, threeAxes, type Vec3 } from "@hindsight/client";
import { MathUtils, PerspectiveCamera, type Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { toScene } from "../../playground/scene/space.js";

/** Vertical fields of view, in degrees. */
export const FOV = { widest: 68, narrowest: 0.5, free: 50 };
// A key flies the camera by this share of its distance from the pivot.
const FLY_STEP = 0.06;
// From the middle of a sphere to where all of it is in view, in radii.
const FIT_OFFSET = new Vector3(0, 1.9, 1.5);

/** Moves a camera: freely, or from an eye with a zoom. The free one keeps its place meanwhile. */
export class CameraControls {
  /** Of the view from an eye. */
  fov = FOV.widest;
  /** The free camera is where `placeForShot` put it, and has not been moved since. */
  placedForShot = false;
  readonly #free = new PerspectiveCamera(FOV.free);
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
      this.placedForShot = false;
    });
    const zoom = (event: WheelEvent): void => {
      if (this.#orbit.enabled) return;
      this.fov = MathUtils.clamp(this.fov * 1.15 ** Math.sign(event.deltaY), FOV.narrowest, FOV.widest);
      moved();
    };
    canvas.addEventListener("wheel", zoom, { passive: true });
  }

  /** What the free camera orbits, in the scene's axes. */
  get pivot(): Vector3 {
    return this.#orbit.target;
  }

  /** Puts the free camera somewhere. Points are in the scene's axes. */
  placeForShot(from: Vector3, pivot: Vector3): void {
    this.#place(from, pivot);
    this.placedForShot = true;
  }

  /** Has the free camera look down on all of a sphere. */
  fitSphere({ center, radius }: Sphere): void {
    this.#place(center.clone().addScaledVector(FIT_OFFSET, Math.max(radius, 8)), center);
  }

  /** Moves the free camera and its pivot by a step along its own axes. */
  fly(right: number, up: number, back: number): void {
    if (!this.#orbit.enabled) return;
    const distance = FLY_STEP * Math.max(this.#orbit.getDistance(), 2);
    const step = new Vector3(right, up, back).applyQuaternion(this.#free.quaternion).multiplyScalar(distance);
    this.#place(step.clone().add(this.#free.position), step.add(this.pivot));
  }

  lookFreely(): void {
    this.#orbit.enabled = true;
    this.camera.position.copy(this.#free.position);
    this.camera.quaternion.copy(this.#free.quaternion);
    this.camera.fov = FOV.free;
    this.camera.near = Math.max(this.#orbit.getDistance() / 100, 0.02);
  }

  lookFrom(eye: Vec3, aim: Aim): void {
    this.#orbit.enabled = false;
    this.camera.position.copy(toScene(eye));
    this.camera.quaternion.copy(threeAxes.aim(aim));
    this.camera.fov = this.fov;
    this.camera.near = 0.05;
  }

  #place(from: Vector3, pivot: Vector3): void {
    this.placedForShot = false;
    this.#free.position.copy(from);
    this.pivot.copy(pivot);
    this.#orbit.update();
  }
}
