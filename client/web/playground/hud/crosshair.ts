import type { Client, Preview } from "@hindsight/client";
import type { Camera, Vector2Like } from "three";
import { nameOf, sideOf } from "../roster.js";
import { toScene } from "../scene/space.js";
import { element, flash, setText } from "./dom.js";

/** The crosshair, with what it is on, whether the muzzle is blocked, and hit markers. */
export class Crosshair {
  constructor(readonly client: Client) {
    client.on("hit", ({ attacker, victim, health }) => {
      if (victim === client.id) {
        flash(element("hurt"), 450);
      } else if (attacker === client.id) {
        element("marker").classList.toggle("fatal", health === 0);
        flash(element("marker"), health === 0 ? 700 : 350);
      }
    });
  }

  /** `at` runs from -1 to 1 across the screen and up it. */
  update(preview: Preview | null, at: Vector2Like, camera: Camera): void {
    const crosshair = element("crosshair");
    const obstacle = element("obstacle");
    const target = preview?.target ?? null;
    place(crosshair, at);
    obstacle.hidden = !preview?.blocked;
    if (preview?.blocked) {
      place(obstacle, toScene(preview.end).project(camera));
      crosshair.className = "blocked";
      setText("target", "muzzle blocked");
    } else {
      crosshair.className = target === null ? "" : sideOf(this.client, target);
      setText("target", target === null ? "" : nameOf(this.client, target));
    }
  }
}

function place(target: HTMLElement, { x, y }: Vector2Like): void {
  target.style.translate = `${50 + 50 * x}vw ${50 - 50 * y}vh`;
}
