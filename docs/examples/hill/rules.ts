import { type BodyId, Deathmatch, type Room } from "hindsight";

// The hill is the dais in the middle of the arena.
const SUMMIT = { x: 0, y: 0, z: 1.5 };
const RADIUS = 4; // metres

/**
 * A deathmatch that is won by standing alone on the hill, for a point a second. It adds two keys to the state:
 *
 * - king: the id of the one player on the hill, or "contested"
 * - points: "id:points" for each player who has any, with spaces between
 *
 * The king, and nobody else, may send the event "taunt", which everyone gets.
 */
export default class Hill extends Deathmatch {
  king: BodyId | null = null;
  held = new Map<BodyId, number>(); // ticks as king

  override tick(room: Room) {
    const wasOver = !this.playing();
    super.tick(room);
    if (!this.playing()) return;
    if (wasOver) {
      this.held.clear();
      this.publishPoints(room);
    }

    this.crown(room);
    if (this.king === null) return;
    const ticks = (this.held.get(this.king) ?? 0) + 1;
    this.held.set(this.king, ticks);
    if (ticks % room.rate() === 0) this.publishPoints(room);
    if (this.points(room, this.king) >= room.paramNumber("points")) this.end(room, this.king);
  }

  override event(room: Room, player: BodyId, name: string, data: string) {
    if (name === "taunt" && player === this.king) room.send(room.everyone(), name, data);
  }

  // The next player to join may get the same id, and must inherit nothing.
  override leave(room: Room, player: BodyId) {
    this.held.delete(player);
    this.publishPoints(room);
    this.crown(room);
  }

  /** Makes a king of the player who is alone on the hill, if one is. */
  crown(room: Room) {
    const onHill = room.near(SUMMIT, RADIUS);
    this.king = onHill.length === 1 ? (onHill[0] ?? null) : null;
    room.setState("king", onHill.length > 1 ? "contested" : onHill.join()); // which sends nothing unless it has changed
  }

  points(room: Room, player: BodyId) {
    return Math.floor((this.held.get(player) ?? 0) / room.rate());
  }

  publishPoints(room: Room) {
    const scorers = room.players().filter((id) => this.points(room, id) > 0);
    room.setState("points", scorers.map((id) => `${id}:${this.points(room, id)}`).join(" "));
  }
}
