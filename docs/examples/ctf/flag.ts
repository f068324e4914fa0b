import { add, type BodyId, distance, type EntityId, Everyone, type Room, type Team, type Tick, type Vec3 } from "hindsight";
import { isOnlyLoading, opponentOf } from "./teams";

const ON_THE_BACK = { x: -0.3, y: 0, z: 0 };
const DOWN = { x: 0, y: 0, z: -1 };
const FATAL_VOLUME = 1e9; // the damage of one that kills at once

type State = "home" | "carried" | "dropped";
type Change = "taken" | "dropped" | "returned" | "captured";

/** One team's flag, for one round. */
export class Flag {
  readonly id: EntityId;
  state: State = "home";
  carrier: BodyId | null = null;

  private readonly team: Team;
  private readonly home: Vec3;
  private readonly yaw: number;
  private droppedAt: Tick = 0;

  constructor(room: Room, team: Team) {
    const entity = room.entities("flag").find((flag) => flag.team === team);
    if (!entity) throw new Error(`the level has no flag for team ${team}`);
    this.id = entity.id;
    this.team = team;
    this.home = entity.pos;
    this.yaw = entity.yaw;
    room.setField(this.id, "state", this.state);
  }

  /**
   * Changes the flag at most once, since who touches it is known only for where it was.
   * `scorer` carries the other flag. The result is whether that player has brought it here.
   */
  tick(room: Room, scorer: BodyId | null): boolean {
    if (this.carrier !== null) {
      this.checkCarrier(room, this.carrier);
      return false;
    }
    const pos = room.entity(this.id)?.pos ?? this.home;
    if (this.state === "dropped" && (this.overdue(room) || outOfPlay(room, pos))) {
      this.sendHome(room, "returned", null);
      return false;
    }
    const player = this.nearestToAct(room, pos, scorer);
    if (player === null) return false;
    const own = room.team(player) === this.team;
    if (own && this.state === "home") return true;
    if (own) this.sendHome(room, "returned", player);
    else if (!isOnlyLoading(room, this.team)) this.take(room, player);
    return false;
  }

  /** Is for when the room has detached the flag from its carrier. */
  dropped(room: Room, by: BodyId | null): void {
    if (this.state !== "carried") return;
    this.droppedAt = room.now();
    this.change(room, "dropped", "dropped", by);
  }

  sendHome(room: Room, what: Change, by: BodyId | null): void {
    room.place(this.id, this.home);
    room.turn(this.id, this.yaw);
    this.change(room, "home", what, by);
  }

  concealCarrier(room: Room): void {
    if (this.carrier !== null) room.reveal(this.carrier, Everyone, false);
  }

  private take(room: Room, player: BodyId): void {
    room.attachAt(this.id, player, ON_THE_BACK);
    this.change(room, "carried", "taken", player);
  }

  /** A carrier drops the flag when its connection is lost, or it has changed sides. */
  private checkCarrier(room: Room, carrier: BodyId): void {
    const attachedTo = room.entity(this.id)?.carrier ?? null;
    if (attachedTo !== null && !room.away().includes(carrier) && room.team(carrier) !== this.team) return;
    room.detach(this.id);
    this.dropped(room, attachedTo);
  }

  private overdue(room: Room): boolean {
    const delay = room.paramNumber("return_delay");
    return delay > 0 && room.now() >= this.droppedAt + room.ticks(delay);
  }

  /** Returns the nearest player who touches the flag and can take it, return it or score at it. */
  private nearestToAct(room: Room, pos: Vec3, scorer: BodyId | null): BodyId | null {
    const acts = (player: BodyId): boolean => {
      const team = room.team(player);
      return team === opponentOf(this.team) || (team === this.team && (this.state === "dropped" || player === scorer));
    };
    const able = room
      .players()
      .filter((player) => room.touching(player, this.id) && acts(player) && !room.away().includes(player));
    return able.sort((a, b) => distance(room.position(a), pos) - distance(room.position(b), pos))[0] ?? null;
  }

  /** Gives the flag a state, and announces what happened to it and who did that. Everyone can see a carrier, through walls too. */
  private change(room: Room, state: State, what: Change, by: BodyId | null): void {
    this.concealCarrier(room);
    this.state = state;
    this.carrier = state === "carried" ? by : null;
    if (this.carrier !== null) room.reveal(this.carrier, Everyone, true);
    room.setField(this.id, "state", state);
    room.send(room.everyone(), "flag", by === null ? `${what} ${this.team}` : `${what} ${this.team} ${by}`);
  }
}

/** Reports whether a flag at a position is over nothing, or where fetching it would kill. */
function outOfPlay(room: Room, pos: Vec3): boolean {
  const level = room.level();
  if (!level.cast(add(pos, { x: 0, y: 0, z: 0.5 }), DOWN, Infinity)) return true;
  return level.volumesAt(pos, 0.5, 2).some((volume) => volume.damage >= FATAL_VOLUME);
}
