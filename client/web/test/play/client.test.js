// The SDK's API, against the real server.
import assert from "node:assert/strict";
import { PLAYER_TRANSPORTS, players, playTest, refusal, seat, serve, serveGame } from "../harness.js";

const HOSTILE = "<img onerror=alert(1) src=x>";
const GAME = `name = "range"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
net = { max_rewind = "2s" }
body = [{ name = "soldier", health = 100000 }]
weapon = [
  { name = "rifle", interval = "100ms", magazine = 1000, damage = 1 },
  { name = "bow", interval = "500ms", magazine = 1000, damage = 1, projectile = { speed = 5, lifetime = "5s" } },
]
`;

playTest("two clients in a room", async (t) => {
  const [[a, b], { room, admin, stop }] = await Promise.all([players(t, 2), serveGame(t, GAME)]);
  const { id: idA } = await seat(a, room, { name: HOSTILE, evidence: true });
  const { id: idB } = await seat(b, room, { name: "Bo" });
  await a.evaluate((id) => until(() => me.sees(id)).then(() => {}), idB);
  await b.evaluate((id) => until(() => me.sees(id)).then(() => {}), idA);

  await t.test("know each other's names as typed, and the game", async () => {
    const seen = await b.evaluate(() => [[...me.client.players.values()].map((p) => p.name), me.client.triangles().length]);
    assert.deepEqual(seen, [[HOSTILE, "Bo"], 90]);
    const game = await b.evaluate(() => me.client.game);
    assert.deepEqual([game.name, game.view, game.weapons.map((w) => w.speed)], ["range", "first", [0, 5]]);
  });

  await t.test("hear of each shot once, and its shooter of one verdict and its evidence", async () => {
    const mine = await a.evaluate(async (id) => {
      me.act = () => me.aimAt(me.sees(id));
      await until(() => me.client.preview().target === id);
      me.client.setInput({ trigger: true });
      await until(() => me.all("evidence").length >= 5);
      me.client.setInput({ trigger: false });
      await until(() => me.all("verdict").length === me.all("shot").length);
      return { shots: me.all("shot"), verdicts: me.all("verdict"), evidence: me.all("evidence") };
    }, idB);
    const ids = (events) => events.map(({ id }) => id).sort((x, y) => x - y);
    assert.deepEqual(ids(mine.verdicts), [...new Set(ids(mine.shots))]);
    const fired = mine.verdicts.filter((verdict) => !verdict.refused);
    for (const { result, target, damage, surprise } of fired)
      assert.deepEqual([result, target, damage, surprise], ["hit", idB, 1, false]);
    for (const { body, gap, drawn, rewound } of mine.evidence) {
      assert.deepEqual([body, gap], [idB, 0]);
      assert.ok(Math.hypot(drawn.position.x - rewound.position.x, drawn.position.y - rewound.position.y) < 1e-5);
    }
    await b.evaluate((n) => until(() => me.all("hit").length >= n && me.all("shot").length >= n), fired.length);
    const theirs = await b.evaluate(() => me.all("shot"));
    assert.deepEqual(ids(theirs), ids(fired));
  });

  await t.test("see a projectile fly", async () => {
    await a.evaluate(() => {
      me.act = () => {};
      me.client.setInput({ slot: 1, pitch: 1.2, trigger: true });
    });
    const arrow = await b.evaluate(() => until(() => me.frame.projectiles[0]));
    await a.evaluate(() => me.client.setInput({ trigger: false }));
    assert.deepEqual([arrow.shooter, arrow.weapon], [idA, 1]);
    assert.ok(arrow.velocity.z > 1);
  });

  await t.test("speak, and are told what is too large", async () => {
    await a.evaluate(() => {
      me.act = () => me.client.speak(Uint8Array.of(0, 255, 7));
    });
    const frame = await b.evaluate(() => until(() => me.all("voice")[0]).then(({ from, data }) => [from, [...data]]));
    assert.deepEqual(frame, [idA, [0, 255, 7]]);
    const errors = await a.evaluate(() => {
      me.act = () => {};
      const tries = [
        () => me.client.speak(new Uint8Array(5000)),
        () => me.client.send("note", "x".repeat(5000)),
        () => me.client.setSendPolicy({ maxSilence: 60 }),
      ];
      return Promise.all(
        tries.map((attempt) =>
          Promise.resolve()
            .then(attempt)
            .catch((error) => error.name),
        ),
      );
    });
    assert.deepEqual(errors, ["RangeError", "RangeError", "RangeError"]);
  });

  await t.test("read the newest pose ahead of the drawn one", async () => {
    await a.evaluate(() => {
      me.act = () => me.client.setInput({ yaw: me.client.input.yaw + 0.08, forward: 1 });
    });
    const ahead = await b.evaluate((id) => {
      const lead = () => Math.sin(me.client.newest(id).aim.yaw - me.sees(id).aim.yaw);
      return until(() => lead() > 0.02 && [me.client.newest(id).id, me.client.newest(60)]);
    }, idA);
    assert.deepEqual(ahead, [idA, null]);
  });

  await t.test("stop on blur, though the keys are still held", async () => {
    await a.evaluate(async () => {
      const speed = () => Math.hypot(me.frame.velocity.x, me.frame.velocity.y);
      await until(() => speed() > 1);
      dispatchEvent(new Event("blur"));
      await until(() => speed() === 0);
      dispatchEvent(new Event("focus"));
      await until(() => speed() > 1);
    });
  });

  await t.test("stop, and hear events, in a tab that draws no frames", async () => {
    await a.evaluate(() => {
      me.paused = true;
    });
    await b.evaluate(async (id) => {
      let place = "";
      let still = 0;
      await until(() => {
        const now = JSON.stringify(me.sees(id).position);
        still = now === place ? still + 1 : 0;
        place = now;
        return still > 30;
      });
    }, idA);
    await admin("PUT", "judge", { judge: "shadow" });
    await a.evaluate(async () => {
      await until(() => me.client.judge === "shadow");
      me.paused = false;
      await until(() => Math.hypot(me.frame.velocity.x, me.frame.velocity.y) > 1);
    });
  });

  await t.test("have statistics, which follow the send policy", async () => {
    const stats = await b.evaluate(async () => {
      me.client.setSendPolicy({ maxSilence: 0.1 });
      await until(() => me.client.stats().sendRate < 12);
      return me.client.stats();
    });
    for (const name of ["rtt", "syncBytes", "updBytes", "eventBytes", "inputAge"]) {
      assert.ok(stats[name].count > 0 && stats[name].mean > 0 && stats[name].max >= stats[name].mean, name);
    }
  });

  await t.test("measure in radians the turns that the send policy holds back", async () => {
    const { max } = await b.evaluate(async () => {
      me.client.setSendPolicy({ aimThreshold: 0.1 });
      const { yaw } = me.client.input;
      me.act = () => me.client.setInput({ yaw: me.client.input.yaw === yaw ? yaw + 0.05 : yaw });
      await until(() => me.client.stats().facingError.max > 0.04);
      me.act = () => {};
      return me.client.stats().facingError;
    });
    assert.ok(Math.abs(max - 0.05) < 0.001, `${max}`);
  });

  await t.test("leave and rejoin, and leave nothing behind", async () => {
    const transports = [0, -1, 0].map((i) => PLAYER_TRANSPORTS.at(i));
    await a.evaluate(
      async ([room, transports]) => {
        window.gone = [];
        for (const transport of transports) {
          gone.push(new WeakRef(me.client));
          me.client.leave();
          await enter(room, { transport });
          await until(() => me.frame);
        }
      },
      [room, transports],
    );
    await b.evaluate(() => until(() => me.all("leave").length === 3 && me.client.players.size === 2));
    assert.equal(await b.evaluate(() => me.all("leave")[0].name), HOSTILE);
    do await a.requestGC();
    while (await a.evaluate(() => gone.some((client) => client.deref())));
  });

  await t.test("are told when the room closes", async () => {
    await stop();
    const closed = await b.evaluate(() => until(() => me.all("close")[0]).then(({ reason }) => [reason, me.client.frame()]));
    assert.deepEqual(closed, ["room_closed", null]);
  });
});

