// The legacy adapter, against the real server.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { PLAYER_TRANSPORTS, players, playTest, ROOT, serveGame } from "../harness.js";

/** Serves the infantry of the docs, with short pauses and room for a busy machine. */
async function infantry(t, { maxPing = "2s", judge = "client" }) {
  const game = (await readFile(join(ROOT, "docs/examples/infantry.toml"), "utf8"))
    .replace('max_ping = "150ms"', `max_ping = "${maxPing}"\nmax_rewind = "2s"`)
    .replace("[legacy]", '[legacy]\nping_interval = "20ms"\nping_timeout = "10s"')
    .replace("[rules]", '[rules]\ncountdown = "100ms"\ndraw_grace = "100ms"');
  return serveGame(t, game, ["--judge", judge]);
}

/** Runs in the page: `enter` joins as the global `net`, and keeps what it hears. */
function install() {
  window.enter = async (room, options) => {
    const heard = [];
    window.all = (type) => heard.filter((m) => m.t === type);
    window.net = await connectLegacy(room, { gm: "infantry", ...options });
    for (const type of ["event", "state"]) net.on(type, (m) => heard.push(m));
    net.on("close", (close) => heard.push({ t: "close", ...close }));
    return net.transport;
  };
}

/** Runs in the page: strafes at 8 m/s, so that aim which is 25 ms out misses the torso. */
function strafe() {
  const timer = setInterval(() => {
    const x = Math.abs(((performance.now() / 1000) % 4) - 2) * 8 - 8;
    net.sendState({ t: "upd", p: [x, 0, -15], ty: Math.PI, tp: 0, by: Math.PI, sp: 8 });
  }, 25);
  net.on("close", () => clearInterval(timer));
}

/** Runs in the page: fires at the torso of a target that is drawn moving, some time after drawing it. */
async function shoot() {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let fid = 1;
  let before;
  while (!net.closed && all("kill").length === 0) {
    // The server drops a pose without a place. That looks like loss, so it allows for the delays of a busy machine.
    net.sendState({ t: "upd" });
    net.sendState({ t: "upd", p: [0, 0, 15], ty: 0, tp: 0, by: 0, sp: 0 });
    const [target] = net.poses();
    await pause(120);
    if (target && before && Math.abs(target.p[0] - before.p[0]) > 0.3 && target.p[2] === before.p[2]) {
      const d = [target.p[0], 1.15 - 1.66, target.p[2] - 15];
      net.sendEvent({ t: "fire", fid, o: [0, 1.66, 15], d: d.map((n) => n / Math.hypot(...d)) });
      net.sendEvent({ t: "hitRep", fid, id: target.id, part: "torso", p: target.p });
      fid += 1;
    }
    before = target;
  }
}

/** Returns a page's messages of a type, once it has one. */
function heard(page, type) {
  return page.evaluate((type) => until(() => all(type).length > 0 && all(type)), type);
}

playTest("the legacy adapter", async (t) => {
  const [a, b, c] = await players(t, 3);
  await Promise.all([a, b, c].map((page) => page.evaluate(install)));
  const enter = (page, room, options) => page.evaluate(([room, options]) => enter(room, options), [room, options]);

  for (const transport of PLAYER_TRANSPORTS) {
    for (const judge of ["client", "server"]) {
      await t.test(`a pair finishes a round over ${transport}, judged by the ${judge}`, async (t) => {
        const { room } = await infantry(t, { judge });
        assert.equal(await enter(a, room, { id: "a", transport }), transport);
        await heard(a, "team");
        await enter(b, room, { id: "b", name: "<img src=x>", transport });
        await Promise.all([heard(a, "sync"), heard(b, "sync")]);

        const v = Buffer.from(Array.from({ length: 1320 }, (_, i) => i * 7)).toString("base64");
        await a.evaluate((v) => {
          const timer = setInterval(() => net.sendState({ t: "voice", v }), 40);
          net.on("close", () => clearInterval(timer));
        }, v);
        const [frame] = await heard(b, "voice");
        assert.deepEqual([frame.from, frame.v.length, frame.v], ["a", 1760, v]);

        await b.evaluate(strafe);
        await a.evaluate(shoot);
        for (const page of [a, b]) {
          const [end] = await heard(page, "rEnd");
          assert.deepEqual([end.rn, end.w, end.s0, end.s1], [1, 0, 1, 0]);
          assert.equal((await heard(page, "kill"))[0].vn, "<img src=x>");
          assert.deepEqual(
            (await heard(page, "hit")).map(({ fid, part, hp }) => `${fid} ${part} ${hp}`),
            ["1 torso 78", "2 torso 56", "3 torso 34", "4 torso 12", "5 torso 0"],
          );
          assert.equal((await heard(page, "round")).filter(({ rn }) => rn === 1).length, 1);
        }

        await b.evaluate(() => net.leave());
        await heard(a, "peerGone");
        await enter(b, room, { id: "b", transport });
        assert.equal((await heard(b, "roster"))[0].roster.length, 2);
        await Promise.all([a, b].map((page) => page.evaluate(() => net.leave())));
      });
    }
  }

  // Whatever this page sends takes 100 ms longer.
  await c.evaluate(() => {
    for (const [{ prototype }, name] of [
      [WritableStreamDefaultWriter, "write"],
      [WebSocket, "send"],
    ]) {
      const send = prototype[name];
      prototype[name] = async function (data) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        return send.call(this, data);
      };
    }
  });
  const { room } = await infantry(t, { maxPing: "30ms" });

  for (const transport of PLAYER_TRANSPORTS) {
    await t.test(`a ping kick reaches the page over ${transport}`, async () => {
      await enter(c, room, { id: transport, transport });
      const [kick] = await heard(c, "kick");
      const [close] = await heard(c, "close");
      assert.ok(kick.ms >= 30, `${kick.ms} ms`);
      assert.equal(close.reason, "ping");
      assert.match(close.message, /a ping of \d+ ms is not under the room's limit of 30ms/);
    });

    await t.test(`the server's mode mismatch reaches the page over ${transport}`, async () => {
      const outdated = { ...(await (await fetch(room)).json()), gm: "air" };
      await enter(a, outdated, { id: "a", gm: "air", transport });
      assert.deepEqual(await heard(a, "close"), [
        { t: "close", reason: "modeMismatch", message: "the room plays infantry, not air" },
      ]);
    });
  }

  await t.test("a mode mismatch is found before connecting", async () => {
    const refusal = await a.evaluate((room) => enter(room, { id: "a", gm: "air" }).catch((e) => [e.reason, e.message]), room);
    assert.deepEqual(refusal, ["modeMismatch", "the room plays infantry, not air"]);
  });

  await t.test("the example of the docs plays", async (t) => {
    const { room } = await infantry(t, { judge: "server" });
    const [, example] = (await readFile(join(ROOT, "docs/legacy-adapter.md"), "utf8")).match(/```js\n(.*?)```/s);
    const [page] = await players(t, 1);
    await page.evaluate(
      (source) => {
        window.logged = [];
        console.log = (line) => logged.push(line);
        return runLegacySample(source);
      },
      example.replace("http://127.0.0.1:4433/rooms/main", room),
    );
    while ((await (await fetch(room)).json()).players === 0) await pause(20, null, { signal: t.signal });
    await enter(b, room, { id: "b", name: "Bo" });
    await b.evaluate(strafe);
    await page.evaluate(() => until(() => logged.includes("Ada killed Bo")));
    assert.equal((await heard(b, "rEnd"))[0].w, 0);
  });
});
