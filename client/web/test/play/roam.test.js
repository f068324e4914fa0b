// The core as WebAssembly predicts exactly what the native server then does.
import assert from "node:assert/strict";
import { LONG, PLAYER_TRANSPORTS, players, playTest, seat, serve } from "../harness.js";

/** Runs in the page: runs, turns, jumps and crouches through the arena for some seconds. */
async function roam(seconds) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const figures = { metres: 0, calmFrames: 0, frames: 0, unexplained: 0 };
  let last = await until(() => me.frame);
  let corrections = 0;
  let turn = 0;
  me.client.on("spawn", () => {
    last = null;
  });
  me.act = (frame) => {
    const { x, y } = frame.self.position;
    if (last) figures.metres += Math.hypot(x - last.self.position.x, y - last.self.position.y);
    figures.frames += 1;
    if (figures.frames % 20 === 1) {
      turn = (random() - 0.5) / 10;
      const buttons = { jump: random() < 0.3, crouch: random() < 0.15, sprint: random() < 0.5 };
      me.client.setInput({ forward: random() < 0.85 ? 1 : -1, right: 2 * random() - 1, ...buttons });
    }
    me.client.setInput({ yaw: me.client.input.yaw + turn, pitch: Math.sin(figures.frames / 30) });

    // A snapshot tells of a missed input when it corrects for it, so one that stands alone is a wrong prediction.
    const { correction, missed } = me.client.stats();
    const explained = !me.calm || missed > figures.missed;
    if (!explained) figures.unexplained += correction.count - corrections;
    figures.calmFrames += !explained;
    last = frame;
    corrections = correction.count;
    figures.missed = missed;
  };
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  await until(() => figures.calmFrames >= 30 * seconds); // or a client that always missed inputs would have every correction excused
  return { ...figures, corrections };
}

const seconds = LONG ? 60 : 15;

playTest(`${seconds} s of movement on a clean link need no correction`, async (t) => {
  const [[page], { room }] = await Promise.all([players(t, 1), serve(t)]);
  await seat(page, room, { transport: PLAYER_TRANSPORTS[0] });
  const figures = await page.evaluate(roam, seconds);
  t.diagnostic(JSON.stringify(figures));
  assert.ok(figures.metres > 0.8 * seconds, "the body hardly moved");
  assert.equal(figures.unexplained, 0);
});
