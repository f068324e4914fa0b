// Starts what a test needs, all on loopback, and ends it with the test.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { NodePage } from "./nodepage.js";

export const WEB = join(import.meta.dirname, "..");
export const ROOT = join(WEB, "../..");
export const TOKEN = "test-token";

/** Set by `make test-long`. The tests in play/ then have their players in Chromium, and not in Node. */
export const LONG = process.env.LONG === "1";
/** Those that the pages of `players` have, the preferred one first. */
export const PLAYER_TRANSPORTS = LONG ? ["webtransport", "websocket"] : ["websocket"];

const TIMEOUT_MS = 180_000;
const CHROMIUM =
  process.env.CHROMIUM ||
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

/** A test that needs Chromium, and is skipped where there is none. */
export function browserTest(name, body) {
  return test(name, { skip: !CHROMIUM && "NO CHROMIUM", timeout: TIMEOUT_MS }, body);
}

/** A test whose pages come from `players`. */
export function playTest(name, body) {
  return LONG ? browserTest(name, body) : test(name, { timeout: TIMEOUT_MS }, body);
}

/** Runs a server, by default `hindsight serve`, and returns its room's address and a way to its admin routes. */
export async function serve(t, flags = [], command = [join(ROOT, "bin/hindsight"), "serve"], env = {}) {
  const state = await mkdtemp(join(tmpdir(), "hindsight-state-"));
  const child = spawn(command[0], [...command.slice(1), "--addr", "127.0.0.1:0", ...flags], {
    env: { ...process.env, HINDSIGHT_ADMIN_TOKEN: TOKEN, XDG_STATE_HOME: state, ...env },
  });
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const exited = once(child, "exit");
  const stop = (signal = "SIGINT") => child.kill(signal) && exited; // SIGTERM would wait for the players to leave
  t.after(() => stop());
  t.after(() => rm(state, { recursive: true, force: true }));
  for await (const room of createInterface(child.stdout)) {
    child.stdout.resume();
    const admin = async (method, path, body) => {
      const address = new URL(`/admin/rooms/main/${path}`, room);
      const response = await fetch(address, {
        method,
        headers: { authorization: `Bearer ${TOKEN}` },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.json();
    };
    return { room, admin, stop };
  }
  await finished(child.stderr);
  throw new Error(`the server did not start:\n${log}`);
}

/** Runs a command to its end, and returns what it printed. */
export async function run(cwd, command, args, env) {
  const running = promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env } });
  return (await running.catch((error) => assert.fail(error.message + error.stdout))).stdout.trim();
}

/** Makes a folder that goes with the test. */
export async function temporary(t) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "hindsight-")));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns a level in OBJ: a floor between walls, which are so many metres from its middle. */
export const yard = (half) =>
  [
    ...[0, 3].flatMap((y) => [
      `v -${half} ${y} -${half}`,
      `v -${half} ${y} ${half}`,
      `v ${half} ${y} ${half}`,
      `v ${half} ${y} -${half}`,
    ]),
    ...["f 1 2 3 4", "f 1 5 6 2", "f 2 6 7 3", "f 3 7 8 4", "f 4 8 5 1"],
  ].join("\n");

/** Serves a game file, which may name yard.obj, 30 m square and with nothing to hide behind. `save` writes a file beside it. */
export async function serveGame(t, game, flags = []) {
  const folder = await temporary(t);
  const save = (name, content) => writeFile(join(folder, name), content);
  await save("yard.obj", yard(15));
  await save("game.toml", game);
  return { ...(await serve(t, ["--game", join(folder, "game.toml"), ...flags])), save };
}

/** A game for `serveGame` that kills with one shot, and holds a seat for longer than a test may run. */
export const RANGE = `name = "range"
view = "top-down"
level = { file = "yard.obj" }
rules = { mode = "deathmatch", resume = "5m", respawn_delay = "100ms" }
net = { max_rewind = "2s" }
weapon = [{ name = "rifle", mode = "automatic", interval = "100ms", magazine = 1000, damage = 1000 }]
`;

/** Makes keys, and returns the flags of a server that trusts them and a way to sign its tickets. */
export async function backend(t) {
  const cwd = await temporary(t);
  const ticket = async (...args) =>
    (await promisify(execFile)(join(ROOT, "bin/hindsight"), ["ticket", ...args], { cwd })).stdout.trim();
  await ticket("keygen");
  return {
    flags: ["--ticket-key", join(cwd, "ticket.pub"), "--server", "eu1"],
    sign: (player, ...more) => ticket("sign", "--server", "eu1", "--player", player, ...more),
  };
}

export async function launch(t, args = []) {
  const { chromium } = await import("playwright-core"); // which is slow to load
  const browser = await chromium.launch({ executablePath: CHROMIUM, args });
  t.after(() => browser.close());
  return browser;
}

/** Opens a page, and fails the test if it throws. */
export async function visit(t, browser, address, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => {
    if (errors.length > 0) throw errors[0];
  });
  await page.goto(address);
  return page;
}

/** Gives a page of `host` the globals of player.js. */
export async function equip(page) {
  await page.evaluate(async () => void Object.assign(window, await import("/test/player.js")));
  return page;
}

export const seat = (page, room, options = {}) => page.evaluate(([room, options]) => enter(room, options), [room, options]);

/** Returns the error of a join that must fail, as text. */
export const refusal = (page, room, options = {}) =>
  page.evaluate(([room, options]) => enter(room, options).catch((e) => `${e.name} ${e.reason}: ${e.message}`), [room, options]);

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** Runs in a page. Without a GPU, drawing the scene can take so long that the server refuses every shot as late. */
export function skipScene() {
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    WebGL2RenderingContext.prototype[name] = () => {};
  }
}

/** Opens pages that have the globals of player.js: in Node or, with LONG, in Chromium. `files` is as for `host`. */
export async function players(t, count, files = {}) {
  const origin = await host(t, files);
  if (!LONG) return Promise.all(Array.from({ length: count }, () => NodePage.open(t, origin)));
  const browser = await launch(t);
  const open = async () => {
    const page = await visit(t, browser, origin);
    return equip(page);
  };
  return Promise.all(Array.from({ length: count }, open));
}

/** Serves this folder, and an empty page at /, from an origin of its own. `files` names more files, by their paths there. */
export async function host(t, files = {}) {
  const types = { ".js": "text/javascript", ".wasm": "application/wasm", ".html": "text/html" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname;
    const body = path === "/" ? "<!doctype html>" : await readFile(files[path] ?? join(WEB, path)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": types[extname(path)] ?? "text/html" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
