// The playground's choice of keys, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { WEB } from "./harness.js";

const { outputFiles } = await build({
  absWorkingDir: WEB,
  entryPoints: ["playground/keys.ts"],
  bundle: true,
  format: "esm",
  write: false,
});
const { Keys } = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);

const UPRIGHT = { leanReach: 0, eye: { prone: null } };
const AGILE = { leanReach: 0.4, eye: { prone: 0.3 } };
const EIGHT = [..."abcdefgh"];

test("a game without stances has its buttons on the nearest keys, the first on the right button too", () => {
  const keys = new Keys({ buttons: EIGHT, kinds: [UPRIGHT] });
  assert.equal([...keys.letters.values()].join(""), "EFGVXZBN");
  assert.deepEqual([keys.codes("a"), keys.codes("b"), keys.shoulder], [["KeyE", "Mouse2"], ["KeyF"], "Q"]);
});

test("stances and sights take their usual keys, and no key does two things", () => {
  const keys = new Keys({ buttons: ["aim", ...EIGHT.slice(1)], kinds: [UPRIGHT, AGILE] });
  assert.deepEqual(
    ["lean_left", "lean_right", "prone", "b"].map((name) => keys.codes(name)),
    [["KeyQ"], ["KeyE"], ["KeyZ"], ["KeyF"]],
  );
  assert.ok(keys.codes("aim").includes("Mouse2"));
  const letters = [...keys.letters.values(), keys.shoulder, ..."WASDCRTLOIHK"];
  assert.equal(new Set(letters.filter(Boolean)).size, 11 + 1 + 12);
});
