// Run these with: hindsight game test
import { Fatal, type Vec3 } from "hindsight";
import { expect, type Player, type Session, test } from "hindsight/test";

const RED_HOME = { x: -25, y: 7, z: 0 };
const BLUE_HOME = { x: 25, y: -7, z: 0 };
const FIELD = { x: -17, y: 7, z: 0 };

/** Moves a player, and lets it be there for a moment. */
function put(s: Session, player: Player, place: Vec3): void {
  s.do((room) => room.teleport(player.id, place));
  s.run(0.5);
}

test("a flag that is brought home wins the match", { params: { capture_limit: 1 } }, (s) => {
  const red = s.join("red");
  const blue = s.join("blue");
  red.walkTo(BLUE_HOME);
  s.until("red has the flag", () => blue.received("flag").length > 0);
  red.walkTo(RED_HOME);
  const end = s.until("the match is over", () => blue.events("matchEnd")[0]);

  expect(end.team).toBe(red.team);
  expect(blue.received("flag")).toEqual([`taken 2 ${red.id}`, `captured 2 ${red.id}`]);
  expect(blue.state("score")).toBe("1 0");
  s.until("red is credited", () => red.fields.captures === 1);
});

test("a carrier who is shot drops the flag, and it goes home by itself", { params: { return_delay: 3 } }, (s) => {
  const red = s.join("red");
  const blue = s.join("blue");
  put(s, blue, RED_HOME);
  put(s, blue, FIELD);
  put(s, red, RED_HOME);
  red.shoot(blue, "head");
  expect(red.shoot(blue, "head").fatal).toBe(true);

  const flag = () => red.entities("flag").find(({ team }) => team === red.team);
  s.until("the flag is dropped", () => flag()?.fields.state === "dropped");
  expect(flag()?.position).toBeNear(FIELD);
  s.run(3.5);
  expect(flag()?.position).toBeNear(RED_HOME);
});

test("a carrier who loses its connection drops the flag", (s) => {
  const red = s.join({ resumable: true });
  const blue = s.join();
  put(s, red, BLUE_HOME);
  red.disconnect();
  s.run(1);
  expect(blue.received("flag")).toEqual([`taken 2 ${red.id}`, `dropped 2 ${red.id}`]);
  expect(s.join({ resume: red }).id).toBe(red.id);
});

test("the dead respawn after four seconds", (s) => {
  const red = s.join();
  s.do((room) => room.damage(null, red.id, Fatal));
  s.run(3.9);
  expect(red.alive).toBe(false);
  s.run(0.4);
  expect(red.alive).toBe(true);
});

test("bots play on a bad link, and the rules throw nothing", (s) => {
  s.link = "mobile";
  s.addBots(4);
  s.run(15);
  expect(s.stopBots().shots).toBeGreaterThan(0);
});
