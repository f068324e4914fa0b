import type { Game } from "@hindsight/client";

// One for each button that a game may name, nearest to W A S D first.
const LETTERS = "EFGVXZBN";
const STOCK_KEYS = new Map([
  ["jump", "Space"],
  ["crouch", "C"],
  ["sprint", "Shift"],
  ["reload", "R"],
]);

/** Returns the key of a stock button or one of the game's own, as it is printed. */
export function keyOf(game: Game, button: string): string {
  return STOCK_KEYS.get(button) ?? LETTERS[game.buttons.indexOf(button)] ?? "";
}

/** Returns the codes that press one of the game's own buttons. The first is also on the right mouse button. */
export function codesOf(index: number): string[] {
  const key = `Key${LETTERS[index]}`;
  return index === 0 ? [key, "Mouse2"] : [key];
}
