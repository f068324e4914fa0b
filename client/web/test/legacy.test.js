// The legacy adapter on a fake link and a virtual clock.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { connect, JoinError } from "../dist/legacy/index.js";
import { Session } from "../dist/legacy/session.js";
import { DATAGRAM, EVENT } from "../dist/link/link.js";

const unit = (id, more) => ({ id, p: [0, 0, 0], hp: 100, al: true, ...more });
const roster = (...ids) => ({ t: "roster", roster: ids.map((peerId) => ({ peerId })) });
const hit = (tick, hp) => ({ t: "hit", tick, v: "b", hp, fatal: +(hp === 0) });
const near = (got, want) => assert.ok(Math.abs(got - want) < 1e-6, `${got} is not ${want}`);

/** The player a, connected. Whatever its page hears collects in `heard`, and whatever it sends in `sent`. */
function open(t, options) {
  let now = 0;
  const timers = new Map();
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "setTimeout", (run, ms) => {
    const timer = Symbol();
    timers.set(timer, { run, due: now + ms });
    return timer;
  });
  t.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer));
  const link = {
    transport: "websocket",
    closes: 0,
    listen: (deliver, ended) => Object.assign(link, { deliver, ended }),
    send: (channel, bytes) => s.sent.push({ channel, size: bytes.length, message: JSON.parse(Buffer.from(bytes)) }) > 0,
    close: () => {
      link.closes += 1;
    },
  };
  const s = {
    link,
    timers,
    sent: [],
    heard: [],
    take: (...fields) => s.heard.splice(0).map((m) => fields.map((field) => m[field] ?? "-").join(" ")),
    event: (...all) => all.map((m) => link.deliver(EVENT, Buffer.from(JSON.stringify(m)))),
    state: (...all) => all.map((m) => link.deliver(DATAGRAM, Buffer.from(JSON.stringify(m)))),
    sync: (tick, more) => s.state({ t: "sync", tick, rn: 1, s0: 0, s1: 0, over: false, lst: [unit("a"), unit("b")], ...more }),
    syncB: (tick, b) => s.sync(tick, { lst: [unit("a"), unit("b", b)] }),
    voice: (from, ...seqs) => s.state(...seqs.map((seq) => ({ t: "voice", from, seq, v: "AAAA" }))),
    async listen() {
      for (const type of ["event", "state"]) s.net.on(type, (m) => s.heard.push(m));
      s.net.on("close", (close) => s.heard.push({ t: "close", ...close }));
    },
    jumpTo(ms) {
      now = ms;
    },
    wait(ms) {
      for (const end = now + ms; now < end; ) {
        now += 1;
        for (const [timer, { run, due }] of timers) if (due <= now && timers.delete(timer)) run();
      }
    },
  };
  s.net = new Session({}, link, { id: "a", gm: "air", name: "Ada", ...options });
  return s;
}

/** The same, in round 1 with b and any others. */
async function playing(t, ...others) {
  const s = open(t);
  await s.listen();
  s.event(roster("a", "b", ...others), { t: "pickStart" }, { t: "go" }, { t: "round", rn: 1 });
  s.heard.length = 0;
  s.sent.length = 0;
  return s;
}

test("the adapter imports nothing of the WebAssembly client", () => {
  const files = new Set([new URL("../dist/legacy/index.js", import.meta.url).href]);
  for (const file of files) {
    const text = readFileSync(new URL(file), "utf8");
    assert.doesNotMatch(text, /WebAssembly|\.wasm/, file);
    for (const [, path] of text.matchAll(/from "(.+)"/g)) files.add(new URL(path, file).href);
  }
  assert.ok([...files].some((file) => file.endsWith("/link/websocket.js")));
});

test("the game, the dialect and the options are checked before connecting", async () => {
  const room = { url: "https://127.0.0.1/", gm: "air", dialect: "legacy" };
  const message = "the room plays air, not heli";
  await assert.rejects(connect(room, { id: "a", gm: "heli" }), new JoinError("modeMismatch", message));
  await assert.rejects(connect({ ...room, dialect: "binary" }, { id: "a" }), { reason: "incompatible" });
  await assert.rejects(connect(room, { id: "a", tickRate: 0 }), RangeError);
  await assert.rejects(connect(room, { id: "a", delayMs: Number.NaN }), RangeError);
});

