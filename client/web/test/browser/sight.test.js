// The playground's key for what is withheld, and its killcam.
import assert from "node:assert/strict";
import { browserTest, host, launch, seat, shows, skipScene, TOKEN, visit } from "../harness.js";
import { NodePage } from "../nodepage.js";
import { ambush, serveWall } from "../wall.js";

const HOSTILE = "<img src=x>";

/** Runs in the page, where no delay of the test's can miss the killcam: reads it, and presses Space. */
async function skipKillcam() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const panel = document.getElementById("killcam");
  while (panel.hidden) await nextFrame();
  const sentence = document.getElementById("killcam-sentence").textContent;
  document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "Space", bubbles: true }));
  await nextFrame();
  await nextFrame();
  return { sentence, skipped: panel.hidden };
}

browserTest("the playground names who is withheld, places them only with the token, and shows a killcam", async (t) => {
  const { room, admin } = await serveWall(t);
  const killer = await NodePage.open(t, await host(t));
  const address = new URL("/?transport=websocket", room).href;
  const page = await visit(t, await launch(t), address, { viewport: { width: 560, height: 315 } });
  page.setDefaultTimeout(60_000);
  const adminRequests = [];
  page.on("request", (request) => request.url().includes("/admin/") && adminRequests.push(request.url()));
  await page.evaluate(skipScene);
  await page.click("#play");
  await shows(page, "#health", /^[1-9]/);
  const [{ body: victim }] = (await admin("GET", "players")).players;
  await seat(killer, room, { name: HOSTILE });

  await page.keyboard.press("j");
  await shows(page, "#withheld-names", HOSTILE);
  assert.equal(await page.textContent("#withheld-count"), "1");
  await shows(page, "#withheld-note", "not told where");
  assert.deepEqual(adminRequests, []);
  assert.equal(await page.textContent("#withheld-places"), "");
  await page.goto(`${address}#token=${TOKEN}`);
  await shows(page, "#withheld-note", "1 outlined");
  assert.equal(await page.textContent("#withheld-places"), HOSTILE);

  const [{ sentence, skipped }] = await Promise.all([page.evaluate(skipKillcam), killer.evaluate(ambush, victim)]);
  assert.ok(sentence.startsWith(`${HOSTILE} saw you `), sentence);
  assert.ok(skipped);
  assert.equal(await page.locator("img").count(), 0);
  await shows(page, "#banner-title", `Killed by ${HOSTILE}`);
});
