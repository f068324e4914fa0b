// The parts of the SDK that need no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Quaternion, Vector3 } from "three";
import { aimAt, babylonAxes, connect, threeAxes } from "../dist/index.js";
import { openLink } from "../dist/link/open.js";
import { unframe } from "../dist/link/webtransport.js";
import { Meter } from "../dist/stats.js";

const near = (got, want) => assert.ok(new Vector3().copy(got).distanceTo(want) < 1e-9, JSON.stringify({ got, want }));
const turn = (v, { x, y, z, w }) => new Vector3().copy(v).applyQuaternion(new Quaternion(x, y, z, w));

test("the core is at most 1.2 MB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(new URL("../dist/core.wasm", import.meta.url)));
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 1_200_000);
});

for (const [engine, axes, ahead] of [
  ["three.js", threeAxes, -1],
  ["Babylon", babylonAxes, 1],
]) {
  test(`the axes of ${engine}`, () => {
    const v = { x: 1, y: 2, z: 3 };
    near(axes.vec(v), { x: -2, y: 3, z: ahead });
    near(axes.from(axes.vec(v)), v);
    assert.deepEqual([...axes.triangles(Float32Array.of(1, 2, 3))], [-2, 3, ahead]);

    const q = new Quaternion(1, 2, 3, 4).normalize();
    near(turn(axes.vec(v), axes.quat(q)), axes.vec(turn(v, q)));

    const camera = axes.aim(aimAt({ x: 0, y: 0, z: 0 }, v));
    near(turn({ x: 0, y: 0, z: ahead * Math.sqrt(14) }, camera), axes.vec(v));
    assert.ok(Math.abs(turn({ x: 1, y: 0, z: 0 }, camera).y) < 1e-9, "the camera rolls");
  });
}

test("events come whole, however the stream is cut", () => {
  const stream = Uint8Array.of(0, 2, 7, 8, 0, 0, 1, 0, ...Array(256).fill(9), 0, 1, 5);
  for (const size of [1, 2, 3, 100, stream.length]) {
    const events = [];
    const take = unframe((payload) => events.push([...payload]));
    for (let at = 0; at < stream.length; at += size) take(stream.subarray(at, at + size));
    assert.deepEqual(events, [[7, 8], [], Array(256).fill(9), [5]]);
  }
});

test("recent figures cover about the last second", () => {
  // Each second 60 upds of 10 bytes and 90 snapshots; from the fifth on they have 20 bytes, and 10 snapshots are lost.
  const totals = (time) => {
    const late = Math.max(time - 5, 0);
    return Float64Array.of(0, 0, 0, 60 * time, 600 * (time + late), 20, ...Array(15).fill(0), 90 * time, 10 * late, 0, 0, 0);
  };
  const meter = new Meter();
  for (let time = 0; time <= 10; time += 0.125) meter.sample(time, () => totals(time));
  const { updBytes, sendRate, loss } = meter.read(10, totals(10));
  assert.deepEqual([updBytes, sendRate, loss], [{ count: 600, mean: 15, max: 20, recent: 20 }, 60, 0.1]);
});

test("WebSocket is tried within 2 s of silence on UDP, which is then given up", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const made = [];
  globalThis.WebTransport = class {
    ready = new Promise(() => {});
    closed = this.ready;
    close = () => made.push("hung up");
  };
  globalThis.WebSocket = class {
    constructor(address) {
      made.push(address);
      queueMicrotask(() => this.onopen());
    }
  };
  const opening = openLink({ url: "https://udp", wsUrl: "ws://tcp" }, {});
  t.mock.timers.tick(1200);
  assert.deepEqual(made, []);
  t.mock.timers.tick(100);
  assert.equal((await opening).transport, "websocket");
  assert.deepEqual(made, ["ws://tcp", "hung up"]);
});

test("a descriptor that cannot be joined says why", async () => {
  const core = readFileSync(new URL("../dist/core.wasm", import.meta.url));
  const room = { url: "https://udp", dialect: "binary", wsUrl: "" };
  await assert.rejects(connect({}, { core }), { reason: "unreachable", message: /no url/ });
  await assert.rejects(connect({ ...room, dialect: "legacy" }, { core }), { reason: "incompatible", message: /client\/legacy/ });
  await assert.rejects(connect(room, { core }), { reason: "unreachable", message: /pass the option level/ });
  await assert.rejects(connect(room, { core, level: new Uint8Array(9) }), { reason: "incompatible", message: /level/ });
});