test("hello and each pong go once, even if the page sends its own", async (t) => {
  const s = open(t);
  await s.listen();
  s.net.on("event", (m) => m.t === "ping" && s.net.sendEvent({ t: "pong", ts: m.ts }));
  s.net.sendEvent({ t: "hello", id: "a" });
  s.event({ t: "ping", ts: 7 });
  s.net.sendEvent({ t: "ping", ts: 9 });
  assert.deepEqual(
    s.sent.map(({ message }) => message),
    [
      { t: "hello", id: "a", gm: "air", name: "Ada" },
      { t: "pong", ts: 7 },
      { t: "ping", ts: 9 },
    ],
  );
  assert.deepEqual(s.take("t"), ["ping"]);
});

test("poses leave out the player under the id that its ticket gave it", async (t) => {
  const s = open(t, { ticket: "signed" });
  assert.equal(s.sent[0].message.ticket, "signed");
  s.event({ t: "team", id: "b" }, { t: "team" }, roster("a", "b"), { t: "pickStart" }, { t: "go" }, { t: "round", rn: 1 });
  s.sync(1);
  assert.deepEqual([s.net.id, s.net.poses().map(({ id }) => id)], ["b", ["a"]]);
});

test("events and the close wait for a page that listens late, and pings do not", async (t) => {
  const s = open(t);
  s.event({ t: "team" }, { t: "ping", ts: 1 }, { t: "kick", reason: "ping", msg: "too slow" });
  assert.equal(s.sent.at(-1).message.t, "pong");
  await s.listen();
  assert.deepEqual(s.take("t", "reason"), ["team -", "ping -", "kick ping", "close ping"]);
});

for (const [event, reason, message] of [
  [{ t: "kick", reason: "full", msg: "the room is full" }, "full", "the room is full"],
  [{ t: "modeMismatch", host: "heli", mine: "air" }, "modeMismatch", "the room plays heli, not air"],
]) {
  test(`${event.t} closes with its reason, even if the page closes in answer`, async (t) => {
    const s = await playing(t);
    s.net.on("event", () => s.net.leave());
    s.event(event);
    s.link.ended();
    assert.deepEqual(s.heard, [event, { t: "close", reason, message }]);
    assert.equal(s.link.closes, 1);
  });
}

test("a link that ends is lost", async (t) => {
  const s = await playing(t);
  s.link.ended();
  assert.deepEqual(s.take("t", "reason"), ["close lost"]);
});

test("closing leaves no timer, and nothing more is heard or sent", async (t) => {
  const s = await playing(t);
  s.voice("b", 5);
  s.sync(3, { lst: [unit("b")] });
  assert.equal(s.timers.size, 2);
  s.net.leave();
  s.net.leave();
  s.event({ t: "ping", ts: 1 });
  assert.deepEqual([s.net.sendState({ t: "upd" }), s.net.sendEvent({ t: "died" }), s.net.poses()], [false, false, []]);
  assert.deepEqual([s.timers.size, s.link.closes, s.sent, s.take("t", "reason")], [0, 1, [], ["close left"]]);
});

test("closing from a listener leaves no timer", async (t) => {
  const s = await playing(t);
  s.net.on("event", () => s.net.leave());
  s.sync(3);
  s.sync(6, { rn: 2, lst: [unit("b")] });
  assert.deepEqual([s.timers.size, s.take("t")], [0, ["sync", "round", "close"]]);
});

test("what is not a message is skipped, and an unknown event is passed on", async (t) => {
  const s = await playing(t);
  s.link.deliver(EVENT, Buffer.from("{"));
  s.event(null, 5, [], { t: 1 }, { t: "news" });
  assert.deepEqual(s.take("t"), ["news"]);
});

test("poses and voice are numbered apart", async (t) => {
  const s = await playing(t);
  for (const type of ["upd", "voice", "upd", "voice"]) s.net.sendState({ t: type, seq: 50 });
  assert.deepEqual(
    s.sent.map(({ channel, message }) => [channel, message.seq]),
    [1, 1, 2, 2].map((seq) => [DATAGRAM, seq]),
  );
});

