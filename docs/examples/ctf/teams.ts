import { type BodyId, NoTeam, type Room, type Spawn, type Team } from "hindsight";

export function opponentOf(team: Team): Team {
  return 3 - team;
}

/** Reports whether a team is waited for after a change of level, and none of it has come in yet. */
export function isOnlyLoading(room: Room, team: Team): boolean {
  const onTeam = (player: BodyId): boolean => room.team(player) === team;
  const awaited = room.loading().filter((player) => !room.away().includes(player));
  return awaited.some(onTeam) && !room.players().some(onTeam);
}

/** A count for each of the two teams. */
export class Tally {
  /** With the draws. */
  total = 0;
  private one = 0;
  private two = 0;

  /** NoTeam is a draw. */
  add(team: Team): void {
    this.total += 1;
    if (team === 1) this.one += 1;
    if (team === 2) this.two += 1;
  }

  most(): number {
    return Math.max(this.one, this.two);
  }

  lead(): number {
    return Math.abs(this.one - this.two);
  }

  leader(): Team {
    if (this.one === this.two) return NoTeam;
    return this.one > this.two ? 1 : 2;
  }

  /** As the state has it, such as "2 1". */
  text(): string {
    return `${this.one} ${this.two}`;
  }
}

/** Moves bots, and then people who were given no team, until the teams are within one of each other. */
export function evenTeams(room: Room): void {
  const size = (team: Team): number => room.players().filter((player) => room.team(player) === team).length;
  const mayMove = (player: BodyId): boolean => room.team(player) !== NoTeam && ![1, 2].includes(room.givenTeam(player));
  for (const player of [...room.bots(), ...room.players()].filter(mayMove)) {
    const own = room.team(player);
    if (size(own) > size(opponentOf(own)) + 1) room.setTeam(player, opponentOf(own));
  }
}

/** Returns the spawns that the level gives a team, or else the third of them at one end of its longer side. */
export function spawnsOf(room: Room, team: Team): Spawn[] {
  const all = room.spawns();
  const own = room.teamSpawns(team);
  if (team === NoTeam || own.length < all.length) return own;

  const extent = (axis: "x" | "y"): number => {
    const places = all.map(({ pos }) => pos[axis]);
    return Math.max(...places) - Math.min(...places);
  };
  const along = extent("y") > extent("x") ? "y" : "x";
  const sorted = [...all].sort((a, b) => a.pos[along] - b.pos[along]);
  const share = Math.max(Math.floor(all.length / 3), 1);
  return team === 1 ? sorted.slice(0, share) : sorted.slice(-share);
}
