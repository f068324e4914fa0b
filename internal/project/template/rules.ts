// The game's rules, which run on the server. Save this file while that runs, and it applies at once.
import { Deathmatch, type Kill, type Room } from "hindsight";

/** The health that a kill gives back. */
const KILL_REWARD = 25;

/** The mode that game.toml names, in which a kill heals the killer. hindsight.d.ts has the other methods to override. */
export default class Game extends Deathmatch {
  override kill(room: Room, kill: Kill): void {
    super.kill(room, kill); // the mode's own part, such as the respawn
    if (kill.scored && kill.killer !== null) {
      room.heal(kill.killer, KILL_REWARD);
    }
  }
}
