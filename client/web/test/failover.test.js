// Choosing a transport and moving between the two, on fake ones and a virtual clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect as connectLegacy } from "../dist/legacy/index.js";
import { DATAGRAM, EVENT } from "../dist/link/link.js";
import { openLink } from "../dist/link/open.js";
import { unframe } from "../dist/link/webtransport.js";

const ROOM = { url: "https://udp", wsUrl: "ws://tcp", dialect: "legacy" };
const STEP_MS = 50;
const MOVE_MS = 4500;
const WAYS = ["events up", "events down", "datagrams up", "datagrams down"];
const PING = 1;
const PONG = 2;
const MOVE = 3;
const MOVED = 4;
const WAIT = 5;

/** The server's end of a connection. Where its transport has stalled, events wait and datagrams are lost. */
class Wire {
  up = [];
  down = [];
  /** Every event that the client has written. */
  written = [];
  closed = false;
  session = null;

  constructor(net, transport, deliver) {
    Object.assign(this, { transport, deliver, stalled: () => net.stalled[transport] });
    net.wires.push(this);
  }

  write(channel, payload) {
    if (channel === EVENT) this.written.push(Buffer.from(payload));
    if (channel === EVENT || !this.stalled().includes("datagrams up")) this.up.push([channel, Buffer.from(payload)]);
  }

  /** Removes from a queue the messages that can pass. */
  take(direction) {
    const waits = ([channel]) => channel === EVENT && this.stalled().includes(`events ${direction}`);
    const passing = this[direction].filter((message) => !waits(message));
    this[direction] = this[direction].filter(waits);
    return passing;
  }

  send(channel, payload) {
    if (channel === EVENT || !this.stalled().includes("datagrams down")) this.down.push([channel, Uint8Array.from(payload)]);
  }
}

/** A session at a server that follows docs/protocol.md. */
class ServerSession {
  sent = [];
  heard = [];
  datagrams = 0;
  acked = 0;

  constructor(net, wire) {
    Object.assign(this, { net, wire, secret: Buffer.alloc(16, net.sessions.push(this)) });
  }

  say(text) {
    this.sent.push(text);
    this.wire.send(EVENT, Buffer.from(text));
  }

  receive(channel, payload) {
    if (channel === DATAGRAM) this.datagrams += 1;
    else if (payload[0] !== 0) this.heard.push(String(payload));
    else if (payload[1] === PING) this.answer(PONG, payload);
    else if (payload[1] === MOVE)
      this.net.sessions.find(({ secret }) => secret.equals(payload.subarray(10))).moveTo(this.wire, payload);
  }

  moveTo(wire, move) {
    this.wire.session = { receive() {} };
    this.wire = wire;
    wire.session = this;
    this.answer(MOVED, move);
    for (const text of this.sent.slice(this.acked)) wire.send(EVENT, Buffer.from(text));
  }

  answer(kind, request) {
    this.acked = request.readUint32BE(2);
    const answer = Buffer.from([0, kind, ...Array(8).fill(0), ...(this.answered ? [] : this.secret)]);
    answer.writeUint32BE(this.heard.length, 2);
    answer.writeUint32BE(this.datagrams, 6);
    this.wire.send(EVENT, answer);
    this.wire.send(DATAGRAM, [0]);
    this.answered = true;
  }
}

