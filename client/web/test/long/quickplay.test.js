// The playground's use of quick play, in Chromium.
import assert from "node:assert/strict";
import { browserTest, launch, RANGE, serveGame, visit } from "../harness.js";

const VIEWPORT = { width: 560, height: 315 };

browserTest("the playground finds another room once main is full, and comes back to it after a reload", async (t) => {
  const browser = await launch(t);
  const { room } = await serveGame(t, RANGE, ["--capacity", "1", "--seat-hold", "5m"]);
  await fetch(new URL("/play", room), { method: "POST", body: '{"keysOnly":true}' });
  const page = await visit(t, browser, new URL("/?transport=websocket", room).href, { viewport: VIEWPORT });
  page.setDefaultTimeout(60_000);
  await page.click("#play");
  await page.waitForURL(/game=range&room=\w{12}$/);
  await page.waitForSelector("#hud");
  const address = page.url();
  await page.reload();
  await page.waitForSelector("#hud");
  assert.equal(page.url(), address);
});
