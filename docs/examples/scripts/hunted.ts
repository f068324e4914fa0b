import { aimAlong, type BodyId, Deathmatch, type Navigator, type Room, subtract } from "hindsight";

export default class Hunted extends Deathmatch {
  hunter?: { id: BodyId; legs: Navigator };

  override tick(room: Room) {
    super.tick(room);
    if (!this.hunter) {
      const id = room.add(2, room.freeSpawn(2));
      if (id === null) return;
      this.hunter = { id, legs: room.navigator(id) };
    }
    const { id, legs } = this.hunter;
    const prey = room.players().find(room.isAlive);
    if (prey === undefined || !room.isAlive(id)) return;
    if (room.now() % room.rate() === 0) legs.plan(room.position(prey));
    const aim = aimAlong(subtract(room.chest(prey), room.eye(id)));
    const buttons = room.inSight(room.eye(id), room.chest(prey)) ? ["fire"] : [];
    room.drive(id, { ...legs.steer(aim), buttons });
  }
}