/** Puts fakes in the place of both transports and of the timers. */
function network(t, stalled = {}) {
  const net = { wires: [], sessions: [], stalled: { webtransport: [], websocket: [], ...stalled }, now: 0, each: () => {} };
  const timers = new Map();
  const start = (repeats) => (run, ms) => {
    const timer = Symbol();
    timers.set(timer, { run, ms, repeats, due: net.now + ms });
    return timer;
  };
  t.mock.method(globalThis, "setTimeout", start(false));
  t.mock.method(globalThis, "setInterval", start(true));
  for (const name of ["clearTimeout", "clearInterval"]) t.mock.method(globalThis, name, (timer) => timers.delete(timer));

  const never = new Promise(() => {});
  globalThis.WebTransport = class {
    ready = net.stalled.webtransport.includes("handshake") ? never : Promise.resolve();
    closed = never;

    constructor() {
      const down = [];
      const readable = (channel) =>
        new ReadableStream({
          start: (controller) => {
            down[channel] = controller;
          },
        });
      const frame = (payload) => Uint8Array.of(payload.length >> 8, payload.length, ...payload);
      const wire = new Wire(net, "webtransport", (channel, payload) =>
        down[channel].enqueue(channel === EVENT ? frame(payload) : payload),
      );
      this.close = () => void Object.assign(wire, { closed: true });
      this.datagrams = {
        readable: readable(DATAGRAM),
        writable: new WritableStream({ write: (bytes) => wire.write(DATAGRAM, bytes) }),
      };
      const writable = new WritableStream({ write: unframe((bytes) => wire.write(EVENT, bytes)), close: this.close });
      this.createBidirectionalStream = async () =>
        net.stalled.webtransport.includes("stream") ? never : { readable: readable(EVENT), writable };
    }
  };
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;

    constructor() {
      const wire = new Wire(net, "websocket", (channel, payload) =>
        this.onmessage?.({ data: Uint8Array.of(channel, ...payload).buffer }),
      );
      this.send = (message) => wire.write(message[0], message.subarray(1));
      this.close = () => void Object.assign(wire, { closed: true });
      wire.closed = net.stalled.websocket.includes("refused");
      queueMicrotask(() => (wire.closed ? this.onclose() : this.onopen()));
    }
  };

  net.timers = timers;
  net.open = () => net.wires.filter((wire) => !wire.closed).map((wire) => wire.transport);
  net.run = async (ms) => {
    for (const end = net.now + ms; net.now < end; ) {
      await new Promise(setImmediate);
      net.now += STEP_MS;
      net.each();
      for (const wire of net.wires.filter(({ closed }) => !closed && !net.serverStopped)) {
        wire.session ??= new ServerSession(net, wire);
        for (const message of wire.take("up")) wire.session.receive(...message);
        for (const message of wire.take("down")) wire.deliver(...message);
      }
      await new Promise(setImmediate);
      for (const [timer, entry] of timers) {
        if (entry.due > net.now || net.now % (net.throttleMs ?? STEP_MS) !== 0) continue;
        entry.due = net.now + entry.ms;
        if (!entry.repeats) timers.delete(timer);
        entry.run();
      }
    }
  };
  net.settle = async (promise) => {
    let settled = false;
    promise
      .catch(() => {})
      .then(() => {
        settled = true;
      });
    while (!settled) await net.run(STEP_MS);
    return promise;
  };
  return net;
}

/** Joins, and has both ends send a numbered event at each step. */
async function play(net, options = {}, padding = "") {
  const link = await net.settle(openLink(ROOM, options));
  const game = { link, heard: [], sent: [], datagrams: 0, ends: 0 };
  link.listen(
    (channel, payload) => {
      if (channel === EVENT) game.heard.push(String(Buffer.from(payload)));
      else game.datagrams += 1;
    },
    () => {
      game.ends += 1;
    },
  );
  const server = net.wires.findLast((wire) => wire.transport === link.transport).session;
  const talk = () => {
    game.sent.push(`up ${game.sent.length}`);
    link.send(EVENT, Buffer.from(game.sent.at(-1)));
    server.say(`down ${server.sent.length}${padding}`);
  };
  net.each = talk;
  game.server = server;
  /** Checks that only one connection is open, that datagrams flow, and that each event has come once and in order. */
  game.expect = async (transport) => {
    net.each = () => {};
    game.datagrams = 0;
    server.wire.send(DATAGRAM, [2]);
    await net.run(4 * STEP_MS);
    net.each = talk;
    assert.deepEqual([link.transport, net.open(), game.ends, game.datagrams], [transport, [transport], 0, 1]);
    assert.deepEqual([game.heard, server.heard], [server.sent, game.sent]);
  };
  return game;
}

test("a healthy join takes one round trip, and never opens a WebSocket", async (t) => {
  const net = network(t);
  const game = await play(net);
  assert.equal(net.now, STEP_MS);
  await net.run(20_000);
  await game.expect("webtransport");
  assert.equal(net.wires.length, 1);
  game.link.close();
  await net.run(2000);
  assert.deepEqual([net.open(), net.timers.size], [[], 0]);
});

for (const stall of ["handshake", "stream", "events up", "events down"]) {
  test(`WebSocket wins within 2 s if WebTransport stalls at: ${stall}`, async (t) => {
    const net = network(t, { webtransport: [stall] });
    const game = await play(net);
    assert.ok(net.now > 1200 && net.now < 2000, `${net.now} ms`);
    await net.run(500);
    await game.expect("websocket");
    for (const event of net.wires[0].written) assert.deepEqual([...event], [0, PING, 0, 0, 0, 0, 0, 0, 0, 0]);
  });
}

test("a join that fails says what became of each transport", async (t) => {
  const net = network(t, { webtransport: ["events down"], websocket: ["refused"] });
  const message = /webtransport: it opened, but carried no answer in 10 s; websocket: ws:..tcp did not accept the connection$/;
  await assert.rejects(net.settle(openLink(ROOM, {})), { reason: "unreachable", message });
  await net.run(STEP_MS);
  assert.deepEqual(net.open(), []);
});