test("a message is cut only if it must be, and between characters", async (t) => {
  const s = await playing(t);
  const fits = 1000 - '{"t":"voice","v":"","seq":1}'.length;
  s.net.sendState({ t: "voice", v: "A".repeat(fits) });
  assert.deepEqual([s.sent.length, s.sent.pop().size], [1, 1000]);
  const ids = new Set();
  for (const v of ["A".repeat(fits + 1), '"\\'.repeat(1000), "驾😀é\n".repeat(350)]) {
    s.net.sendState({ t: "voice", v });
    const pieces = s.sent.splice(0);
    for (const [i, { size, message }] of pieces.entries()) {
      assert.ok(size <= 1000 && message.d.isWellFormed());
      assert.deepEqual([message.t, message.i, message.n, message.seq], ["frag", i, pieces.length, undefined]);
      ids.add(message.id);
    }
    assert.equal(JSON.parse(pieces.map(({ message }) => message.d).join("")).v, v);
  }
  assert.equal(ids.size, 3);
  assert.throws(() => s.net.sendState({ t: "voice", v: "A".repeat(4096) }), RangeError);
  assert.throws(() => s.net.sendEvent({ t: "fire", iv: "A".repeat(4096) }), RangeError);
});

test("pieces are joined once in any order, and old or impossible ones are given up", async (t) => {
  const s = await playing(t);
  const piece = (id, i, n = 2) => ({ t: "frag", id, i, n, d: ['{"t":"news",', `"id":${id}}`][i] });
  s.state(piece(1, 1), piece(2, 0), piece(1, 1), piece(1, 0), piece(1, 0), piece(1, 1), piece(2, 1));
  assert.deepEqual(s.take("id"), ["1", "2"]);
  for (let id = 10; id <= 26; id++) s.state(piece(id, 0));
  s.state(piece(11, 1), piece(10, 1));
  assert.deepEqual(s.take("id"), ["11"]);
  const nested = JSON.stringify({ t: "frag", id: 32, i: 0, n: 1, d: '{"t":"news"}' });
  s.state(piece(30, 0), piece(30, 2), piece(30, -1), { t: "frag", id: 31, i: 0, n: 1, d: nested });
  assert.deepEqual(s.heard, []);
});

test("a sync in several datagrams reaches the page as one", async (t) => {
  const s = await playing(t, "c");
  const lists = () => s.heard.splice(0).map(({ tick, lst }) => `${tick}: ${lst.map((u) => u.id + u.hp).sort()}`);
  const part = (tick, hp, ...ids) => s.sync(tick, { lst: ids.map((id) => unit(id, { hp })) });
  part(3, 9, "c");
  assert.deepEqual(lists(), []);
  part(3, 9, "a", "b");
  part(3, 9, "c");
  assert.deepEqual(lists(), ["3: a9,b9,c9"]);

  part(6, 8, "a", "b"); // the rest is late
  s.wait(15);
  part(6, 8, "c");
  assert.deepEqual(lists(), ["6: a8,b8,c9"]);

  part(9, 7, "a", "b"); // the rest is lost
  part(12, 6, "a", "b", "c");
  assert.deepEqual(lists(), ["9: a7,b7,c8", "12: a6,b6,c6"]);

  s.event({ t: "peerGone", id: "c" });
  s.heard.length = 0;
  part(15, 5, "a", "b", "c");
  assert.deepEqual(lists(), ["15: a5,b5"]);
});

test("a seat without a unit holds up only a round's first sync", async (t) => {
  const s = await playing(t, "newcomer");
  s.sync(3);
  s.wait(15);
  s.sync(6);
  assert.deepEqual(s.take("tick"), ["3", "6"]);
});

test("a sync that is older or of an earlier round is skipped", async (t) => {
  const s = await playing(t);
  s.sync(6);
  s.sync(3);
  s.event({ t: "round", rn: 2 });
  s.sync(9);
  assert.deepEqual(s.take("t", "tick"), ["sync 6", "round -"]);
});

test("a sync that is ahead starts its round once, and the last round's events stay out of it", async (t) => {
  const s = await playing(t);
  s.sync(3);
  s.sync(300, { rn: 2 });
  s.event({ t: "kill" }, hit(5, 0), { t: "kstat" }, { t: "rEnd", rn: 1 }, { t: "round", rn: 2 }, hit(301, 93));
  s.sync(303, { rn: 2 });
  assert.deepEqual(s.take("t", "rn"), ["sync 1", "round 2", "sync 2", "kstat -", "hit -", "sync 2"]);
});

test("syncs resume in round 2 when all those of round 1 were lost", async (t) => {
  const s = await playing(t);
  s.event({ t: "round", rn: 2 });
  s.sync(300, { rn: 2, s0: 1 });
  assert.deepEqual(s.take("t", "rn"), ["round 2", "sync 2"]);
});

test("no round starts before go, and a latecomer's starts at any number", async (t) => {
  const s = open(t);
  await s.listen();
  s.event(roster("a", "b"));
  s.sync(3, { rn: 3, s0: 2 });
  s.event({ t: "go" });
  s.sync(6, { rn: 3, s0: 2 });
  s.event({ t: "round", rn: 3 });
  assert.deepEqual(s.take("t", "tick"), ["roster -", "go -", "round -", "sync 6"]);
});

