import { createElement, element } from "../../playground/hud/dom.js";
import { blocksText, type Piece } from "../scene/surfaces.js";

/** Lists the colour of each surface that is not solid, and what it blocks. */
export function showSurfaceKey(pieces: Piece[]): void {
  const colours = new Map<string, string>();
  for (const { surface, blocks, look } of pieces) {
    if (look) colours.set(`${surface || "unnamed"}: blocks ${blocksText(blocks)}`, look.color);
  }
  for (const [text, colour] of colours) {
    const swatch = createElement("i", "");
    swatch.style.background = colour;
    element("surface-key").append(createElement("li", "", swatch, text));
  }
  element("surfaces").hidden = colours.size === 0;
}
