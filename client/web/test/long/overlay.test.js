// What the playground says of a shot, beside what the server's admin route says of it.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserTest, equip, host, launch, ROOT, seat, serve, shows, skipScene, temporary, visit } from "../harness.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const VIEWPORT = { width: 320, height: 180 };

// A floor with one spawn, which faces +X.
const LEVEL = [
  ...["v -15 0 -15", "v -15 0 15", "v 15 0 15", "v 15 0 -15", "f 1 2 3 4"],
  ...["o spawn", "v -0.1 0 -0.1", "v 0.1 0 -0.1", "v 0 0 0.1", "f 5 7 6"],
].join("\n");

/** Runs in the target's page: in each life it walks out in front of the shooter, and stands there. */
function standInLine() {
  me.act = ({ self }) => me.client.setInput({ yaw: 0, forward: +(self.position.x < 6) });
  window.ready = () => until(() => me.frame?.self.health > 0 && me.frame.self.position.x >= 6 && me.frame.velocity.x === 0);
}

/** Serves the built-in deathmatch on that level, with its long waits cut short and too little spread to miss. */
async function serveDuel(t) {
  const folder = await temporary(t);
  const builtin = await readFile(join(ROOT, "server/game/builtin/deathmatch.toml"), "utf8");
  const game = builtin
    .replace(/^(respawn_delay|draw) = .*/gm, '$1 = "50ms"')
    .replace(/^magazine = .*/gm, "magazine = 30")
    .replace(/^spread = .*/gm, "spread = 0.4")
    .replace(/lifetime = "\w+"/, 'lifetime = "500ms"');
  await writeFile(join(folder, "game.toml"), game);
  await writeFile(join(folder, "duel.obj"), LEVEL);
  return serve(t, ["--game", join(folder, "game.toml"), "--level", join(folder, "duel.obj")]);
}

/** Runs in the page: whether its overlay has a shot's sentence, and only sentences of that shot's claims. */
function says([shot, ...claims]) {
  const lines = [...document.querySelectorAll("#claims .claim")].map((line) => line.textContent);
  const claimed = lines.length > 0 === claims.length > 0 && lines.every((line) => claims.includes(line));
  return claimed && document.getElementById("sentence").textContent === shot;
}

browserTest("the playground's overlay has the server's sentence for each weapon and judge", async (t) => {
  const [browser, origin, { room, admin }] = await Promise.all([launch(t), host(t), serveDuel(t)]);
  const target = await equip(await visit(t, browser, origin));
  await seat(target, room, { name: HOSTILE });
  await target.evaluate(standInLine);
  // The page has no admin token, as on a public server.
  const page = await visit(t, browser, new URL("/?name=Ada", room).href, { viewport: VIEWPORT });
  page.setDefaultTimeout(20_000);
  await page.evaluate(skipScene);
  await page.click("#play");
  await shows(page, "#health", /^[1-9]/);
  await page.waitForSelector("body.aiming", { state: "attached" });

  /** Fires at the target, and returns the verdict once the page has it too. It fires again if the round is still unspent. */
  const fireUntilAgreed = async (judge) => {
    const before = (await admin("GET", "shots?limit=1")).shots[0]?.number ?? 0;
    const since = async () => (await admin("GET", `shots?after=${before}`)).shots;
    const rounds = await page.textContent("#rounds");
    await target.evaluate(() => ready());
    for (let polls = 0; polls < 100; polls++) {
      if ((await page.textContent("#rounds")) === rounds) await page.mouse.down().then(() => page.mouse.up());
      await page.waitForTimeout(150);
      const verdicts = await since();
      const shot = verdicts.findLast(({ type }) => type === "shot");
      const claims = verdicts.filter((claim) => claim.type === "claim" && claim.shot === shot?.shot);
      if (!shot || shot.reason || (judge !== "server" && claims.length === 0)) continue;
      const sentences = [shot, ...claims].map(({ sentence }) => sentence);
      if (await page.evaluate(says, sentences)) return shot;
    }
    assert.fail(`the page has "${await page.innerText("#shot")}", and the server "${(await since()).at(-1)?.sentence}"`);
  };

  for (const judge of ["server", "shadow", "client"]) {
    await admin("PUT", "judge", { judge });
    for (const [slot, weapon] of ["rifle", "shotgun", "rocket launcher"].entries()) {
      await t.test(`${weapon} under the judge ${judge}`, async () => {
        await page.keyboard.press(`Digit${slot + 1}`);
        await shows(page, "#slots .held", weapon);
        const shot = await fireUntilAgreed(judge);
        assert.deepEqual([shot.weapon, shot.judge], [weapon, judge]);

        const flies = weapon === "rocket launcher";
        assert.match(shot.sentence, flies ? /; not rewound/ : /; rewound \d+ ms/);
        assert.doesNotMatch(await page.innerText("#target-poses"), /rewound/);
        assert.equal(await page.isVisible("#key-present"), !flies);
        if (flies) await shows(page, "#feed li:last-child", `Adakilled${HOSTILE}rocket launcher`);
      });
    }
  }

  const { kills, hits } = await target.evaluate(() => ({ kills: me.all("kill"), hits: me.all("hit") }));
  assert.deepEqual(new Set(hits.map(({ weapon }) => weapon)), new Set([0, 1, 2]));
  assert.equal(kills.at(-1).weapon, 2);
  assert.equal(await page.locator("img").count(), 0);
});
