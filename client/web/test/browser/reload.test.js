// The playground while its game's files are saved.
import assert from "node:assert/strict";
import { browserTest, LONG, launch, serveGame, shows, skipScene, visit, yard } from "../harness.js";

const game = (weapon, more = "") => `name = "yard"
${more}
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
weapon = [{ name = "${weapon}", interval = "100ms", magazine = 10, damage = 1 }]
`;
const scripted = (...given) => game(...given).replace('"deathmatch"', '"deathmatch", script = "rules.ts"');

/** The playground shows the key `wave` of the state, which these rules set on line 5. */
const rules = (wave) => `import { Deathmatch, type Room } from "hindsight";
export default class extends Deathmatch {
  override tick(room: Room) {
    super.tick(room);
    room.setState("wave", ${wave});
  }
}`;

async function open(t) {
  const [{ room, save }, browser] = await Promise.all([serveGame(t, game("rifle")), launch(t)]);
  const page = await visit(t, browser, new URL("/", room).href, { viewport: { width: 320, height: 180 } });
  page.setDefaultTimeout(60_000);
  await page.evaluate(skipScene);
  await page.click("#play");
  await shows(page, "#slots", "rifle");
  await page.waitForSelector("body.aiming", { state: "attached" });
  await page.evaluate(() => {
    window.interruptions = 0;
    const count = () => {
      interruptions += 1;
    };
    document.addEventListener("pointerlockchange", count);
    new MutationObserver(count).observe(document.getElementById("menu"), { attributes: true });
  });
  return { page, save, room };
}

const isMended = (page) => page.waitForSelector("#problems li", { state: "detached" });

browserTest("the playground plays each save of the game file, the rules and the level, and shows a broken one", async (t) => {
  const { page, save } = await open(t);
  await save("rules.ts", rules('"7"'));
  await save("game.toml", scripted("carbine", 'buttons = ["wave_hello"]'));
  await shows(page, "#slots", "carbine");
  await shows(page, "#help .own-key", "wave hello");
  await shows(page, "#standing", "wave 7");

  await save("rules.ts", rules('(() => { throw new Error("<img src=x>"); })()'));
  await shows(page, "#problems", /rules\.ts:5.*<img src=x>/s);
  assert.equal(await page.locator("#problems img").count(), 0);
  assert.equal(await page.textContent("#standing"), "wave 7");

  await save("rules.ts", rules('"8"'));
  await shows(page, "#standing", "wave 8");
  await isMended(page);

  await save("yard.obj", `${yard(9)}\no water\n${yard(2).replace(/\b(?<=f[ \d]* )\d\b/g, (index) => +index + 8)}`);
  await save("game.toml", scripted("carbine", 'volume = [{ match = "water", swim = true }]\nroom.fill = 2'));
  await shows(page, "#tips", "Water");
  await page.waitForSelector("#help .own-key", { state: "detached" });
  await page.waitForSelector("#score-rows tr:not(.own) .bot", { state: "attached" });
  assert.equal(await page.locator("#score-rows .own .bot").count(), 0);
  assert.equal(await page.evaluate(() => interruptions), 0);
});

if (LONG) {
  browserTest("the playground shows errors at run time, and plays on through a change of view", async (t) => {
    const { page, save } = await open(t);
    await save("rules.ts", rules('[...room.players()].some((id) => room.holding(id, "jump")) ? JSON.parse("{") : "1"'));
    await save("game.toml", scripted("rifle"));
    await shows(page, "#standing", "wave 1");
    await page.keyboard.down("Space");
    await shows(page, "#problems", /The rules have failed.*rules\.ts:5/s);
    await page.keyboard.up("Space");

    await save("game.toml", scripted("pistol", 'view = "top-down"'));
    await shows(page, "#slots", "pistol");
    await isMended(page);
    await page.waitForFunction(() => !document.pointerLockElement && document.body.dataset.view === "top-down");
    await page.mouse.click(200, 90);
    await shows(page, "#rounds", /^9$/);
  });
}
