// "hindsight game test" runs this with real clients in virtual time, so it is quick and repeats exactly.
import type { BodyId, Room } from "hindsight";
import { expect, test } from "hindsight/test";

/** As many as a match needs. */
const PLAYERS = 2;

test("a kill heals the killer", (s) => {
  const ann = s.join("Ann");
  const everyone = [ann];
  while (everyone.length < PLAYERS) everyone.push(s.join());
  for (const player of everyone) player.send("ready", "1"); // for a mode with a lobby
  s.until("the match is on", () => ann.state("phase") === "playing" && ann.alive);
  s.until("Ann has an enemy", () => s.do((room) => enemiesOf(room, ann.id).length > 0));

  s.do((room) => {
    room.damage(null, ann.id, room.status(ann.id).health - 1);
    const hurt = room.status(ann.id).health;
    room.damage(ann.id, enemiesOf(room, ann.id)[0], 1_000_000);
    expect(room.status(ann.id).health, "Ann's health after her kill").toBeGreaterThan(hurt);
  });
  s.until("Ann's client hears of her kill", () => ann.events("kill").some(({ killer }) => killer === ann.id));
});

function enemiesOf(room: Room, player: BodyId): BodyId[] {
  const team = room.team(player); // 0 for none
  return room.alive().filter((id) => id !== player && (team === 0 || room.team(id) !== team));
}
