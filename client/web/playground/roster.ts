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

export function sideOfTeam(client: Client, team: number): "ally" | "enemy" {
  return team !== 0 && team === client.players.get(client.id)?.team ? "ally" : "enemy";
}

export function sideOf(client: Client, id: number): "ally" | "enemy" {
  const teamOf = (id: number): number => client.players.get(id)?.team ?? client.newest(id)?.team ?? 0;
  const teammate = teamOf(id) !== 0 && teamOf(id) === teamOf(client.id);
  return id === client.id || teammate ? "ally" : "enemy";
}
