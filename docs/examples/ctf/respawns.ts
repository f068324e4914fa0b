import type { BodyId, Room, Seconds, Tick } from "hindsight";

/** Spawns each dead player again: after a delay or, if it is then still watching its killcam, when that ends. */
export class Respawns {
  /** After this a player respawns even if its killcam has not ended, so that a quick game stays quick. */
  readonly longestWait: Seconds;

  private readonly delay: Seconds;
  private readonly diedAt = new Map<BodyId, Tick>();

  constructor(delay: Seconds) {
    this.delay = delay;
    this.longestWait = 2 * delay;
  }

  /** Starts the wait of a player who has just died. */
  wait(room: Room, player: BodyId): void {
    this.diedAt.set(player, room.now());
  }

  spawnDue(room: Room): void {
    for (const player of room.players()) {
      if (!room.isAlive(player) && this.due(room, player)) room.spawn(player);
    }
  }

  private due(room: Room, player: BodyId): boolean {
    const waited = room.now() - (this.diedAt.get(player) ?? -Infinity);
    return waited >= room.ticks(room.watchesKillcam(player) ? this.longestWait : this.delay);
  }
}
