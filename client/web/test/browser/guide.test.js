// The SDK as a game outside this checkout has it: from its tarball.
import assert from "node:assert/strict";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { browserTest, launch, ROOT, run, serve, temporary, visit, WEB } from "../harness.js";

const VIEWPORT = { width: 320, height: 180 };
const PATIENCE_MS = 90_000;

// The docs' samples are checked too, but as JavaScript they would pass if the package's types were all `any`.
const TYPED = `
import { type Client, connect } from "@hindsight/client";
import { connect as connectLegacy } from "@hindsight/client/legacy";

const client: Client = await connect("");
// @ts-expect-error
client.on("verdict", (verdict) => verdict.nonsense);
// @ts-expect-error
await connectLegacy("", {});
`;

/** Makes the project of docs/client.md, with the checkout's three.js in place of the registry's. */
async function guideProject(t) {
  const project = await temporary(t);
  const offline = ["--offline", "--ignore-scripts", "--no-audit", "--no-update-notifier", "--cache", join(project, ".npm")];
  const tarball = await run(WEB, "npm", ["pack", "--silent", "--pack-destination", project, ...offline]);
  await writeFile(join(project, "package.json"), "{}");
  await run(project, "npm", ["install", `./${tarball}`, ...offline]);
  await mkdir(join(project, "node_modules/@types"));
  for (const name of ["three", "@types/three"]) {
    await symlink(join(WEB, "node_modules", name), join(project, "node_modules", name));
  }

  const guide = await readFile(join(ROOT, "docs/client.md"), "utf8");
  assert.ok(guide.includes(`dist/${tarball}`), `the guide does not install ${tarball}`);
  const firstBlock = (language) => guide.split(`\`\`\`${language}\n`)[1].split("```")[0];
  await writeFile(join(project, "index.html"), firstBlock("html"));
  await writeFile(join(project, "main.js"), firstBlock("js"));
  return project;
}

/** Says whether the picture has several colours. It must run within a frame: a WebGL canvas is blank afterwards. */
function isDrawn() {
  const canvas = document.querySelector("canvas");
  const context = new OffscreenCanvas(64, 36).getContext("2d");
  context.drawImage(canvas, 0, 0, 64, 36);
  return new Set(new Uint32Array(context.getImageData(0, 0, 64, 36).data.buffer)).size > 2;
}

browserTest("the guide's client, from the tarball", async (t) => {
  const [root, browser] = await Promise.all([guideProject(t), launch(t)]);
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root, logLevel: "error", server: address, preview: address };

  async function play(t, site) {
    t.after(() => site.close());
    const { room } = await serve(t);
    const page = await visit(t, browser, `${site.resolvedUrls.local[0]}?room=${room}`, { viewport: VIEWPORT });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.waitForSelector("canvas"); // so that the check comes after the page's own callback in each frame
    await page.waitForFunction(isDrawn);
    await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2);
    await page.waitForFunction(() => document.pointerLockElement);
    await page.mouse.down();
    await page.locator("#status", { hasText: /^(wall|miss): 0 damage, rewound \d+ ms$/ }).waitFor();
    await page.close();
  }

  await t.test("type-checks", async () => {
    await writeFile(join(root, "typed.mts"), TYPED);
    const tsc = [join(WEB, "node_modules/typescript/bin/tsc"), "--noEmit", "--target", "es2022", "--types", ""];
    assert.equal(await run(root, process.execPath, [...tsc, "--strict", "--module", "nodenext", "typed.mts"]), "");
  });

  await t.test("joins, draws and shoots under Vite's dev server", async (t) => {
    await play(t, await (await createServer(config)).listen());
  });

  await t.test("joins, draws and shoots as Vite builds it", async (t) => {
    await build(config);
    await play(t, await preview(config));
  });
});
