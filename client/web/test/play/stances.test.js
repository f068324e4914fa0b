// Sights, spread, prone and lean, as a page sets and reads them.
import assert from "node:assert/strict";
import { players, playTest, seat, serveGame } from "../harness.js";

const GAME = `name = "stances"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
body = [{ name = "soldier", prone = true, lean = true }]

[[weapon]]
name = "carbine"
interval = "100ms"
magazine = 1000
damage = 1
spread = 2
sights = { spread = 0.5, raise = "100ms", zoom = 2 }
bloom = { per_shot = 1, max = 3, recover = 4 }
`;

const degrees = (radians) => Math.round((100 * radians * 180) / Math.PI) / 100;

/** Runs in the page: sets some input, and returns the first frame in which a field has a value. */
async function hold([input, field, value]) {
  me.client.setInput({ aim: false, prone: false, leanLeft: false, leanRight: false, ...input });
  const frame = await until(() => me.frame && { ...me.frame.self, ...me.frame }[field] === value && me.frame);
  const head = me.client.hitboxes(frame.self).find(({ part }) => part === "head");
  return { ...frame, head, skeleton: me.client.skeleton(frame.self), kind: me.client.game.kinds[0] };
}

playTest("sights and stances", async (t) => {
  const [{ room }, [page]] = await Promise.all([serveGame(t, GAME), players(t, 1)]);
  await seat(page, room);
  const standing = await page.evaluate(hold, [{}, "grounded", true]);

  await t.test("a kind of fixed capsules has no skeleton", () => {
    assert.deepEqual([standing.kind.character, standing.skeleton, standing.self.animation], [null, null, null]);
  });

  await t.test("sights narrow the spread and zoom", async () => {
    const aiming = await page.evaluate(hold, [{ aim: true }, "sights", 1]);
    assert.deepEqual([degrees(standing.spread), standing.zoom, standing.self.aiming], [2, 1, false]);
    assert.deepEqual([degrees(aiming.spread), aiming.zoom, aiming.self.aiming], [0.5, 2, true]);
  });

  await t.test("a lean moves the eye and the head to its side", async () => {
    // It turns its right side to the middle of the yard, where there is room.
    const { x, y } = standing.self.position;
    const yaw = Math.atan2(-y, -x) + Math.PI / 2;
    const { self, eye, head, kind } = await page.evaluate(hold, [{ leanRight: true, yaw }, "lean", 1]);
    const toRight = (p) => (p.x - self.position.x) * Math.sin(yaw) - (p.y - self.position.y) * Math.cos(yaw);
    assert.ok(
      toRight(eye) > 0.9 * kind.leanReach && toRight(head.a) > 0.5 * kind.leanReach,
      `${toRight(eye)}, ${toRight(head.a)}`,
    );
  });

  await t.test("lying down lowers them", async () => {
    const { self, eye, head, kind } = await page.evaluate(hold, [{ prone: true }, "prone", 1]);
    assert.ok(Math.abs(eye.z - self.position.z - kind.eye.prone) < 0.001);
    assert.ok(head.a.z < standing.head.a.z - 1);
  });

  await t.test("each shot tells its spread, which firing widens", async () => {
    await page.evaluate(hold, [{}, "crouch", 0]);
    const spreads = await page.evaluate(async () => {
      me.client.setInput({ trigger: true });
      await until(() => me.frame.cone.firing > 0.05 && me.all("shot").at(-1).spread > 0.08);
      return me.all("shot").map(({ spread }) => spread);
    });
    assert.equal(degrees(spreads[0]), 2);
    assert.ok(degrees(spreads.at(-1)) <= 5);
  });
});
