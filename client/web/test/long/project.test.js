// What "hindsight new" writes, as a user has it: outside the checkout, with packages from the registries.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { browserTest, host, launch, ROOT, run, serve, shows, skipScene, temporary, visit } from "../harness.js";

const HINDSIGHT = join(ROOT, "bin/hindsight");
const VIEWPORT = { width: 320, height: 180 };
const PATIENCE_MS = 90_000;

async function newProject(t, ...flags) {
  const folder = join(await temporary(t), "My Spiel ü");
  await run(ROOT, HINDSIGHT, ["new", folder, ...flags]);
  return folder;
}

async function edit(path, from, to) {
  const text = await readFile(path, "utf8");
  assert.ok(text.includes(from), `${path} lacks ${from}`);
  await writeFile(path, text.replace(from, to));
}

/** Starts what "npm run dev" does, and returns its address. */
async function devServer(t, client) {
  const vite = spawn(process.execPath, ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1"], { cwd: client });
  t.after(() => vite.kill() && once(vite, "exit"));
  for await (const line of createInterface(vite.stdout)) {
    const address = stripVTControlCharacters(line).match(/http:\S+/);
    if (address) return address[0];
  }
  assert.fail("Vite did not start");
}

/** Says whether the picture has several colours. It must run within a frame: a WebGL canvas is blank afterwards. */
function isDrawn() {
  const context = new OffscreenCanvas(64, 36).getContext("2d");
  context.drawImage(document.querySelector("canvas"), 0, 0, 64, 36);
  return new Set(new Uint32Array(context.getImageData(0, 0, 64, 36).data.buffer)).size > 2;
}

browserTest("a new project's client installs, builds and plays", async (t) => {
  const project = await newProject(t);
  const client = join(project, "client");
  const game = join(project, "game.toml");
  await edit(game, "fill = 4", "fill = 0");
  await run(client, "npm", ["install", "--no-audit", "--no-fund"]);
  await run(client, "npm", ["run", "build"]);
  await run(project, process.execPath, ["client/node_modules/typescript/bin/tsc"]);
  const browser = await launch(t);

  async function play(t, site) {
    const { room } = await serve(t, ["--game", game]);
    const page = await visit(t, browser, `${site}?server=${new URL(room).origin}`, { viewport: VIEWPORT });
    t.after(() => page.close());
    page.setDefaultTimeout(PATIENCE_MS);
    await shows(page, "#status", "100 health · rifle: 30");
    await page.waitForFunction(isDrawn);
    await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2);
    await page.waitForFunction(() => document.pointerLockElement);
    await page.mouse.down();
    await shows(page, "#status", /rifle: [12]\d/);
    await page.mouse.up();
    return page;
  }

  await t.test("as Vite builds it", async (t) => {
    const files = await readdir(join(client, "dist"), { recursive: true });
    const origin = await host(t, Object.fromEntries(files.map((name) => [`/${name}`, join(client, "dist", name)])));
    await play(t, `${origin}index.html`);
  });

  await t.test("under Vite's dev server, through a reload of the game and of the rules", async (t) => {
    const page = await play(t, await devServer(t, client));
    await edit(game, 'name = "rifle"', 'name = "carbine"');
    await shows(page, "#status", "carbine: 30");
    await page.waitForFunction(isDrawn);
    await page.evaluate(skipScene);

    await edit(game, 'view = "first"', 'view = "top-down"');
    await page.waitForFunction(() => !document.pointerLockElement);
    await shows(page, "#news", "a new match begins");

    const greet = `override tick(room: Room) { super.tick(room); if (room.now() % 64 === 0) room.send(room.everyone(), "a", "<b>"); }`;
    await edit(join(project, "rules.ts"), "override kill(", `${greet}\noverride kill(`);
    await shows(page, "#news", "a: <b>");
  });
});

for (const flags of [[], ["--from", "teams"], ["--from", "coop"], ["--from", "ctf"]]) {
  test(`a new project in Go passes its test ${flags.join(" ")}`, async (t) => {
    const project = await newProject(t, "--go", ...flags);
    await run(project, "go", ["mod", "tidy"], { GOWORK: "off" });
    assert.match(await run(project, "go", ["test", "./..."], { GOWORK: "off" }), /^ok/);
  });
}
