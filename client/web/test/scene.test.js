// The playground's scene of entities, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { Matrix4, Plane, Vector3 } from "three";
import { WEB } from "./harness.js";

const { outputFiles } = await build({
  absWorkingDir: WEB,
  entryPoints: ["playground/scene/entities.ts"],
  bundle: true,
  format: "esm",
  write: false,
});
const { Entities } = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);

const BOX = { min: { x: -1, y: -1, z: 0 }, max: { x: 1, y: 1, z: 2 } };
const SOLID = { bodies: true, shots: true, sight: true };
const GAME = { entityKinds: [{ name: "crate", box: BOX, blocks: SOLID, health: 10, gives: null }], weapons: [] };
const VIEWER = { team: 1, inside: 0 };

/** Returns a crate whose height is its id. */
function crate(id, more = {}) {
  const place = { position: { x: 0, y: 0, z: id }, facing: { x: 0, y: 0, z: 0, w: 1 }, box: BOX, part: null };
  return { id, kind: "crate", ...place, team: 0, carrier: null, active: true, hidden: false, health: 10, ...more };
}

function change(scene, changes, viewer = VIEWER) {
  scene.update({ added: [], changed: [], removed: [], ...changes }, viewer);
}

/** Returns, for each draw call, the heights of what it draws. */
function drawCalls(scene) {
  const calls = [];
  scene.traverseVisible((mesh) => {
    if (!mesh.isInstancedMesh) return;
    const heightOf = (i) => new Vector3().setFromMatrixPosition(new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i)).y;
    calls.push(Array.from({ length: mesh.count }, (_, i) => heightOf(i)).sort((a, b) => a - b));
  });
  return calls;
}

test("4,096 entities of one shape take one draw call, as they come, move and go", () => {
  const scene = new Entities(GAME, [], new Plane(), []);
  const ids = Array.from({ length: 4096 }, (_, i) => i);
  change(scene, { added: ids.map((id) => crate(id)) });
  assert.deepEqual(drawCalls(scene), [ids]);

  const kept = ids.filter((id) => id % 3 === 1);
  change(scene, { removed: ids.filter((id) => id % 3 !== 1).map((id) => crate(id)) });
  change(scene, { changed: kept.map((id) => crate(id, { position: { x: 0, y: 0, z: id + 0.5 } })) });
  assert.deepEqual(drawCalls(scene), [kept.map((id) => id + 0.5)]);

  change(scene, { removed: kept.map((id) => crate(id)) });
  assert.deepEqual(drawCalls(scene), []);
});

test("parts that are copies share a draw call", () => {
  const part = (size) => ({ surfaces: [{ blocks: SOLID, triangles: Float32Array.of(0, 0, 0, size, 0, 0, 0, size, 0) }] });
  const scene = new Entities(GAME, [part(1), part(2), part(1)], new Plane(), []);
  change(scene, { added: [0, 1, 2].map((id) => crate(id, { part: id })) });
  assert.deepEqual(drawCalls(scene), [[0, 2], [1]]);
});

test("an entity is left out while it is hidden or would be in the camera, and drawn apart while inactive", () => {
  const scene = new Entities(GAME, [], new Plane(), []);
  change(scene, { added: [crate(1), crate(2, { carrier: 0 }), crate(3, { carrier: 5, hidden: true })] });
  assert.deepEqual(drawCalls(scene), [[1]]);
  change(scene, {}, { ...VIEWER, inside: null });
  assert.deepEqual(drawCalls(scene), [[1, 2]]);
  change(scene, { changed: [crate(1, { active: false })] }, { ...VIEWER, inside: null });
  assert.deepEqual(drawCalls(scene), [[2], [1]]);
});
