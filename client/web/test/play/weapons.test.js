// What a page is told of bullets that go through a body, of a beam that heals, and of a grenade.
import assert from "node:assert/strict";
import { players, playTest, seat, serveGame } from "../harness.js";

const GAME = `name = "armoury"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
net = { max_rewind = "2s" }
loadout = [{ name = "all", weapons = ["rifle", "mender", "grenade", "knife"] }]

[[weapon]]
name = "rifle"
interval = "200ms"
magazine = 1000
damage = 5
body_penetration = 5

[[weapon]]
name = "mender"
interval = "100ms"
magazine = 1000
beam = true
heal = 1

[[weapon]]
name = "grenade"
interval = "1s"
magazine = 1000
projectile = { speed = 5, gravity = 20, lifetime = "1s", bounce = 0.5, friction = 0.3, radius = 0.05 }
splash = { radius = 1, damage = 1 }

[[weapon]]
name = "knife"
interval = "500ms"
damage = 1
range = 2
melee = { arc = 90, radius = 0.15 }
`;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** Runs in the page: takes the weapon of a slot, aims at a body, and holds the trigger. */
async function fireAt([slot, id]) {
  me.client.setInput({ trigger: false, slot });
  me.aimAt(await until(() => me.frame?.arms.slot === slot && me.frame.self.grounded && me.sees(id)?.grounded && me.sees(id)));
  me.client.setInput({ trigger: true });
}

playTest("weapons that pierce, heal and bounce", async (t) => {
  const [{ room }, [shooter, target]] = await Promise.all([serveGame(t, GAME), players(t, 2)]);
  const shooterId = (await seat(shooter, room)).id;
  const targetId = (await seat(target, room)).id;

  await t.test("the game describes them", async () => {
    const [rifle, mender, grenade, knife] = await shooter.evaluate(() => me.client.game.weapons);
    assert.deepEqual([rifle.bodyPenetration, rifle.melee, mender.beam, mender.heal], [5, null, true, 1]);
    assert.deepEqual([grenade.bounces, grenade.timed, grenade.lifetime, grenade.radius], [true, true, 1, 0.05]);
    assert.deepEqual([knife.melee, knife.usesAmmo], [{ arc: Math.PI / 2, radius: 0.15 }, false]);
  });

  await t.test("a bullet goes through a body, and its tracer on to the wall", async () => {
    await shooter.evaluate(fireAt, [0, targetId]);
    const { shot, verdict } = await shooter.evaluate(async () => {
      const verdict = await until(() => me.all("verdict").find(({ result, surprise }) => result === "hit" && !surprise));
      me.client.setInput({ trigger: false });
      return { verdict, shot: me.all("shot").find(({ id }) => id === verdict.id) };
    });
    for (const { contacts } of [shot, verdict]) {
      const [body, wall] = contacts;
      assert.deepEqual([body.effect, body.target, wall.effect, wall.target], ["pierced", targetId, "stopped", null]);
      assert.ok(body.left > 0.5 && body.left < 1 && distance(body.point, body.exit) > 0.05);
    }
    assert.deepEqual(shot.ends, [shot.contacts[1].point]);
  });

  await t.test("a beam is in both players' frames, and heals", async () => {
    await shooter.evaluate(fireAt, [1, targetId]);
    for (const page of [shooter, target]) {
      const beam = await page.evaluate(() => until(() => me.frame.beams.find(({ result }) => result === "hit")));
      assert.deepEqual([beam.shooter, beam.weapon, beam.target], [shooterId, 1, targetId]);
    }
    const heal = await target.evaluate(() => until(() => me.all("heal")[0]));
    assert.deepEqual([heal.healer, heal.target, heal.weapon], [shooterId, targetId, 1]);
    assert.ok(heal.amount > 0);
  });

  await t.test("a grenade bounces, and goes off on its fuse", async () => {
    await shooter.evaluate(fireAt, [2, targetId]);
    for (const page of [shooter, target]) {
      const bounce = await page.evaluate(() => until(() => me.all("contact").find(({ normal }) => normal.z > 0.99)));
      assert.deepEqual([bounce.shooter, bounce.weapon, bounce.effect], [shooterId, 2, "bounced"]);
      assert.equal(await page.evaluate(() => until(() => me.all("landing")[0]?.result)), "miss");
    }
  });
});
