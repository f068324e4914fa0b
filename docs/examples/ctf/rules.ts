// Two teams, each of which scores by bringing the other's flag to its own while that is at home.
//
// The state has "phase" and "until", "score" with the captures of this round, and "rounds" with those won.
// Everyone gets the events "flag", such as "taken 2 0" when player 0 takes team 2's, and "round" with its winner.
import { type BodyId, type Damage, type EntityId, type Kill, type Placement, type Room, Rules, type Teams } from "hindsight";
import { Flag } from "./flag";
import { PhaseTimer } from "./phase";
import { Respawns } from "./respawns";
import { evenTeams, spawnsOf, Tally } from "./teams";

const RESPAWN_DELAY = 4; // seconds

export default class CaptureTheFlag extends Rules {
  private timer = new PhaseTimer();
  private respawns = new Respawns(RESPAWN_DELAY);
  private flags: [Flag, Flag] | null = null; // of teams 1 and 2, while they are in play
  private captures = new Tally(); // in this round
  private wins = new Tally();

  override teams(): Teams {
    return { count: 2 };
  }

  /** The room shortens killcams to fit. */
  respawnsAfter(): number {
    return this.respawns.longestWait;
  }

  override join(room: Room, player: BodyId): void {
    room.setTeam(player, room.teamToJoin(player));
    if (room.players().length === 1) this.startMatch(room);
    else room.spawn(player);
  }

  override spawn(room: Room, player: BodyId): Placement {
    const team = room.team(player);
    return room.freeSpawn(team, spawnsOf(room, team));
  }

  /** Between rounds only the level does any. */
  override damage(_room: Room, { attacker, amount }: Damage): number {
    return this.timer.phase === "playing" || attacker === null ? amount : 0;
  }

  override kill(room: Room, { victim }: Kill): void {
    this.respawns.wait(room, victim);
  }

  override drop(room: Room, entity: EntityId, carrier: BodyId): void {
    this.flags?.find((flag) => flag.id === entity)?.dropped(room, carrier);
  }

  override tick(room: Room): void {
    if (!this.flags || room.players().length === 0) return;
    if (this.timer.phase === "playing") this.play(room, this.flags);
    else if (this.timer.due(room)) this.endPause(room);
    this.respawns.spawnDue(room);
  }

  private endPause(room: Room): void {
    if (this.timer.phase === "between") {
      room.nextRound();
      this.startRound(room);
    } else {
      room.nextMatch();
      evenTeams(room);
      this.startMatch(room);
    }
  }

  private startMatch(room: Room): void {
    this.wins = new Tally();
    room.setState("rounds", this.wins.text());
    for (const player of room.players()) room.setPlayerField(player, "captures", 0);
    this.startRound(room);
  }

  private startRound(room: Room): void {
    for (const flag of this.flags ?? []) flag.concealCarrier(room);
    this.flags = null; // so that those who lose their bodies drop nothing
    for (const player of room.players()) room.remove(player); // so that last round's places push nobody away from a spawn
    room.restoreEntities();
    this.flags = [new Flag(room, 1), new Flag(room, 2)];
    this.captures = new Tally();
    room.setState("score", this.captures.text());
    this.timer.enter(room, "playing", room.paramNumber("time_limit") || null);
    for (const player of room.players()) room.spawn(player);
  }

  private play(room: Room, flags: [Flag, Flag]): void {
    // Both carriers are read first, so that neither team can take and capture in one tick.
    const [one, two] = flags;
    const carriesOne = one.carrier;
    const carriesTwo = two.carrier;
    if (one.tick(room, carriesTwo) && carriesTwo !== null) this.capture(room, two, carriesTwo);
    if (two.tick(room, carriesOne) && carriesOne !== null) this.capture(room, one, carriesOne);

    const limit = room.paramNumber("capture_limit");
    if (this.timer.due(room) || (limit > 0 && this.captures.most() >= limit)) this.endRound(room, flags);
  }

  private capture(room: Room, flag: Flag, player: BodyId): void {
    this.captures.add(room.team(player));
    room.setState("score", this.captures.text());
    room.setPlayerField(player, "captures", Number(room.playerField(player, "captures")) + 1);
    flag.sendHome(room, "captured", player);
  }

  /** Ends a round, and with it the match if no round that is left could change its winner. */
  private endRound(room: Room, flags: Flag[]): void {
    for (const flag of flags) {
      if (flag.state !== "home") flag.sendHome(room, "returned", null);
    }
    const winner = this.captures.leader();
    this.wins.add(winner);
    room.setState("rounds", this.wins.text());
    room.send(room.everyone(), "round", String(winner));

    const roundsLeft = 2 * room.paramNumber("rounds_to_win") - 1 - this.wins.total;
    if (roundsLeft > 0 && this.wins.lead() <= roundsLeft) {
      this.timer.enter(room, "between", room.paramNumber("round_delay"));
      return;
    }
    this.timer.enter(room, "over", room.paramNumber("intermission"));
    room.endMatch(this.wins.leader(), null);
  }
}