for (const restart of [["rematch"], ["pickStart", "go"]]) {
  for (const last of [{ rn: 3 }, { rn: 1, s0: 1, over: true }]) {
    test(`after ${restart[0]} rounds count from 1, whatever is left of round ${last.rn}`, async (t) => {
      const s = await playing(t);
      s.sync(3);
      s.sync(6, last);
      s.heard.length = 0;
      s.event(...restart.map((type) => ({ t: type })), { t: "round", rn: 1 });
      s.sync(9, last);
      s.sync(15);
      s.sync(12, last);
      assert.deepEqual(s.take("t", "rn", "tick").slice(restart.length), ["round 1 -", "sync 1 15"]);
    });
  }
}

test("a sync that rEnd overtook does not take the result back", async (t) => {
  const s = await playing(t);
  s.event({ t: "rEnd", rn: 1, s0: 1, s1: 0 });
  s.sync(3);
  s.sync(6, { rn: 2, s0: 1 });
  assert.deepEqual(s.take("t", "s0", "over"), ["rEnd 1 -", "sync 1 true", "round - -", "sync 1 false"]);
});

test("a sync that is not later than a hit restores neither health nor life", async (t) => {
  const s = await playing(t);
  const health = (tick, hp) => {
    s.syncB(tick, { hp });
    const b = s.heard.at(-1).lst[1];
    return [b.hp, b.al];
  };
  s.event(hit(9, 93));
  assert.deepEqual(health(6, 100), [93, true]);
  assert.deepEqual(health(9, 100), [93, true]);
  assert.deepEqual(health(12, 86), [86, true]);
  s.event(hit(16, 0));
  assert.deepEqual([s.net.poses()[0].al, ...health(15, 86)], [false, 0, false]);
  s.event({ t: "round", rn: 2 });
  s.sync(18, { rn: 2 });
  assert.deepEqual(s.heard.at(-1).lst[1], unit("b"));
});

test("voice is put in order for each speaker, without waiting when it is in order", async (t) => {
  const s = await playing(t, "c");
  s.voice("b", 1, 3, 3, 4);
  s.voice("c", 1);
  s.wait(79);
  s.voice("b", 2, 2);
  assert.deepEqual(s.take("from", "seq"), ["b 1", "c 1", "b 2", "b 3", "b 4"]);
  assert.equal(s.timers.size, 0);
});

test("each voice frame waits 80 ms at most, and the gap is then skipped", async (t) => {
  const s = await playing(t);
  s.voice("b", 5);
  s.wait(40);
  s.voice("b", 3, 8);
  s.wait(39);
  assert.deepEqual(s.take("seq"), []);
  s.wait(1);
  s.voice("b", 4);
  assert.deepEqual(s.take("seq"), ["3", "5"]);
  s.wait(40);
  assert.deepEqual(s.take("seq"), ["8"]);
});

test("a speaker who rejoins is heard from 1 again", async (t) => {
  const s = await playing(t);
  s.voice("b", 1, 2, 9);
  s.event({ t: "peerGone", id: "b" });
  s.voice("b", 10);
  s.wait(100);
  s.event(roster("a", "b"));
  s.voice("b", 1);
  assert.deepEqual(s.take("t", "seq"), ["voice 1", "voice 2", "peerGone -", "roster -", "voice 1"]);
});

test("poses trail the syncs, turn the short way, and stop at the newest", async (t) => {
  const s = await playing(t);
  assert.deepEqual(s.net.poses(), []);
  s.syncB(60, { p: [0, 0, 0], ty: 3, q: [0, 0, 0, 1] });
  s.heard[0].lst[1].p[0] = 99; // the page may do as it likes with a message
  s.wait(50);
  s.syncB(63, { p: [10, 2, 0], ty: -3, q: [0, -1, 0, -1e-9] });
  assert.deepEqual(s.net.poses()[0].p, [0, 0, 0]);
  s.wait(75);
  const [b, ...rest] = s.net.poses();
  assert.deepEqual([b.id, rest], ["b", []]);
  for (const [i, want] of [5, 1, Math.PI, Math.SQRT1_2, Math.SQRT1_2].entries()) {
    near([b.p[0], b.p[1], b.ty, b.q[1], b.q[3]][i], want);
  }
  s.wait(1000);
  assert.deepEqual(s.net.poses()[0].p, [10, 2, 0]);
});

