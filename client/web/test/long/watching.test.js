// What the playground shows those who have no living body: a top-down killcam, a teammate, and a match that is late.
import assert from "node:assert/strict";
import { browserTest, host, launch, seat, serveGame, shows, visit } from "../harness.js";
import { NodePage } from "../nodepage.js";

const game = (view) => `name = "watched"
view = "${view}"
level = { file = "yard.obj" }
rules = { mode = "elimination", min_players = 3, countdown = "100ms" }
net = { max_rewind = "2s", spectators = "delayed", spectator_delay = "3s" }
weapon = [{ name = "rifle", mode = "automatic", interval = "200ms", magazine = 1000, damage = 10 }]
`;

/** Runs in a page of `players`: circles a player, and shoots it dead. */
async function hunt(id) {
  me.act = () => {
    const target = me.sees(id);
    me.client.setInput({ right: 0.5, trigger: !!target && me.client.preview()?.target === id });
    if (target) me.aimAt(target);
  };
  await until(() => me.all("kill").length > 0);
  me.act = () => me.client.setInput({ right: 0, trigger: false });
}

for (const view of ["top-down", "third"]) {
  browserTest(`${view}: the dead see a killcam and then a teammate, and a spectator the match late`, async (t) => {
    const { room, admin } = await serveGame(t, game(view));
    const address = new URL("/?transport=websocket", room).href;
    const page = await visit(t, await launch(t), address, { viewport: { width: 800, height: 450 } });
    page.setDefaultTimeout(60_000);
    await page.click("#play");
    await page.locator("#hud").waitFor();
    const origin = await host(t);
    const [killer, teammate] = await Promise.all([NodePage.open(t, origin), NodePage.open(t, origin)]);
    const [{ body: victim }] = (await admin("GET", "players")).players;
    await seat(killer, room, { name: "Ada" });
    await seat(teammate, room, { name: "Cy" });
    for (const other of [killer, teammate]) await other.evaluate(() => me.client.send("ready", "1"));
    await page.keyboard.press("Enter");

    await Promise.all([shows(page, "#killcam-sentence", "Ada saw you"), killer.evaluate(hunt, victim)]);
    await shows(page, "#following-name", "Cy");
    assert.ok(await page.locator("#killcam").isHidden());

    await page.goto("about:blank");
    await page.goto(address);
    await page.click("#watch");
    await shows(page, "#following-delay", "3 s late");
    await shows(page, "#following-name", /./);
    const first = await page.textContent("#following-name");
    await page.keyboard.press("ArrowRight");
    await page.locator("#following-name", { hasNotText: first }).waitFor();
  });
}
