// The playground with a game's own art: a textured level, and a character that can aim, lean and lie down.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { browserTest, LONG, launch, serve, shows, temporary, visit } from "../harness.js";

const VIEWPORT = { width: 320, height: 180 };

/** Returns a PNG image of one pixel. */
function pixel(...rgb) {
  const chunk = (type, data) => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    const gzipped = gzipSync(framed.subarray(4, -4)); // whose trailer has the same checksum
    framed.writeUInt32BE(gzipped.readUInt32LE(gzipped.length - 8), framed.length - 4);
    return framed;
  };
  const header = chunk("IHDR", Buffer.of(0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0));
  const pixels = chunk("IDAT", deflateSync(Buffer.of(0, ...rgb)));
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), header, pixels, chunk("IEND", Buffer.alloc(0))]);
}

// Z-up and in centimetres: a floor, and ahead of the spawn a clip, then a green door, then a magenta wall.
const upright = (name, y, size, mesh) => ({
  name,
  mesh,
  translation: [0, y, 0],
  rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
  scale: [size, size, 1],
});
const square = (material) => ({ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material }] });
const unlit = (index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } }, extensions: { KHR_materials_unlit: {} } });
const CORNERS = Float32Array.of(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
const LEVEL = {
  asset: { version: "2.0" },
  nodes: [
    { name: "floor", mesh: 0, scale: [2000, 2000, 1] },
    { name: "spawn" },
    upright("clip", 500, 900, 1),
    upright("door", 600, 300, 2),
    upright("wall", 900, 900, 3),
  ],
  meshes: [square(), square(0), square(1), square(2)],
  materials: [{}, unlit(0), unlit(1)],
  textures: [{ source: 0 }, { source: 1 }],
  images: [{ uri: "green.png" }, { uri: "magenta.png" }],
  accessors: ["VEC3", "VEC2"].map((type) => ({ bufferView: 0, componentType: 5126, type, count: 4 })),
  bufferViews: [{ buffer: 0, byteLength: CORNERS.byteLength }],
  buffers: [{ uri: "level.bin" }],
};

const GAME = `name = "gallery"
view = "third"
level = { file = "level.gltf", up = "z", scale = 0.01 }
rules = { mode = "deathmatch" }
net = { max_rewind = "2s" }
surface = [{ match = "clip", blocks = ["bodies"] }]
entity = [{ name = "door", shape = "door", health = 1 }]
body = [{ name = "soldier", character = "figure", prone = true, lean = true }]
weapon = [{ name = "rifle", interval = "100ms", magazine = 1000, damage = 1, spread = 5, sights = { spread = 1, zoom = 2 } }]
`;

/**
 * Runs in a page. Without a GPU, drawing every frame can take so long that the server refuses every shot as late. So
 * only `middle` draws one, and returns its colour near the middle. `skinned` says whether a skinned mesh was to be drawn.
 */
function drawOnRequest() {
  let drawing = false;
  const isSkinned = new WeakMap();
  const gl = WebGL2RenderingContext.prototype;
  const { useProgram } = gl;
  gl.useProgram = function (program) {
    if (!isSkinned.has(program)) isSkinned.set(program, this.getAttribLocation(program, "skinIndex") >= 0);
    window.skinned ||= isSkinned.get(program);
    useProgram.call(this, program);
  };
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    const draw = gl[name];
    gl[name] = function (...args) {
      if (drawing) draw.apply(this, args);
    };
  }
  window.middle = async () => {
    drawing = true;
    await new Promise(requestAnimationFrame);
    drawing = false;
    const context = new OffscreenCanvas(9, 9).getContext("2d");
    context.drawImage(document.getElementById("view"), 0, 0, 9, 9);
    return [...context.getImageData(4, 4, 1, 1).data.subarray(0, 3)].map((value) => Math.round(value / 255)).join("");
  };
}

async function open(t, prepare = () => {}) {
  const folder = await temporary(t);
  const files = { "game.toml": GAME, "level.gltf": JSON.stringify(LEVEL), "level.bin": CORNERS };
  Object.assign(files, { "green.png": pixel(0, 255, 0), "magenta.png": pixel(255, 0, 255) });
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  const { room } = await serve(t, ["--game", join(folder, "game.toml")]);
  const page = await visit(t, await launch(t), new URL("/", room).href, { viewport: VIEWPORT });
  page.setDefaultTimeout(60_000);
  await page.evaluate(drawOnRequest);
  await prepare(page);
  await page.click("#play");
  await shows(page, "#health", /^[1-9]/);
  await page.waitForSelector("body.aiming", { state: "attached" });
  return { page, save: (name, content) => writeFile(join(folder, name), content) };
}