test("poses move steadily through jitter, a lost sync and a change of route", async (t) => {
  const s = await playing(t);
  const arrivals = new Map();
  for (let n = 0; n < 100; n++) if (n !== 30) arrivals.set(50 * n + (n > 32 ? 20 * (n % 2) : 0) + (n > 50 ? 20 : 0), 3 * n);
  let last;
  for (let ms = 0; ms < 4900; ms += 10, s.wait(10)) {
    if (arrivals.has(ms)) s.syncB(arrivals.get(ms), { p: [(arrivals.get(ms) * 1000) / 60, 0, 0] });
    const [x] = s.net.poses()[0].p;
    if (ms > 110) assert.ok(Math.abs(x - last - 10) < 1.001, `at ${ms} ms it moved by ${x - last}`);
    last = x;
  }
  near(last, 4890 - 120);
});

test("poses move steadily again a few syncs after a stall of the server", async (t) => {
  const s = await playing(t);
  let last;
  for (let n = 0; n < 50; n++) {
    if (n === 30) s.wait(600);
    s.syncB(3 * n, { p: [50 * n, 0, 0] });
    for (let frame = 0; frame < 5; frame++, s.wait(10)) {
      const [x] = s.net.poses()[0].p;
      if (n > 32) near(x - last, 10);
      last = x;
    }
  }
});

test("poses do not slide from one round into the next", async (t) => {
  const s = await playing(t);
  s.syncB(60, { p: [500, 0, 0] });
  s.wait(50);
  s.sync(63, { rn: 2 });
  assert.deepEqual(s.net.poses()[0].p, [0, 0, 0]);
});

test("a shot carries the view of the poses last drawn, unless it has its own", async (t) => {
  const s = await playing(t);
  const view = (message) => s.net.sendEvent(Object.freeze(message)) && s.sent.pop().message.view;
  s.sync(60);
  s.wait(50);
  s.sync(63);
  assert.equal(view({ t: "fire" }), undefined);
  s.wait(75);
  s.net.poses();
  s.wait(20);
  s.sync(66);
  near(view({ t: "fire" }), 61.5);
  near(view({ t: "fireRocket" }), 61.5);
  assert.deepEqual([view({ t: "fire", view: [1, 2, 0] }), view({ t: "hitRep" })], [[1, 2, 0], undefined]);
});

test("the adapter sends what the benchmark's bots do", async (t) => {
  const s = open(t, { name: undefined });
  await s.listen();
  const transcript = readFileSync(new URL("../../../bench/testdata/adapter.jsonl", import.meta.url), "utf8");
  const rounded = (_, value) => (typeof value === "number" ? Math.round(value * 1e6) / 1e6 : value);
  assert.match(transcript, /"frameMs"/);
  for (const line of transcript.trim().split("\n")) {
    const { ms, heard = [], sent = [] } = JSON.parse(line);
    s.jumpTo(ms);
    s.event(...heard);
    s.net.poses();
    for (const { seq, drawn, fired, view, frameMs, sender, ...own } of sent) {
      if (own.t === "upd") s.net.sendState(own);
      else s.net.sendEvent(own);
    }
    const messages = s.sent.splice(0).map(({ message }) => message);
    assert.deepEqual(JSON.parse(JSON.stringify(messages, rounded)), sent, `at ${ms} ms`);
  }
});

test("a shot carries the time between frames, whatever else calls for poses", async (t) => {
  const s = await playing(t);
  const frameMs = () => s.net.sendEvent({ t: "fire", fid: 1 }) && s.sent.pop().message.frameMs;
  s.sync(60);
  s.net.poses();
  assert.equal(frameMs(), undefined);
  for (const gap of [20, 20, 40, 20, 1000, 20, 20, 20, 20, 20]) {
    s.wait(gap - 1);
    s.net.poses();
    s.wait(1);
    s.net.poses();
  }
  assert.ok(Math.abs(frameMs() - 20) < 0.2, `${frameMs()} ms`);
});

test("a pose stops saying what is drawn once the page names a view itself", async (t) => {
  const s = await playing(t);
  const upd = () => s.net.sendState({ t: "upd" }) && s.sent.pop().message;
  s.sync(60);
  s.net.poses();
  assert.deepEqual(upd(), { t: "upd", seq: 1, drawn: 60 });
  s.net.sendEvent({ t: "fire", fid: 7, view: 55 });
  assert.deepEqual(upd(), { t: "upd", seq: 2, fired: 7 });
});
