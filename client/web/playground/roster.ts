import type { Client, Frame } from "@hindsight/client";

// Bodies from this id up are the server's, and on no roster.
const FIRST_SERVER_BODY = 128;

/** Whether a frame is live and the player alive. In a killcam, `self` is the killer. */
export function isPlaying({ self, killcam }: Frame): boolean {
  return !killcam && self.health > 0;
}

export function nameOf(client: Client, id: number): string {
  if (id < FIRST_SERVER_BODY) return client.players.get(id)?.name || `player ${id}`;
  return client.game.kinds[client.newest(id)?.kind ?? -1]?.name ?? "an enemy";
}

export function isSpectator(client: Client): boolean {
  return !!client.players.get(client.id)?.spectator;
}

/** Returns the team that is drawn as the player's own, or 0. For a spectator without one it is team 1, so that two teams differ. */
export function ownTeam(client: Client): number {
  return client.players.get(client.id)?.team || (isSpectator(client) ? 1 : 0);
}

export function sideOfTeam(client: Client, team: number): "ally" | "enemy" {
  return team !== 0 && team === ownTeam(client) ? "ally" : "enemy";
}

export function sideOf(client: Client, id: number): "ally" | "enemy" {
  return id === client.id ? "ally" : sideOfTeam(client, client.players.get(id)?.team ?? client.newest(id)?.team ?? 0);
}
