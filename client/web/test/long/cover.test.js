// A cover that has shut on a body does not shield it, so a page must not hide it.
import assert from "node:assert/strict";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserTest, equip, host, launch, ROOT, seat, serve, temporary, visit } from "../harness.js";

const LEVEL = [
  ...["v -15 0 -15", "v -15 0 15", "v 15 0 15", "v 15 0 -15", "f 1 2 3 4"],
  ...["o spawn", "v -0.1 0 -0.1", "v 0.1 0 -0.1", "v 0 0 0.1", "f 5 7 6"],
].join("\n");

// The gate is around the one spawn wherever it is in its travel.
const GAME = `name = "gate"
level.file = "floor.obj"
rules.mode = "deathmatch"
weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]
cover = [{ min = [-0.8, -0.8, -1], max = [0.8, 0.8, 2.2], travel = [0, 0, 0.1], move = "1s", wait = "1m" }]
`;

/** Runs in the inspector: counts the pixels that are much more red than green, as only an enemy's are. */
async function enemyPixels() {
  while (document.body.ariaBusy !== "false") await new Promise(requestAnimationFrame);
  document.getElementById("camera-free").click();
  await new Promise(requestAnimationFrame);
  const canvas = document.getElementById("view");
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  let pixels = 0;
  for (let i = 0; i < data.length; i += 4) pixels += data[i] > 1.6 * data[i + 1];
  return pixels;
}

browserTest("the inspector shows a body inside the cover that has shut on it", async (t) => {
  const folder = await temporary(t);
  await writeFile(join(folder, "game.toml"), GAME);
  await writeFile(join(folder, "floor.obj"), LEVEL);
  const records = join(folder, "records");
  const flags = ["--game", join(folder, "game.toml"), "--record", records];
  const { room, stop } = await serve(t, flags);
  const browser = await launch(t);
  const player = await equip(await visit(t, browser, await host(t)));
  await seat(player, room);
  await player.evaluate(() => until(() => me.frame?.self.health > 0));
  await player.waitForTimeout(1500);
  await stop();

  const [file] = await readdir(records);
  const inspector = await serve(t, [join(records, file)], [join(ROOT, "bin/hindsight"), "replay", "view"]);
  const page = await visit(t, browser, inspector.room, { viewport: { width: 1000, height: 600 } });
  await page.waitForSelector("body[aria-busy=false]");
  await page.fill("#scrub", "1");
  const pixels = await page.evaluate(enemyPixels);
  assert.ok(pixels > 20, `${pixels} pixels of the body can be seen`);
});