/** Waits until a function of the page returns a value. The test's own timeout bounds it. */
async function until(page, read, want) {
  while ((await page.evaluate(read)) !== want) await new Promise((resolve) => setTimeout(resolve, 100));
}

const ringRadius = () => Math.round(document.getElementById("spread").getBoundingClientRect().width / 2);
/** In pixels, under the third-person camera's 60°. */
const coneRadius = (degrees, zoom) =>
  Math.round(((VIEWPORT.height / 2) * zoom * Math.tan((degrees * Math.PI) / 180)) / Math.tan(Math.PI / 6));

browserTest("the playground draws a game's own level and character, and its spread at its true size", async (t) => {
  const { page } = await open(t);
  assert.deepEqual(await page.locator("#help .own-key").allTextContents(), ["Q lean left", "E lean right", "Z prone", "RMB aim"]);
  await until(page, () => window.skinned, true);
  await until(page, () => middle(), "010");

  await until(page, ringRadius, coneRadius(5, 1));
  await page.mouse.down({ button: "right" });
  await until(page, ringRadius, coneRadius(1, 2));

  await page.mouse.down();
  await page.waitForSelector("#marker.entity.fatal", { state: "attached" });
  await page.mouse.up();
  await until(page, () => middle(), "101");
  assert.equal(await page.textContent("#warning"), "");
});

/** Runs in a page. `held` counts what the GPU holds. */
function countResources() {
  const gl = WebGL2RenderingContext.prototype;
  const live = { Buffer: new Set(), Texture: new Set(), Program: new Set(), VertexArray: new Set(), Framebuffer: new Set() };
  for (const [name, set] of Object.entries(live)) {
    const create = gl[`create${name}`];
    const remove = gl[`delete${name}`];
    gl[`create${name}`] = function () {
      const made = create.call(this);
      set.add(made);
      return made;
    };
    gl[`delete${name}`] = function (resource) {
      set.delete(resource);
      remove.call(this, resource);
    };
  }
  window.held = () => Object.fromEntries(Object.entries(live).map(([name, set]) => [name, set.size]));
}

if (LONG) {
  browserTest("the playground draws each saved texture and character, and frees the last", async (t) => {
    const { page, save } = await open(t, (page) => page.evaluate(countResources));
    const counts = [];
    for (let i = 1; i <= 12; i++) {
      const shade = i % 2 ? [255, i, 0] : [i, 0, 255];
      await save("green.png", pixel(...shade));
      await save(
        "game.toml",
        GAME.replace("gallery", `gallery${i}`).replace("lean = true", `lean = true, movement.height = 1.7${i}`),
      );
      await shows(page, "#game", new RegExp(`gallery${i}$`));
      await until(page, () => middle(), i % 2 ? "100" : "001");
      await page.evaluate(() => Object.assign(window, { skinned: false }) && null);
      await until(page, () => window.skinned, true);
      if (i !== 2 && i !== 12) continue;
      // What is on screen differs from one moment to the next, so this counts what outlasts it.
      assert.equal(await page.textContent("#warning"), "");
      await page.evaluate(() => document.getElementById("leave").click());
      counts.push(await page.evaluate(() => held()));
      await page.click("#play");
      await page.waitForSelector("#menu", { state: "hidden" });
    }
    for (const [name, count] of Object.entries(counts[1])) {
      assert.ok(count < counts[0][name] + 10, `ten reloads have left a ${name} each: ${JSON.stringify(counts)}`);
    }
  });

  browserTest("the playground plays on without models that fail to load, and says so", async (t) => {
    const { page } = await open(t, (page) => page.route("**/models/*", (route) => route.fulfill({ body: "glTF, cut short" })));
    await shows(page, "#warning", /this is its collision mesh.*each soldier is drawn as its hitboxes/s);
    await page.mouse.down();
    await page.waitForSelector("#marker.entity.fatal", { state: "attached" });
    assert.equal(await page.evaluate(() => window.skinned), false);
  });
}
