// Holds a character to the promise that its hitboxes are the model that three.js draws.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { host, launch, ROOT, serveGame, temporary, visit } from "./harness.js";

/** A folder in which to save a picture of each character with its hitboxes, if any. */
const { SHOTS } = process.env;

/** In metres. */
const LIMITS = { head: 0.01, limbs: 0.02, fade: 0.05 };

const gameWith = (character) => `name = "parade"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }

[[body]]
name = "actor"
prone = true
lean = true
character = ${character}

[[weapon]]
name = "rifle"
mode = "automatic"
interval = "100ms"
magazine = 10
damage = 1
`;

const centimetres = ({ metres, at = "none", poses }) =>
  `${(100 * metres).toFixed(2)} cm (${at}${poses ? `; ${poses} poses` : ""})`;

/** Bundles characterpage.js with the samples of the guide, and returns the file. */
async function bundlePage(t) {
  const guide = await readFile(join(ROOT, "docs/characters.md"), "utf8");
  const samples = Array.from(guide.matchAll(/^```js\r?\n([\s\S]*?)^```/gm), ([, code]) => code);
  const contents = `${samples.join("\n")}
    import { measureCharacter } from "./characterpage.js";
    export const measure = (options) => measureCharacter({ characterDrawer, jointMatrices }, options);`;
  const outfile = join(await temporary(t), "page.js");
  await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, format: "esm", outfile });
  return outfile;
}

/**
 * `character` is a TOML value. `skin` has the metres by which half, 95% and all of the skin may lie outside the capsules.
 * `plainActs` are those whose clips are as the file has them, so that a mixer must match them without the helper.
 * `rebaked` sets apart the poses that play all its `clips` from the second `from` on. They may differ by its `metres`.
 */
export async function proveCharacter(t, { name, character, framesEach, skin, plainActs, rebaked }) {
  const bundle = await bundlePage(t);
  const [{ room }, origin, browser] = await Promise.all([
    serveGame(t, gameWith(character), ["--models", "on"]),
    host(t, { "/page.js": bundle }),
    launch(t),
  ]);
  const page = await visit(t, browser, origin);
  const measure = async (options) => (await import("/page.js")).measure(options);
  const result = await page.evaluate(measure, { room, framesEach, plainActs, rebaked, drawn: !!SHOTS });
  if (SHOTS) await writeFile(join(SHOTS, `shot-${name}.png`), result.png.split(",")[1], "base64");

  for (const [way, title] of Object.entries({ helper: "CharacterModel", plain: "a plain AnimationMixer" })) {
    if (way === "plain" && plainActs.length === 0) continue;
    await t.test(`${title} has the bones at the hitboxes`, (t) => {
      for (const group of Object.keys(LIMITS)) t.diagnostic(`${group}: ${centimetres(result[way][group])}`);
      for (const [group, limit] of Object.entries(LIMITS)) {
        assert.ok(result[way][group].poses > 0, `no pose was measured for ${group}`);
        assert.ok(result[way][group].metres <= limit, `${group}: ${centimetres(result[way][group])}`);
      }
      for (const act of plainActs) assert.ok(result[way].acts.includes(act), `${act} is not among ${result[way].acts}`);
    });
  }
  if (rebaked && plainActs.length > 0) {
    await t.test(`a plain AnimationMixer differs where ${rebaked.why}`, (t) => {
      const [worst] = Object.keys(LIMITS)
        .map((group) => result.plainRebaked[group])
        .sort((a, b) => b.metres - a.metres);
      t.diagnostic(centimetres(worst));
      assert.ok(worst.metres > 0 && worst.metres <= rebaked.metres, centimetres(worst));
    });
  }
  await t.test("the skin lies in or near the capsules", (t) => {
    for (const figure of Object.keys(skin)) t.diagnostic(`${figure}: ${centimetres(result.skin[figure])}`);
    for (const [figure, limit] of Object.entries(skin)) {
      assert.ok(result.skin[figure].metres <= limit, `${figure}: ${centimetres(result.skin[figure])}`);
    }
  });
  await t.test("the guide's samples put the bones there too", () => {
    const { three, leftInScene, joints, other } = result.samples;
    assert.ok(three < 1e-4 && other < 1e-4 && joints > 0 && leftInScene === 0, JSON.stringify(result.samples));
  });
  await t.test("each hand is found", () => {
    assert.match(result.hands.left, /(hand|wrist).?l$|left.?hand/i);
    assert.match(result.hands.right, /(hand|wrist).?r$|right.?hand/i);
  });
}

export const FIGURE = {
  name: "figure",
  character: '{ builtin = "figure" }',
  skin: { median: 0.01, p95: 0.05, max: 0.15 },
  plainActs: ["idle", "run", "back", "left", "right", "jump", "crouch", "crouch walk"],
};
