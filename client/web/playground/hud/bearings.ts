import { type Client, type Events, type Frame, threeAxes } from "@hindsight/client";
import { type Camera, Vector3 } from "three";
import { createElement, element } from "./dom.js";

const MARK_SECONDS = 1.5;
const MAX_MARKS = 16;

interface Mark {
  /** Marks of one source share it, so that a burst leaves one. */
  key: string;
  element: HTMLElement;
  /** Returns its direction in the world. */
  yaw: (frame: Frame) => number;
  secondsLeft: number;
}

/** Marks around the middle of the screen, toward each sound and the side that a hit came from. Up is ahead. */
export class Bearings {
  #marks: Mark[] = [];

  constructor(client: Client) {
    element("bearings").replaceChildren();
    client.on("sound", (sound) => this.#hear(sound));
    client.on("hit", ({ victim, from }) => {
      if (victim === client.id && from !== null) this.#add("hit", `hit ${from}`, () => from);
    });
  }

  update(frame: Frame, camera: Camera, seconds: number): void {
    // Unlike its front, the camera's right side is level also when it looks straight down.
    const right = threeAxes.from(new Vector3(1, 0, 0).applyQuaternion(camera.quaternion));
    const ahead = Math.atan2(right.y, right.x) + Math.PI / 2;
    for (const mark of this.#marks) {
      mark.element.style.rotate = `${ahead - mark.yaw(frame)}rad`;
      mark.element.style.opacity = String(Math.min(1, (2 * mark.secondsLeft) / MARK_SECONDS));
      mark.secondsLeft -= seconds;
    }
    this.#remove(({ secondsLeft }) => secondsLeft <= 0);
  }

  #hear({ what, position: { x, y } }: Events["sound"]): void {
    this.#add(what, `${what} ${x} ${y}`, ({ eye }) => Math.atan2(y - eye.y, x - eye.x));
  }

  #add(className: string, key: string, yaw: Mark["yaw"]): void {
    const oldest = this.#marks.at(-MAX_MARKS);
    this.#remove((mark) => mark.key === key || mark === oldest);
    const mark = { key, element: createElement("li", className), yaw, secondsLeft: MARK_SECONDS };
    this.#marks.push(mark);
    element("bearings").append(mark.element);
  }

  #remove(goes: (mark: Mark) => boolean): void {
    for (const mark of this.#marks.filter(goes)) mark.element.remove();
    this.#marks = this.#marks.filter((mark) => !goes(mark));
  }
}
