// The inspector as `hindsight replay view` serves it, on the recording that the Go tests use too.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserTest, launch, ROOT, serve, temporary, visit } from "../harness.js";

const FIXTURE = join(ROOT, "server/replay/testdata/v1.hsr");
const HOSTILE = "<img src=x onerror=alert(1)>";
const VIEWPORT = { width: 760, height: 360 };

/** Serves a recording, and returns the page's link. */
async function view(t, file) {
  return (await serve(t, [file], [join(ROOT, "bin/hindsight"), "replay", "view"])).room;
}

/** Waits until the page has fetched and drawn all that it was asked for. */
async function settle() {
  while (document.body.ariaBusy !== "false") await new Promise(requestAnimationFrame);
}

/** Switches the camera, and measures the picture within the frame that drew it: a WebGL canvas is blank afterwards. */
async function look(camera) {
  document.getElementById(`camera-${camera}`).click();
  await new Promise(requestAnimationFrame);
  const canvas = document.getElementById("view");
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  const count = (...colour) => {
    let pixels = 0;
    for (let i = 0; i < data.length; i += 4) pixels += colour.every((value, j) => Math.abs(data[i + j] - value) < 8);
    return pixels;
  };
  const hash = data.reduce((sum, value) => (31 * sum + value) | 0, 0);
  return { hash, ray: count(0xff, 0xe2, 0xa3), hitboxes: count(0x3d, 0xf5, 0xc0), inside: count(0xff, 0x3d, 0x12) };
}

browserTest("the inspector", async (t) => {
  const [browser, link] = await Promise.all([launch(t), view(t, FIXTURE)]);
  const page = await visit(t, browser, "about:blank", { viewport: VIEWPORT });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const text = async (selector) => {
    await page.evaluate(settle);
    return (await page.locator(selector).allTextContents()).join(" ");
  };
  const listed = () => text("#rows small");

  await t.test("opens the shot in its link, and keeps a name as text", async () => {
    await page.goto(`${link}#shot=2`);
    assert.equal(await text("#sentence"), `Missed ${HOSTILE}'s head by 3 cm; rewound 194 ms.`);
    assert.match(await text("#facts"), /weaponrifle.*round trip100\.0 ms.*clampnone/);
    assert.equal(await text("#rows [aria-current] small"), "#2");
    assert.equal(await text("#clock"), "0:03.000");
    assert.equal(await text("#tags .involved"), HOSTILE);
    assert.ok(await page.isVisible("#detail"), "a near miss is not magnified");
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.test("draws the ray and the hitboxes through each camera", async () => {
    const pictures = [];
    for (const camera of ["shooter", "victim", "free"]) pictures.push(await page.evaluate(look, camera));
    const [shooter, victim, free] = pictures;
    assert.equal(new Set(pictures.map(({ hash }) => hash)).size, 3);
    assert.ok(shooter.ray > 5 && victim.ray > 100 && free.ray > 100, JSON.stringify(pictures));
    assert.ok(shooter.hitboxes > 30 && victim.hitboxes === 0 && free.hitboxes > 30, JSON.stringify(pictures));
  });

  await t.test("lists segments as text, and draws the stretch inside a wall", async () => {
    await page.route("**/api/shots/1?*", async (route) => {
      const shot = await (await route.fetch()).json();
      const { segments } = shot.verdict.bullets[0];
      segments.unshift({ ...segments[0], effect: "pierced", name: HOSTILE, thickness_m: 0.04, damage_left: 0.92 });
      shot.inside = shot.scene.trails;
      await route.fulfill({ json: shot });
    });
    await page.goto(`${link}#shot=1`);
    await page.waitForSelector("#segments li");
    assert.match(await text("#segments li"), /through 4\.0 cm of <img src=x .*92% of its damage left .*ended in <img .*'s torso/);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok((await page.evaluate(look, "free")).inside > 100);
    await page.unrouteAll();
  });

  await t.test("names a victim that the shooter could not see", async () => {
    await page.goto(`${link}#shot=7`);
    await page.locator("#title", { hasText: "7" }).waitFor();
    assert.doesNotMatch(await text("#facts"), /could not see/);
    await page.route("**/api/shots/8?*", async (route) => {
      const shot = await (await route.fetch()).json();
      shot.verdict.wounds[0].unseen = true;
      await route.fulfill({ json: shot });
    });
    await page.goto(`${link}#shot=8`);
    await page.locator("#title", { hasText: "8" }).waitFor();
    assert.equal(await text("#facts div:has-text('the shooter could not see') dd"), HOSTILE);
    await page.unrouteAll();
  });

  await t.test("filters the list, and steps through what is left", async () => {
    assert.equal(await text("#count"), "1–13 of 13");
    await page.selectOption("#player", HOSTILE);
    assert.equal(await listed(), "#13");
    await page.selectOption("#player", "Ada");
    await page.selectOption("#result", "confirmed");
    assert.equal(await listed(), "#11");
    await page.selectOption("#result", "deferred");
    assert.equal(await text("#rows .result"), "hit");
    await page.selectOption("#result", "hit");
    assert.equal(await listed(), "#1 #7 #8 #10 #12");
    await page.click("#rows a");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.match(await text("#sentence"), /its blast hit/);
    assert.equal(new URL(page.url()).hash, "#shot=8");
  });

  await t.test("scrubs and plays, with the list following", async () => {
    await page.fill("#scrub", "6.5");
    assert.equal(await text("#rows [aria-current] small"), "#7");
    assert.equal(await page.isVisible("#sentence"), false);
    const quiet = await page.evaluate(look, "free");
    await page.fill("#scrub", "6.125");
    await page.evaluate(settle);
    const firing = await page.evaluate(look, "free");
    assert.ok(quiet.hitboxes === 0 && firing.ray > quiet.ray + 50, JSON.stringify({ quiet, firing }));

    await page.selectOption("#speed", "8");
    await page.click("#play");
    await page.locator("#clock", { hasText: await page.textContent("#length") }).waitFor();
    assert.equal(await text("#play"), "Play");
    assert.equal(await text("#rows [aria-current] small"), "#12");
    assert.equal(await text("#problem"), "");
    assert.deepEqual(errors, []);
  });

  await t.test("says that a file is cut short, and that a shot is not in it", async (t) => {
    const whole = await readFile(FIXTURE);
    const cut = join(await temporary(t), "cut.hsr");
    await writeFile(cut, whole.subarray(0, Math.floor(0.75 * whole.length)));
    await page.goto(`${await view(t, cut)}#shot=13`);
    assert.match(await text("#warnings"), /stops without an end/);
    assert.match(await text("#problem"), /has no shot 13/);
    assert.match(await listed(), /^#1 #2/);
  });
});
