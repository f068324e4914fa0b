import type { Game } from "@hindsight/client";

// For the buttons that a game may name, nearest to W A S D first.
const LETTERS = [..."EFGVXZBNMU"];
const STOCK_KEYS = new Map([
  ["jump", "Space"],
  ["crouch", "C"],
  ["sprint", "Shift"],
  ["reload", "R"],
]);
const SIGHTS = "aim";
const RIGHT_CLICK = "Mouse2";

/** Which key does what in one game. A stance that the game has takes its usual key from the game's own buttons. */
export class Keys {
  /** The letters of the game's own buttons, and of the stances that some body has, by the buttons' names. */
  readonly letters = new Map<string, string>();
  /** The button that a right click presses too: the sights, or else the game's first. */
  readonly rightClick: string | undefined;
  /** The letter that swaps shoulders. */
  readonly shoulder: string;

  constructor({ buttons, kinds }: Pick<Game, "buttons" | "kinds">) {
    if (kinds.some(({ leanReach }) => leanReach > 0)) this.letters.set("lean_left", "Q").set("lean_right", "E");
    if (kinds.some(({ eye }) => eye.prone)) this.letters.set("prone", "Z");
    this.shoulder = this.letters.has("lean_left") ? "Y" : "Q";
    this.rightClick = buttons.includes(SIGHTS) ? SIGHTS : buttons[0];

    const free = LETTERS.filter((letter) => ![...this.letters.values()].includes(letter));
    const sightsLast = buttons.toSorted((a, b) => +(a === SIGHTS) - +(b === SIGHTS));
    for (const [i, name] of sightsLast.entries()) this.letters.set(name, free[i] ?? "");
  }

  /** Returns the key of any button, as it is printed. */
  label(button: string): string {
    return button === SIGHTS ? "RMB" : (this.letters.get(button) ?? STOCK_KEYS.get(button) ?? "");
  }

  /** Returns the codes that press one of `letters`' buttons. */
  codes(button: string): string[] {
    const key = `Key${this.letters.get(button)}`;
    return button === this.rightClick ? [key, RIGHT_CLICK] : [key];
  }
}
