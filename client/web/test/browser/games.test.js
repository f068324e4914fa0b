// The playground in games with entities, driven by keyboard and mouse. Whatever it must meet lies straight ahead of the spawn.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserTest, LONG, launch, serve, shows, skipScene, temporary, visit } from "../harness.js";

const VIEWPORT = { width: 320, height: 180 };

// A floor, a spawn that faces +X, and to one side a square for each kind of markup.
const MARKED = ["glass", "fence", "clip", "shield", "bush", "trim", "pad", "ladder", "water", "lava"];
const LEVEL = [
  ...["v -30 0 -30", "v -30 0 30", "v 30 0 30", "v 30 0 -30", "f 1 2 3 4", "o spawn", "v 0 0 0", "p -1"],
  ...MARKED.flatMap((name, i) => [
    `o ${name}`,
    `v 3 0 ${-5 - i}`,
    `v 4 0 ${-5 - i}`,
    `v 4 1 ${-5 - i}`,
    `v 3 1 ${-5 - i}`,
    "f -4 -3 -2 -1",
  ]),
].join("\n");

const SHOP = `name = "shop"
level = { file = "level.obj" }
rules = { mode = "deathmatch" }
net = { max_rewind = "2s" }
players = { fields = { coins = "3..9" } }
surface = [
  { match = "glass", blocks = ["bodies", "shots"] },
  { match = "fence", blocks = ["bodies"] },
  { match = "clip", blocks = ["bodies"] },
  { match = "shield", blocks = ["shots"] },
  { match = "bush", blocks = ["sight"] },
  { match = "trim", blocks = [] },
]
volume = [
  { match = "pad", launch = [0, 0, 9] },
  { match = "ladder", climb = true },
  { match = "water", swim = true },
  { match = "lava", damage = 5 },
]
weapon = [
  { name = "rifle", interval = "100ms", magazine = 1000, damage = 1 },
  { name = "cannon", interval = "100ms", magazine = 1000, damage = 5000 },
]
loadout = [{ name = "light", weapons = ["rifle"] }]

[[body]]
name = "shopper"
armour = { max = 100 }
overheal = { max = 200, decay = 0 }
state = [{ name = "lunge", on = "lunge", lasts = "200ms", cooldown = "4m", impulse = [9, 0, 0] }]

[[pickup]]
name = "kit"
at = [3, 0, 0]
size = [2, 2, 1]
gives = { weapon = "cannon", armour = 40, overheal = 30, speed = 0.5, lasts = "4m", stun = "1s" }

[[entity]]
name = "<b>safe</b>"
at = [6, 0, 0]
size = [1, 2, 3]
health = 5000
fields = { lock = ["shut", "open"], code = { type = "0..9", seen_by = "nobody" } }
`;

const FLAGS = `name = "flags"
level = { file = "level.obj" }
rules = { mode = "ctf" }
players = { fields = { captures = "0..99" } }
weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]
entity = [
  { name = "flag", size = [1, 4, 2], fields = { state = ["home", "carried", "dropped"] }, at = [
    { position = [-3, 0, 0], team = 1 },
    { position = [4, 0, 0], team = 2 },
  ] },
  { name = "wall", size = [1, 9, 3], blocks = ["bodies"], at = [[5, 0, 0], [-4, 0, 0]] },
]
`;

/** Joins a game. The page compiles its shaders, whose errors fail the test, but draws nothing with them. */
async function open(t, browser, game) {
  const folder = await temporary(t);
  await writeFile(join(folder, "level.obj"), LEVEL);
  await writeFile(join(folder, "game.toml"), game);
  const { room } = await serve(t, ["--game", join(folder, "game.toml")]);
  const page = await visit(t, browser, new URL("/?name=Ada", room).href, { viewport: VIEWPORT });
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(() => assert.deepEqual(errors, []));
  page.setDefaultTimeout(60_000);
  await page.evaluate(skipScene);
  await page.click("#play");
  await shows(page, "#health", /^[1-9]/);
  await page.waitForSelector("body.aiming", { state: "attached" });
  return page;
}

const texts = (page, selector) => page.locator(selector).allTextContents();

browserTest("the playground explains a game that it has never seen", async (t) => {
  const page = await open(t, await launch(t), SHOP);
  const tips = ["Pickups", "Breakables", "Jump pads", "Ladders", "Water", "Hazards", "Glass", "Shields", "Fences"];
  assert.deepEqual(await texts(page, "#tips b"), ["E or right click", ...tips]);
  assert.deepEqual(await texts(page, "#help .own-key"), ["E lunge"]);
  assert.deepEqual(await texts(page, "#slots li"), ["1rifle"]);
  await shows(page, "#label-title", "<b>safe</b>");
  assert.equal(await page.textContent("#label-details"), "5000 of 5000 health · lock: shut");

  await page.keyboard.press("e");
  await shows(page, "#abilities [data-status=waiting]", /^E lunge\d+ s$/);

  const taken = Promise.all([
    shows(page, "#taken li", "cannon, +30 overheal, +40 armour, 50% speed, stun"),
    shows(page, "#stun", "stunned"),
  ]);
  await page.keyboard.down("w");
  await taken;
  await page.keyboard.up("w");
  await shows(page, "#vitals", /40 armour\s+130 overhealed/);
  await shows(page, "#slow", "slowed to 50%");
  await shows(page, "#slots li", "2cannon");

  await page.mouse.down();
  await shows(page, "#label-details", /^4\d+ of 5000 health/);
  await shows(page, "#sentence", "<b>safe</b>");
  await shows(page, "#range", /^<b>safe<\/b> at \d m$/);
  await page.mouse.up();
  await page.keyboard.press("2");
  await shows(page, "#slots .held", "cannon");
  await page.mouse.down();
  await page.waitForSelector("#marker.entity.fatal", { state: "attached" });
  await page.waitForSelector("#label", { state: "hidden" });

  assert.deepEqual(await texts(page, "#score-headings th"), ["Player", "Team", "coins", "Kills", "Deaths"]);
  assert.deepEqual(await texts(page, "#score-rows td"), ["Ada", "", "3", "0", "0"]);
});

if (LONG) {
  browserTest("the playground leads a player through a capture", async (t) => {
    const page = await open(t, await launch(t), FLAGS);
    await shows(page, "#order", "Take the enemy flag");
    assert.deepEqual(await texts(page, "#waypoints li"), ["Defend 3 m", "Take 4 m"]);

    await Promise.all([shows(page, "#news .ally", "You took the enemy flag"), page.keyboard.down("w")]);
    await page.keyboard.up("w");
    await shows(page, "#other-flag-state", "you have it");
    await shows(page, "#waypoints li", /^Capture \d m$/);

    await Promise.all([shows(page, "#news .ally", "You captured the enemy flag"), page.keyboard.down("s")]);
    await shows(page, "#other-flag-state", "at home");
    await shows(page, "#own-score", "1");
    await page.keyboard.down("Tab");
    await shows(page, "#score-rows tr", "Ada1100");
  });
}
