import { Deathmatch, type Kill, type Room } from "hindsight";

export default class Vampire extends Deathmatch {
  override kill(room: Room, kill: Kill) {
    if (kill.scored && kill.killer !== null) room.heal(kill.killer, 50);
    super.kill(room, kill);
  }
}
