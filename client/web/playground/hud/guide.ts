import type { Client, Level } from "@hindsight/client";
import { hasFlags } from "../ctf/flags.js";
import { Keys } from "../keys.js";
import { lookOfSurface } from "../scene/markup.js";
import { palette } from "../scene/palette.js";
import { volumeLookOf } from "../scene/volumes.js";
import { plain } from "../words.js";
import { createElement, element, setText } from "./dom.js";

const SHOWN_MS = 25_000;
const CTF_GOAL =
  "Take the enemy's orange flag, and bring it to your own blue one while that is at home. " +
  "A carrier who dies drops the flag. Touch your own to return it.";

type Tip = [colour: string, name: string, text: string];

const LEVEL_TIPS: Record<string, Tip> = {
  pad: [palette.pad, "Jump pads", "throw you along their arrows"],
  ladder: [palette.cover, "Ladders", "are climbed by walking into them"],
  water: [palette.water, "Water", "lets you swim: Space is up, C down"],
  hazard: [palette.hazard, "Hazards", "hurt while you touch them"],
  glass: [palette.glass, "Glass", "stops you and your shots"],
  shield: [palette.power, "Shields", "stop shots, but not you"],
  boards: [palette.boards, "Wooden walls", "let bullets through, for less damage"],
  panels: [palette.panels, "Thin walls", "let bullets through, for less damage"],
  fence: [palette.haze, "Fences", "stop you, but not your shots"],
};

/** Explains the goal and what the game has, for the first seconds and on request, and lists the game's own keys. */
export class Guide {
  readonly #empty: boolean;
  readonly #timer = setTimeout(() => element("guide").toggleAttribute("hidden", true), SHOWN_MS);

  constructor(client: Client, level: Level) {
    const { game } = client;
    const goal = hasFlags(game) ? CTF_GOAL : "";
    const keys = new Keys(game);
    const tips = [...keyTips(keys), ...gameTips(client), ...levelTips(level)];
    this.#empty = goal === "" && tips.length === 0;
    setText("goal", goal);
    element("tips").replaceChildren(...tips.map(tipRow));
    element("guide").hidden = this.#empty;
    element("guide-key").hidden = this.#empty;

    const rows = [...keys.letters.keys()].map((name) =>
      createElement("li", "own-key", createElement("kbd", "", keys.label(name)), ` ${plain(name)}`),
    );
    setText("shoulder-key", keys.shoulder);
    element("hitboxes-key").hidden = !game.kinds.some(({ character }) => character);
    for (const old of document.querySelectorAll(".own-key")) old.remove();
    element("shoulder").before(...rows);
    client.on("close", () => clearTimeout(this.#timer));
  }

  toggle(): void {
    clearTimeout(this.#timer);
    element("guide").hidden = this.#empty || !element("guide").hidden;
  }
}

function tipRow([colour, name, text]: Tip): HTMLElement {
  const title = createElement("b", "", name);
  title.style.color = colour;
  return createElement("li", "", title, ` ${text}`);
}

function levelTips({ volumes, surfaces }: Level): Tip[] {
  const looks = new Set<string>([...volumes.map(volumeLookOf), ...surfaces.map(lookOfSurface)]);
  return Object.entries(LEVEL_TIPS).flatMap(([look, tip]) => (looks.has(look) ? [tip] : []));
}

function keyTips({ letters, rightClick }: Keys): Tip[] {
  const colour = palette.rewound;
  const tips: Tip[] = [];
  if (rightClick)
    tips.push([
      colour,
      `${letters.get(rightClick)} or right click`,
      rightClick === "aim" ? "raises your sights" : plain(rightClick),
    ]);
  if (letters.has("lean_left"))
    tips.push([colour, `${letters.get("lean_left")} and ${letters.get("lean_right")}`, "lean round corners"]);
  if (letters.has("prone")) tips.push([colour, `${letters.get("prone")}`, "lies down, and gets up again"]);
  return tips;
}

function gameTips({ game }: Client): Tip[] {
  const kinds = game.entityKinds;
  const tips: Tip[] = [];
  if (kinds.some(({ gives }) => gives)) tips.push([palette.health, "Pickups", "are yours if you can use them"]);
  if (kinds.some(({ health }) => health > 0)) tips.push([palette.crate, "Breakables", "crack as you shoot them"]);
  // Nothing tells a client that a kind is a door, but few others are both solid and sensitive from afar.
  if (kinds.some(({ blocks, reach }) => blocks.bodies && reach > 1))
    tips.push([palette.cover, "Doors", "mostly open as you near"]);
  if (game.weapons.some(({ splashPush }) => splashPush > 0))
    tips.push([palette.blast, "Blasts", "push: fire at your feet to leap"]);
  return tips;
}
