import type { Client } from "@hindsight/client";
import { nameOf, sideOf } from "../roster.js";
import { describeValue, plain } from "../words.js";
import { addLine, createElement, element } from "./dom.js";

const FEED_LINES = 5;
const FEED_MS = 6000;

/** Keeps the scoreboard and the kill feed up to date for as long as a client lives. */
export function showScores(client: Client): void {
  const rows = element("score-rows");
  const specs = client.game.playerFields.filter(({ seenBy }) => seenBy !== "nobody");
  const headings = ["Player", "Team", ...specs.map(({ name }) => plain(name)), "Kills", "Deaths"];
  const named = (tag: string, id: number): HTMLElement => createElement(tag, `name ${sideOf(client, id)}`, nameOf(client, id));
  rows.replaceChildren();
  element("feed").replaceChildren();
  element("score-headings").replaceChildren(...headings.map((heading) => createElement("th", "", heading)));

  client.on("roster", ({ players }) => {
    const ranked = players.toSorted((a, b) => +a.spectator - +b.spectator || a.team - b.team || b.kills - a.kills);
    rows.replaceChildren(
      ...ranked.map(({ id, team, spectator, bot, kills, deaths, fields }) => {
        const values = specs.map((spec) => describeValue(client, spec, fields[spec.name]));
        const cells = [spectator ? "watching" : team || "", ...values, kills, deaths].map((value) =>
          createElement("td", "", String(value)),
        );
        const name = named("td", id);
        name.classList.toggle("bot", bot);
        return createElement("tr", id === client.id ? "own" : "", name, ...cells);
      }),
    );
  });

  client.on("kill", ({ killer, victim, weapon }) => {
    const parts =
      killer === null || killer === victim ? [named("b", victim), "died"] : [named("b", killer), "killed", named("b", victim)];
    const weaponName = client.game.weapons[weapon ?? -1]?.name;
    if (weaponName) parts.push(createElement("span", "weapon", weaponName));
    const line = createElement("li", killer === client.id || victim === client.id ? "panel own" : "panel", ...parts);
    addLine("feed", line, FEED_LINES, FEED_MS);
  });
}