for (const stalled of [...WAYS.map((way) => [way]), WAYS]) {
  test(`play moves to the other transport, and back, at a stall of ${stalled}`, async (t) => {
    const net = network(t);
    const game = await play(net);
    await net.run(2000);
    net.stalled.webtransport = stalled;
    await net.run(MOVE_MS);
    await game.expect("websocket");
    net.stalled = { webtransport: [], websocket: stalled };
    await net.run(MOVE_MS);
    await game.expect("webtransport");
  });
}

test("where datagrams never flow, WebTransport is tried ever more rarely, and used once it works", async (t) => {
  const net = network(t, { webtransport: ["datagrams down"] });
  const game = await play(net);
  await net.run(MOVE_MS);
  await game.expect("websocket");
  await net.run(60_000);
  await game.expect("websocket");
  assert.equal(net.wires.length, 3);
  net.stalled.webtransport = [];
  await net.run(20_000);
  await game.expect("webtransport");
});

test("a spare whose stream never opens is given up, and a later one is used", async (t) => {
  const net = network(t, { webtransport: ["stream"] });
  const game = await play(net);
  await net.run(30_000);
  await game.expect("websocket");
  net.stalled.webtransport = [];
  await net.run(50_000);
  await game.expect("webtransport");
});

test("a forced transport is never left for the other", async (t) => {
  const net = network(t);
  const game = await play(net, { transport: "webtransport" });
  net.wires[0].stalled = () => WAYS;
  await net.run(MOVE_MS);
  await game.expect("webtransport");
  assert.equal(net.wires.length, 2);
});

test("a stall of the server and a short outage move nothing", async (t) => {
  const net = network(t);
  const game = await play(net);
  net.serverStopped = true;
  await net.run(6000);
  net.serverStopped = false;
  await net.run(3000);
  await game.expect("webtransport");

  net.stalled = { webtransport: WAYS, websocket: WAYS };
  await net.run(2000);
  net.stalled.websocket = [];
  await net.run(1000); // in which QUIC is still backing off
  net.stalled.webtransport = [];
  await net.run(3000);
  await game.expect("webtransport");
  assert.equal(game.server.wire, net.wires[0]);
});

test("a client that is told to wait neither moves nor gives up, and stops its pings", async (t) => {
  const net = network(t);
  const game = await play(net);
  await net.run(1000);
  const [wire] = net.wires;
  const written = wire.written.length;
  net.serverStopped = true;
  net.each = () => net.now % 500 === 0 && wire.deliver(EVENT, Uint8Array.of(0, WAIT, ...Array(8).fill(0)));
  await net.run(40_000);
  assert.ok(wire.written.length - written <= 2);
  net.serverStopped = false;
  await net.run(3000);
  await game.expect("webtransport");
  assert.equal(net.wires.length, 1);
});

for (const throttleMs of [1000, 60_000]) {
  test(`a hidden tab whose timers run every ${throttleMs} ms sees no stall, and acknowledges events`, async (t) => {
    const net = network(t);
    const game = await play(net, {}, " ".repeat(200));
    net.throttleMs = throttleMs;
    await net.run(5.5 * throttleMs);
    await game.expect("webtransport");
    assert.equal(net.wires.length, 1);
    assert.ok(game.server.sent.length - game.server.acked < 100);
  });
}

for (const [stalled, seconds] of [
  [WAYS, 8],
  [["events down"], 29],
]) {
  test(`with nowhere to go, a stall of ${stalled} is lost after ${seconds} s`, async (t) => {
    const net = network(t, { websocket: ["refused"] });
    const game = await play(net);
    await net.run(1000);
    net.stalled.webtransport = stalled;
    await net.run(1000 * seconds - 500);
    assert.equal(game.ends, 0);
    await net.run(4000);
    assert.deepEqual([game.ends, net.open(), net.timers.size], [1, [], 0]);
  });
}

test("the legacy adapter spends its ticket on the winner, and its page hears nothing of a move", async (t) => {
  const net = network(t, { webtransport: ["events down"] });
  const connection = await net.settle(connectLegacy(ROOM, { id: "a", ticket: "secret" }));
  const heard = [];
  for (const type of ["event", "state", "close"]) connection.on(type, (message) => heard.push(message));
  await net.run(1000);
  const { session } = net.wires[1];
  net.stalled = { webtransport: [], websocket: WAYS };
  session.say('{"t":"go"}');
  await net.run(MOVE_MS);
  assert.deepEqual([connection.transport, heard], ["webtransport", [{ t: "go" }]]);
  assert.deepEqual(
    net.wires.map((wire) => wire.written.filter((event) => event.includes("secret")).length),
    [0, 1, 0],
  );
});
