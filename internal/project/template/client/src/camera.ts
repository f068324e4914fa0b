// The SDK has Z up and three.js has Y up, so `axes` converts every position and rotation.
import { aimAt, threeAxes as axes, type Client, type Frame } from "@hindsight/client";
import { PerspectiveCamera, Plane, Raycaster, type Vector2, Vector3 } from "three";

/** From the player's eye to a top-down camera. */
const OVERHEAD = new Vector3(0, 14, 5);

/** Shows the game in the view that game.toml names. */
export class Camera {
  readonly lens = new PerspectiveCamera(70, 1, 0.1, 1000);
  readonly #client: Client;
  readonly #eye = new Vector3();

  constructor(client: Client) {
    this.#client = client;
  }

  update(frame: Frame): void {
    this.#eye.copy(axes.vec(frame.eye));
    if (this.#client.game.view === "top-down") {
      this.lens.position.addVectors(this.#eye, OVERHEAD);
      this.lens.lookAt(this.#eye);
    } else {
      this.lens.position.copy(axes.vec(frame.camera));
      this.lens.quaternion.copy(axes.aim(frame.look));
    }
    this.lens.aspect = innerWidth / innerHeight;
    this.lens.zoom = frame.zoom;
    this.lens.updateProjectionMatrix();
  }

  /** Returns the yaw from the player to what is under the pointer, which goes from -1 to 1 across the screen and up it. */
  yawTo(pointer: Vector2): number {
    const caster = new Raycaster();
    caster.setFromCamera(pointer, this.lens);
    const point = caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -this.#eye.y), new Vector3());
    return point ? aimAt(axes.from(this.#eye), axes.from(point)).yaw : this.#client.input.yaw;
  }
}
