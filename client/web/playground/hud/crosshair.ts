import type { Client, Preview } from "@hindsight/client";
import type { PerspectiveCamera, Vector2Like } from "three";
import { nameOf, sideOf } from "../roster.js";
import { toScene } from "../scene/space.js";
import { plain } from "../words.js";
import { element, flash, place, setText } from "./dom.js";

// A smaller ring would only blot out the target.
const MIN_RING_PIXELS = 2;

/** The crosshair, with its spread, what it is on, whether the muzzle is blocked, and hit markers. */
export class Crosshair {
  constructor(readonly client: Client) {
    client.on("hit", ({ attacker, victim, health }) => {
      if (victim === client.id) {
        flash(element("hurt"), 450);
      } else if (attacker === client.id) {
        markHit("body", health);
      }
    });
    client.on("heal", ({ healer, target, health }) => {
      if (target === client.id) flash(element("healed"), 450);
      else if (healer === client.id) markHit("heal", health);
    });
    client.on("entityHit", ({ attacker, health }) => {
      if (attacker === client.id) markHit("entity", health);
    });
  }

  /** `at` runs from -1 to 1 across the screen and up it. */
  update(preview: Preview | null, at: Vector2Like, camera: PerspectiveCamera): void {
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
      setText("target", target === null ? "" : this.#describe(target));
    }
  }

  /** Draws a ring that the next shot's bullets will fall in, and moves the arms out to it. `radius` is as `at` is up the screen. */
  showSpread(radius: number): void {
    const pixels = `${((radius * innerHeight) / 2).toFixed(1)}px`;
    const { style } = element("crosshair");
    if (style.getPropertyValue("--spread") !== pixels) style.setProperty("--spread", pixels);
    element("spread").hidden = (radius * innerHeight) / 2 < MIN_RING_PIXELS;
  }

  #describe(id: number): string {
    const { states = [], slowed, stunned } = this.client.newest(id) ?? {};
    return [nameOf(this.client, id), ...states.map(plain), slowed && "speed changed", stunned && "stunned"]
      .filter(Boolean)
      .join(" · ");
  }
}

function markHit(what: "body" | "entity" | "heal", healthLeft: number): void {
  element("marker").className = healthLeft === 0 ? `${what} fatal` : what;
  flash(element("marker"), healthLeft === 0 ? 700 : 350);
}
