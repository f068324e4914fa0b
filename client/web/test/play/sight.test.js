// What a page gets of an enemy behind a wall, of its own death, and of a player whom it follows.
import assert from "node:assert/strict";
import { players, playTest, seat } from "../harness.js";
import { ambush, serveWall } from "../wall.js";

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

playTest("an enemy behind a wall", async (t) => {
  const { room } = await serveWall(t);
  const [victim, killer, watcher] = await players(t, 3);
  const { id: victimId } = await seat(victim, room, { name: "Bob", killcam: true });
  const { id: killerId } = await seat(killer, room, { name: "Ada" });

  await t.test("is withheld, and its shot is a sound", async () => {
    await victim.evaluate((id) => until(() => me.frame && !me.sees(id) && me.client.withheld().includes(id)), killerId);
    await killer.evaluate(() => me.client.setInput({ pitch: -1.5, trigger: true }));
    const sound = await victim.evaluate(() => until(() => me.all("sound").find(({ what }) => what === "shot")));
    const position = await killer.evaluate(() => {
      me.client.setInput({ trigger: false });
      return me.frame.self.position;
    });
    assert.equal(sound.weapon, 0);
    assert.ok(distance(sound.position, position) < 20);
    assert.deepEqual(await victim.evaluate((id) => [me.client.withheld(), me.client.newest(id)], killerId), [[killerId], null]);
  });

  await t.test("is seen by a spectator who follows it, in place of the other", async () => {
    await seat(watcher, room, { spectator: true });
    for (const [followed, other, step] of [
      [killerId, victimId, "follow"],
      [victimId, killerId, "followNext"],
    ]) {
      const { eye, body } = await watcher.evaluate(
        async ([followed, other, step]) => {
          await until(() => me.frame && me.frame.following !== null);
          me.client[step](followed);
          await until(() => me.frame.following === followed && me.sees(followed) && !me.sees(other));
          return { eye: me.frame.eye, body: me.sees(followed) };
        },
        [followed, other, step],
      );
      assert.ok(distance({ ...eye, z: body.position.z }, body.position) < 0.01);
    }
    await assert.rejects(
      watcher.evaluate(() => me.client.follow("Ada")),
      /Ada is not a player's id/,
    );
  });

  await t.test("is the `self` of the killcam's frames, once it has come round and killed", async () => {
    await victim.evaluate(() => {
      window.replayed = [];
      me.act = (frame) => frame.killcam && replayed.push({ ...frame, preview: me.client.preview() });
    });
    await killer.evaluate(ambush, victimId);
    const { frames, live, hit } = await victim.evaluate(async () => {
      await until(() => replayed.length > 0 && !me.frame.killcam);
      return { frames: replayed, live: me.frame, hit: me.all("hit")[0] };
    });
    for (const { self, following, killcam, arms, preview } of frames) {
      assert.deepEqual([self.id, following, killcam.killer, killcam.victim], [killerId, killerId, killerId, victimId]);
      assert.deepEqual(arms.weapons, [0]);
      assert.equal(preview, null);
    }
    const { killcam, eye, look, others } = frames.at(-1);
    assert.equal(frames[0].killcam.progress, 0);
    assert.ok(killcam.progress > 0);
    assert.match(killcam.sentence, /^Ada saw you \d+ ms in the past/);
    assert.deepEqual([live.self.id, live.self.health, live.following], [victimId, 0, null]);

    // A page that froze may have missed the last frames.
    if (killcam.fatal) {
      const { position } = others.find(({ id }) => id === victimId);
      assert.ok(Math.cos(look.yaw - Math.atan2(position.y - eye.y, position.x - eye.x)) > 0.99, "the killer looks at its victim");
    }
    assert.ok(Math.cos(hit.from) > 0.7, `the hit came from ${hit.from}, and not from the end of the wall`);
  });
});
