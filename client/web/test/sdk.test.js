// The parts of the SDK that need no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Quaternion, Vector3 } from "three";
import { Controls } from "../dist/controls.js";
import { Core } from "../dist/core.js";
import { readTotals } from "../dist/generated/readers.js";
import { aimAt, babylonAxes, connect, threeAxes } from "../dist/index.js";
import { unframe } from "../dist/link/webtransport.js";
import { Reader } from "../dist/reader.js";
import { Session } from "../dist/session.js";
import { StatsWindow } from "../dist/stats.js";

const near = (got, want) => assert.ok(new Vector3().copy(got).distanceTo(want) < 1e-9, JSON.stringify({ got, want }));
const turn = (v, { x, y, z, w }) => new Vector3().copy(v).applyQuaternion(new Quaternion(x, y, z, w));

test("the core is at most 1.4 MB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(new URL("../dist/core.wasm", import.meta.url)));
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 1_400_000);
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
    const updBytes = { count: 60 * time, sum: 600 * (time + late), max: 20 };
    return { ...readTotals(new Reader(new Float64Array())), updBytes, snapshots: 90 * time, lost: 10 * late };
  };
  const statsWindow = new StatsWindow();
  for (let time = 0; time <= 10; time += 0.125) statsWindow.sample(time, () => totals(time));
  const { updBytes, sendRate, loss } = statsWindow.read(10, totals(10));
  assert.deepEqual([updBytes, sendRate, loss], [{ count: 600, mean: 15, max: 20, recent: 20 }, 60, 0.1]);
});

test("a descriptor that cannot be joined says why", async () => {
  const core = readFileSync(new URL("../dist/core.wasm", import.meta.url));
  const room = { url: "https://udp", dialect: "binary", wsUrl: "" };
  await assert.rejects(connect({}, { core }), { reason: "unreachable", message: /no url/ });
  await assert.rejects(connect({ ...room, dialect: "legacy" }, { core }), { reason: "incompatible", message: /client\/legacy/ });
  await assert.rejects(connect(room, { core }), { reason: "unreachable", message: /pass the option level/ });
  await assert.rejects(connect(room, { core, level: new Uint8Array(9) }), { reason: "incompatible", message: /level/ });
});

test("a core that cannot start says why", async () => {
  const room = { url: "https://udp", dialect: "binary" };
  const level = new Uint8Array(9);
  const needy = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 7, 1, 1, 97, 1, 98, 0, 0); // imports a.b
  for (const core of [Uint8Array.of(1, 2, 3), needy]) {
    await assert.rejects(connect(room, { core, level }), { reason: "incompatible", message: /^the option core is not a core/ });
  }
});

test("a core or a host of another revision is told which to upgrade", async () => {
  // A module whose only export is a function, revision, that returns a number.
  const coreOf = (revision) => {
    const types = [1, 5, 1, 96, 0, 1, 127];
    const functions = [3, 2, 1, 0];
    const exports = [7, 12, 1, 8, ...Buffer.from("revision"), 0, 0];
    const code = [10, 6, 1, 4, 0, 65, revision, 11];
    return Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, ...types, ...functions, ...exports, ...code);
  };
  await assert.rejects(Core.start(coreOf(1)), { reason: "incompatible", message: /has revision 1 .* rebuild the core/ });
  await assert.rejects(Core.start(coreOf(3)), { reason: "incompatible", message: /has revision 3 .* upgrade @hindsight/ });

  const core = await Core.start(readFileSync(new URL("../dist/core.wasm", import.meta.url)));
  assert.throws(() => core.call("level"), /this core has revision 2 .* its host another/);
});

test("downloads that break off or hang", async (t) => {
  const room = { url: "https://udp", dialect: "binary" };
  const fetch = t.mock.method(globalThis, "fetch", async () => {
    return new Response(new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) }));
  });
  const cutShort = { reason: "unreachable", message: /^the core .* cut short/ };
  await assert.rejects(connect(room, { core: "/cut.wasm", level: new Uint8Array(9) }), cutShort);

  fetch.mock.mockImplementation(() => new Promise(() => {}));
  const giveUp = new AbortController();
  const joining = connect(room, { core: "/slow.wasm", level: new Uint8Array(9), signal: giveUp.signal });
  giveUp.abort(new Error("gave up"));
  await assert.rejects(joining, /gave up/);
});

test("a press between two frames counts once", () => {
  const controls = new Controls();
  const buttonsAndTrigger = () => controls.stepArguments(true, false).filter((_, i) => i === 5 || i === 7);
  controls.set({ trigger: true, jump: true, buttons: 2 });
  controls.set({ trigger: false, jump: false, buttons: 0 });
  assert.deepEqual(
    [buttonsAndTrigger(), buttonsAndTrigger()],
    [
      [0x201, 1],
      [0, 0],
    ],
  );
});

test("a trigger held through a hitch goes on firing only an automatic weapon", () => {
  for (const automatic of [false, true]) {
    const controls = new Controls();
    const trigger = (drawing) => controls.stepArguments(drawing, automatic)[7];
    controls.set({ trigger: true });
    assert.deepEqual([true, false, true].map(trigger), [1, 0, +automatic]);
    controls.set({ trigger: false });
    controls.set({ trigger: true });
    assert.deepEqual([false, true, true].map(trigger), [0, 1, 1]);
  }
});

test("giving up while the welcome is awaited closes the link", async (t) => {
  const core = { input: () => core, call: () => {} };
  const link = { listen: () => {}, close: t.mock.fn() };
  const giveUp = new AbortController();
  const joining = Session.join({}, core, link, { signal: giveUp.signal });
  giveUp.abort(new Error("gave up"));
  await assert.rejects(joining, /gave up/);
  assert.equal(link.close.mock.callCount(), 1);
});
