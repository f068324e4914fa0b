import { createElement, element } from "../../playground/hud/dom.js";
import type { Mesh } from "../api.js";
import { blocksText, isSolid, lookOf } from "../scene/surfaces.js";

/** Lists the colour of each surface that is not solid, and what it blocks. */
export function showSurfaceKey(meshes: Mesh[]): void {
  const entries = new Map<string, { color: string; names: string[] }>();
  for (const { blocks, surfaces } of meshes.filter((mesh) => !isSolid(mesh.blocks))) {
    const names = entries.get(blocksText(blocks))?.names ?? [];
    entries.set(blocksText(blocks), { color: lookOf(blocks).color, names: [...new Set([...names, ...surfaces])] });
  }
  for (const [blocked, { color, names }] of entries) {
    const swatch = createElement("i", "");
    swatch.style.background = color;
    element("surface-key").append(createElement("li", "", swatch, `${names.join(", ") || "unnamed"}: blocks ${blocked}`));
  }
  element("surfaces").hidden = entries.size === 0;
}
