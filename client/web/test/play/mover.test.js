// A game outside this module, with a mover and a core of its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { players, playTest, ROOT, run, serve, temporary } from "../harness.js";

const AIRCRAFT = join(ROOT, "docs/examples/aircraft");

/** In the page: rolls at full throttle, and says whether the frame ever led the newest snapshot in doing so. */
async function fly({ room, core }) {
  const client = await connect(room, { core, neutralOnBlur: false });
  const warnings = [];
  client.on("warning", ({ message }) => warnings.push(message));
  const nextFrame = async () => {
    await new Promise(requestAnimationFrame);
    if (client.closed) throw new Error(client.closed.message);
    const frame = client.frame();
    return frame?.self.health > 0 ? frame : nextFrame();
  };
  const bank = ({ facing: q }) => Math.abs(2 * (q.y * q.z + q.w * q.x));

  client.setInput({ forward: 1, right: 1 });
  let frame = null;
  let led = false;
  do {
    frame = await nextFrame();
    // Only a mover on the page can be further along the flight path than the server has said.
    const drawn = frame.self.position;
    const newest = client.newest(client.id);
    const v = frame.velocity;
    const lead = ["x", "y", "z"].reduce((sum, axis) => sum + (drawn[axis] - newest.position[axis]) * v[axis], 0);
    led ||= lead / Math.hypot(v.x, v.y, v.z) > 0.1;
  } while (bank(client.newest(client.id)) < 0.9 || frame.moverState[0] < 1 << 16);
  client.leave();
  return { warnings, led };
}

playTest("a game with a mover of its own", async (t) => {
  const folder = await temporary(t);
  const core = join(folder, "core.wasm");
  const dogfight = join(folder, "dogfight");
  await run(AIRCRAFT, "go", ["run", "github.com/hindsight/hindsight/client/wasm/buildcore", "-o", core, "./core"]);
  await run(AIRCRAFT, "go", ["build", "-buildvcs=false", "-o", dogfight, "./dogfight"]);
  const { room } = await serve(t, ["--game", join(AIRCRAFT, "dogfight/dogfight.toml")], [dogfight, "serve"]);
  const [page] = await players(t, 1, { "/aircraft.wasm": core });

  await t.test("is predicted by its own core", async () => {
    assert.deepEqual(await page.evaluate(fly, { room, core: "/aircraft.wasm" }), { warnings: [], led: true });
  });

  await t.test("flies unpredicted with the package's core, which says so", async () => {
    const { warnings, led } = await page.evaluate(fly, { room });
    assert.match(warnings.join("\n"), /^the body "fighter" is not predicted: .*"aircraft"/);
    assert.equal(led, false);
  });
});
