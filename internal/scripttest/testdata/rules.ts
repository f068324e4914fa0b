import { type BodyId, Deathmatch, type Kill, type Room } from "hindsight";

function spin(): void {
  for (;;) console.log("spin");
}

export default class Obliging extends Deathmatch {
  override event(room: Room, player: BodyId, name: string, data: string): void {
    if (name === "greet") room.send([player], "greeting", `${room.param("greeting")} ${data}`);
    if (name === "roll") console.log("the rules roll", Math.random(), Date.now());
    if (name === "throw") throw new Error("as asked");
    if (name === "spin") spin();
  }

  override kill(room: Room, kill: Kill): void {
    super.kill(room, kill);
    if (room.state("onKill") === "spin") spin();
  }
}
