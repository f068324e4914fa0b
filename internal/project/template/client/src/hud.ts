// Names and events come from other players, so they are set as text, never as HTML.
import type { Client, Frame } from "@hindsight/client";

const news = document.getElementById("news") as HTMLElement;
const status = document.getElementById("status") as HTMLElement;
const crosshair = document.getElementById("crosshair") as HTMLElement;

const HIT_MARKER_MS = 200;

/** Replaces the line at the top. */
export function say(text: string): void {
  news.textContent = text;
}

/** Keeps the line at the top up to date, and marks the player's hits. */
export function showNews(client: Client): void {
  const nameOf = (id: number): string => client.players.get(id)?.name ?? "an enemy";
  document.title = client.game.name;
  say("Click to play. WASD moves, Space jumps, R reloads, and the digits change weapon.");
  client.on("game", () => {
    document.title = client.game.name;
    say("The game or the level has changed, and a new match begins.");
  });
  client.on("kill", ({ killer, victim }) => {
    say(killer === null ? `${nameOf(victim)} died` : `${nameOf(killer)} killed ${nameOf(victim)}`);
  });
  client.on("matchEnd", ({ player, team }) => {
    if (player !== null) say(`${nameOf(player)} wins`);
    else say(team > 0 ? `Team ${team} wins` : "Nobody wins");
  });
  client.on("custom", ({ name, text }) => say(`${name}: ${text}`)); // what the rules send
  client.on("close", ({ message }) => say(`${message}. Reload the page to join again.`));
  client.on("hit", ({ attacker }) => {
    if (attacker === client.id) crosshair.animate({ color: ["red", "white"], scale: [2, 1] }, HIT_MARKER_MS);
  });
}

/** Writes the line at the bottom. */
export function drawStatus(client: Client, { self, arms }: Frame): void {
  const me = client.players.get(client.id);
  const weapon = client.game.weapons[self.weapon];
  const ammo = arms.reloadLeft > 0 ? "reloading" : arms.ammo[arms.slot]?.rounds;
  const parts = [
    self.health > 0 ? `${self.health} health` : "waiting to spawn",
    self.health > 0 && weapon && (weapon.usesAmmo ? `${weapon.name}: ${ammo}` : weapon.name),
    me && `${me.kills} kills, ${me.deaths} deaths`,
    client.state("phase"),
  ];
  status.textContent = parts.filter(Boolean).join(" · ");
  crosshair.hidden = client.game.view === "top-down";
}
