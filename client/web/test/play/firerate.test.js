// A page that draws slowly fires several shots in a frame, and hears of each.
import assert from "node:assert/strict";
import { players, playTest, seat, serveGame } from "../harness.js";

const GAME = `name = "minigun"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
weapon = [{ name = "minigun", interval = "10ms", magazine = 100000, damage = 1 }]
`;

/** Runs in the page: draws a frame every 50 ms, with the trigger held until it has fired 200 shots. */
async function spray() {
  await until(() => me.frame?.self.health > 0);
  me.paused = true;
  const fired = () => me.all("shot").filter((shot) => shot.predicted);
  let mostInAFrame = 0;
  me.client.setInput({ trigger: true });
  while (fired().length < 200) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const before = fired().length;
    me.client.frame();
    mostInAFrame = Math.max(mostInAFrame, fired().length - before);
  }
  me.client.setInput({ trigger: false });
  me.paused = false;
  await until(() => me.all("verdict").length >= fired().length);
  return { mostInAFrame, ids: fired().map((shot) => shot.id), verdicts: me.all("verdict") };
}

playTest("every shot of a slow frame is reported and judged", async (t) => {
  const [{ room }, [page]] = await Promise.all([serveGame(t, GAME), players(t, 1)]);
  await seat(page, room);
  const { mostInAFrame, ids, verdicts } = await page.evaluate(spray);
  assert.ok(mostInAFrame >= 5, `at most ${mostInAFrame} shots in a frame`);
  const everyId = Array.from(ids, (_, i) => i + 1);
  assert.deepEqual(ids, everyId);
  assert.deepEqual(new Set(verdicts.map((verdict) => verdict.id)), new Set(everyId));
  assert.equal(verdicts.filter((verdict) => verdict.result === "too_fast").length, 0);
});
