import type { Client, Frame, Hitbox } from "@hindsight/client";
import type { Camera } from "three";
import type { Admin, WithheldBody } from "../admin.js";
import { nameOf } from "../roster.js";
import type { Outlines } from "../scene/outlines.js";
import { element, messageOf, setText } from "./dom.js";
import { showWaypoints, type Waypoint } from "./waypoints.js";

const POLL_MS = 100;
const RETRY_MS = 2000;
const MAX_NAMES = 12;
// Metres from a body's feet up to its name.
const NAME_HEIGHT = 2;

interface Place {
  hitboxes: Hitbox[];
  label: Waypoint;
}

/**
 * Shows on request what the server is withholding. The client knows which bodies those are, and not where:
 * their places come from an admin route, so only a page that has the token can draw them.
 */
export class Withheld {
  #shown = false;
  #polling = false;
  #places = new Map<number, Place>();
  #problem = "";

  constructor(
    readonly client: Client,
    readonly admin: Admin,
    readonly outlines: Outlines,
  ) {
    element("withheld").hidden = true;
  }

  toggle(): void {
    this.#shown = !this.#shown;
    element("withheld").hidden = !this.#shown;
  }

  update(frame: Frame, camera: Camera): void {
    if (!this.#shown) {
      this.#draw([], camera);
      return;
    }
    const ids = this.client.withheld();
    const names = ids.slice(0, MAX_NAMES).map((id) => nameOf(this.client, id));
    if (ids.length > MAX_NAMES) names.push(`${ids.length - MAX_NAMES} more`);
    setText("withheld-count", String(ids.length));
    setText("withheld-names", names.join(", ") || "You are sent every body.");

    // The places are those of now, which a killcam and a delayed match do not show.
    const live = !frame.killcam && frame.delay === 0;
    const outlined = live ? ids.map((id) => this.#places.get(id)).filter((place) => place !== undefined) : [];
    this.#draw(outlined, camera);
    const note = this.admin.unlocked
      ? `${outlined.length} outlined, through the admin token.`
      : "This page is not told where they are. With the admin token it outlines them.";
    setText("withheld-note", this.#problem || note);
    if (this.admin.unlocked && !this.#polling) void this.#poll();
  }

  #draw(places: readonly Place[], camera: Camera): void {
    const labels = places.slice(0, MAX_NAMES).map(({ label }) => label);
    this.outlines.show(places.map(({ hitboxes }) => hitboxes));
    showWaypoints("withheld-places", labels, camera);
  }

  /** Asks for the places, one request at a time, for as long as they are wanted. */
  async #poll(): Promise<void> {
    const { client, admin } = this;
    let player: string | undefined;
    this.#polling = true;
    while (this.#shown && admin.unlocked && !client.closed) {
      try {
        player ??= await admin.playerOf(client.id);
        const bodies = player === undefined ? [] : await admin.withheldFrom(player);
        this.#places = new Map(bodies.filter(({ alive }) => alive).map((body) => [body.body, this.#placeOf(body)]));
        this.#problem = "";
      } catch (error) {
        this.#places.clear();
        this.#problem = messageOf(error);
      }
      await new Promise((resolve) => setTimeout(resolve, this.#problem ? RETRY_MS : POLL_MS));
    }
    this.#places.clear();
    this.#problem = "";
    this.#polling = false;
  }

  #placeOf({ body, kind, position: [x, y, z], yaw, crouch, prone }: WithheldBody): Place {
    const facing = { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
    return {
      hitboxes: this.client.hitboxes({ kind, position: { x, y, z }, facing, aim: { yaw, pitch: 0 }, crouch, prone }),
      label: { at: { x, y, z: z + NAME_HEIGHT }, text: nameOf(this.client, body), className: "quiet" },
    };
  }
}