playTest("a client", async (t) => {
  const [page] = await players(t, 1);

  await t.test("sends a custom event, and reads the state that it changes", async (t) => {
    await seat(page, (await serve(t, ["--game", "teams"])).room);
    const teams = await page.evaluate(async () => {
      const team = () => me.client.players.get(me.client.id)?.team;
      const before = await until(() => me.client.state("phase") === "lobby" && team());
      me.client.send("team", String(3 - before));
      await until(() => team() !== before);
      return [before, team()].sort();
    });
    assert.deepEqual(teams, [1, 2]);
  });

  await t.test("joins by a descriptor and a level that were handed over, and fetches neither", async (t) => {
    const { room } = await serve(t, ["--bots", "2", "--sight", "off"]);
    const descriptor = await (await fetch(room)).json();
    const level = [...new Uint8Array(await (await fetch(new URL(`/levels/${descriptor.level}`, room))).arrayBuffer())];
    const [transport] = PLAYER_TRANSPORTS;
    const seen = await page.evaluate(
      async ([descriptor, level]) => {
        const pageFetch = fetch;
        // The package's core is all that the page may fetch.
        window.fetch = (address, options) =>
          String(address).endsWith("/core.wasm") ? pageFetch(address, options) : Promise.reject(new Error("not allowed"));
        await enter(descriptor, { level: Uint8Array.from(level), spectator: true });
        window.fetch = pageFetch;
        await until(() => me.frame?.others.length === 2 && me.client.players.has(me.client.id));
        return [me.client.transport, me.client.players.get(me.client.id).spectator, me.frame.self.health];
      },
      [transport === "webtransport" ? { ...descriptor, wsUrl: "" } : descriptor, level],
    );
    assert.deepEqual(seen, [transport, true, 0]);
  });

  await t.test("is told of a blocked muzzle, and draws moving cover", async (t) => {
    // The gun is so long that it goes through the floor when it points down.
    const game = `name = "low"
level = { file = "yard.obj" }
rules = { mode = "deathmatch" }
cover = [{ name = "lift", min = [20, 20, 0], max = [21, 21, 1], travel = [0, 0, 5], move = "1s" }]
weapon = [{ name = "rifle", interval = "100ms", magazine = 9, damage = 1, muzzle = [2, 0, 0], from_muzzle = true }]
`;
    await seat(page, (await serveGame(t, game)).room);
    const blocked = await page.evaluate(async () => {
      const { min } = await until(() => me.frame?.self.health > 0 && me.frame.covers[0]);
      await until(() => me.frame.covers[0].min.z !== min.z);
      return [1.5, -1.5].map((pitch) => me.client.setInput({ pitch }) ?? me.client.preview().blocked);
    });
    assert.deepEqual(blocked, [false, true]);
  });

  await t.test("is told why it cannot join", async (t) => {
    const { room } = await serve(t);
    const gated = await serveGame(t, GAME.replace('max_rewind = "2s"', 'max_ping = "1us"'));
    for (const transport of PLAYER_TRANSPORTS) {
      assert.match(await refusal(page, gated.room, { transport }), /^JoinError ping: a ping of \d+ ms is not under/);
      assert.equal(
        await refusal(page, room, { transport, game: "teams" }),
        'JoinError wrong_game: the room plays "deathmatch", and this client "teams"',
      );
    }
    assert.match(await refusal(page, `${room}2`), /^JoinError unreachable: .* answered 404/);
    assert.match(await refusal(page, room, { core: "/package.json" }), /^JoinError incompatible: .* is not a core/);

    // From here on the page's hello is that of release 1.
    await page.evaluate(() => {
      for (const [{ prototype }, name, at] of [
        [WritableStreamDefaultWriter, "write", 4],
        [WebSocket, "send", 3],
      ]) {
        const send = prototype[name];
        prototype[name] = function (data) {
          const hello = data[at - 2] === 1 && data.length > at;
          return send.call(this, hello ? data.with(at, 1) : data);
        };
      }
    });
    for (const transport of PLAYER_TRANSPORTS) {
      const said = await refusal(page, room, { transport });
      assert.match(said, /^JoinError wrong_version: the server speaks protocol 2, and this client 1: upgrade the client/);
    }
  });
});
