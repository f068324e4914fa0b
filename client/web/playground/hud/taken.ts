import type { Client } from "@hindsight/client";
import { palette } from "../scene/palette.js";
import { pickupLookOf } from "../scene/pickupmodels.js";
import { describePickup, kindNamed } from "../words.js";
import { addLine, createElement, element } from "./dom.js";

const LINES = 4;
const LINE_MS = 3000;

/** Writes a line for each pickup that the player takes, for as long as a client lives. */
export function showPickupsTaken(client: Client): void {
  element("taken").replaceChildren();
  client.on("pickup", ({ body, kind: name }) => {
    const kind = kindNamed(client.game, name);
    if (body !== client.id || !kind?.gives) return;
    const line = createElement("li", "panel", describePickup(client.game, kind));
    line.style.color = palette[pickupLookOf(kind.gives)];
    addLine("taken", line, LINES, LINE_MS);
  });
}
