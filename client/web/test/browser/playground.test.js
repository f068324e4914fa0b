// The playground as the binary serves it, driven by keyboard and mouse.
import assert from "node:assert/strict";
import { backend, browserTest, LONG, launch, RANGE, serve, serveGame, shows, TOKEN, visit } from "../harness.js";

const VIEWPORT = { width: 560, height: 315 };
const HOSTILE = "<img src=x onerror=alert(1)>";
// Without a GPU, each game keeps both cores busy for seconds.
const VIEWS = { deathmatch: "first", ...(LONG && { teams: "third", coop: "top-down", ctf: "first" }) };

async function open(t, browser, room, suffix) {
  const page = await visit(t, browser, new URL(`/${suffix}`, room).href, { viewport: VIEWPORT });
  page.setDefaultTimeout(60_000);
  await page.click("#play");
  return page;
}

/** Counts the colours of the picture, within the frame that drew it: a WebGL canvas is blank afterwards. */
function colours() {
  return new Promise((resolve) =>
    requestAnimationFrame(() => {
      const context = new OffscreenCanvas(64, 36).getContext("2d");
      context.drawImage(document.getElementById("view"), 0, 0, 64, 36);
      resolve(new Set(new Uint32Array(context.getImageData(0, 0, 64, 36).data.buffer)).size);
    }),
  );
}

/** Runs in a page: `drop` ends its newest WebSocket as a network would, with no goodbye. */
function tapSockets() {
  window.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      window.drop = () => this.close();
    }
  };
}

browserTest("the playground", async (t) => {
  const browser = await launch(t);

  for (const [game, view] of Object.entries(VIEWS)) {
    await t.test(`joins, draws and fires in ${game}`, async (t) => {
      const { room } = await serve(t, ["--game", game]);
      const page = await open(t, browser, room, "");
      await shows(page, `[data-view="${view}"] #health`, /^[1-9]/);
      assert.ok((await page.evaluate(colours)) > 20, "the picture is blank");
      await page.mouse.move(VIEWPORT.width / 2, VIEWPORT.height / 3);
      if (view !== "top-down") await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 3);
      await page.waitForSelector("body.aiming", { state: "attached" });
      await page.mouse.down();
      await shows(page, "#sentence", /rewound/);
      await page.close();
    });
  }

  await t.test("takes a ticket, keeps a name as text, drives the server, and keeps its seat until a kick", async (t) => {
    const { flags, sign } = await backend(t);
    // Top-down leaves the mouse free for the controls.
    const { room, admin } = await serveGame(t, RANGE, flags);
    const address = new URL(`/?transport=websocket&name=${encodeURIComponent(HOSTILE)}`, room).href;
    const page = await visit(t, browser, address, { viewport: VIEWPORT });
    page.setDefaultTimeout(60_000);
    await shows(page, "#reason", /only players with a ticket/);
    const follow = async (more) => {
      await page.goto(`${address}#ticket=${await sign("cy/1")}${more}`);
      await page.waitForURL(address);
      await page.click("#play");
    };
    await page.evaluate(tapSockets);
    await follow(`&token=${TOKEN}`);
    await page.waitForSelector("#hud");
    await page.keyboard.down("Tab");
    await page.waitForSelector("#score-rows .name");
    assert.equal(await page.textContent("#score-rows .name"), HOSTILE);
    assert.equal(await page.locator("img").count(), 0);
    await page.keyboard.up("Tab");

    const shaped = () => page.waitForResponse(/\/admin\/rooms\/main\/players\/cy%2F1\/link$/);
    const [slid] = await Promise.all([shaped(), page.fill("#lag", "120")]);
    assert.equal(slid.status(), 200);
    assert.deepEqual(slid.request().postDataJSON(), { rtt_ms: 120 });
    const [preset] = await Promise.all([shaped(), page.keyboard.press("l")]);
    assert.equal(preset.request().postDataJSON().rtt_ms, 200);

    const [named] = await Promise.all([shaped(), page.click("#link-wifi")]);
    assert.deepEqual(named.request().postDataJSON(), { link: "wifi" });
    await page.waitForSelector("#link-wifi[aria-pressed=true]");
    assert.deepEqual([await page.inputValue("#lag"), await page.inputValue("#stall")], ["30", "250"]);
    await page.click("#bursts summary");
    const [adjusted] = await Promise.all([shaped(), page.fill("#stall", "90")]);
    assert.deepEqual(adjusted.request().postDataJSON(), { link: "wifi", stall_ms: [30, 90] });
    assert.equal(adjusted.status(), 200);

    await page.click("#judge-shadow");
    await page.waitForSelector("#judge-shadow[aria-pressed=true]");
    assert.equal((await (await fetch(room)).json()).judge, "shadow");

    await page.click("#leave");
    const [again] = await Promise.all([shaped(), follow("")]);
    assert.equal(again.status(), 200);

    // The ticket is spent, so only the seat's token can let the page in again.
    const [reconnected] = await Promise.all([shaped(), page.evaluate(() => drop())]);
    assert.equal(reconnected.status(), 200);
    await page.reload();
    await page.waitForSelector("#hud");

    await admin("DELETE", `players/cy%2F1?reason=${encodeURIComponent(HOSTILE)}`);
    await shows(page, "#reason", `Disconnected (kicked): ${HOSTILE}`);
    await page.close();
  });

  await t.test("shows why a join was refused", async (t) => {
    const { room } = await serve(t, ["--game", "air"]);
    await shows(await open(t, browser, room, ""), "#reason", /legacy dialect/);
    await shows(await open(t, browser, room, "?room=nowhere"), "#reason", /^Could not join \(unreachable\).*404/);
  });
});
