// Tickets, resume, kicks and origins in Chromium, against real servers. The tests share them, and run in order.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { backend, browserTest, equip, host, launch, RANGE, refusal, seat, serve, serveGame, visit } from "../harness.js";

const TRANSPORTS = ["webtransport", "websocket"];

const closing = (page) => page.evaluate(() => until(() => me.client.closed));
const stored = (page) => page.evaluate(() => sessionStorage.length);

/** Returns the player's seat, score and body as its page has them. */
const standing = (page) =>
  page.evaluate(async () => {
    const { id, players } = await until(() => me.frame?.self.health > 0 && me.frame.self.grounded && me.client);
    const { life, health, position } = me.client.newest(id);
    return { player: players.get(id), life, health, x: position.x, y: position.y };
  });

/** Joins as the global `net`, and returns its id and the roster's, or else why it could not. */
const enterLegacy = (page, room, ticket) =>
  page.evaluate(
    async ([room, ticket]) => {
      const { connect } = await import("/dist/legacy/index.js");
      try {
        window.net = await connect(room, { id: "eve", ticket });
      } catch (error) {
        return error.message;
      }
      return new Promise((resolve) => {
        net.on("event", (m) => m.t === "roster" && resolve([net.id, m.roster.map(({ peerId }) => peerId)]));
        net.on("close", resolve);
      });
    },
    [room, ticket],
  );

browserTest("a server that wants tickets", async (t) => {
  const [browser, origin, { flags, sign }] = await Promise.all([launch(t), host(t), backend(t)]);
  // Chromium takes any such name for loopback, and the server does not.
  const named = (name) => origin.replace("127.0.0.1", `${name}.localhost`);
  const open = async (address) => equip(await visit(t, browser, address));
  const [{ room, admin }, legacy, a, b] = await Promise.all([
    serveGame(t, RANGE, [...flags, "--origins", named("game")]),
    serve(t, [...flags, "--game", "air", "--origins", named("game")]),
    open(named("game")),
    open(origin),
  ]);
  const row = async (id) => (await admin("GET", "players")).players.find((player) => player.id === id);
  const untilRow = async (id, condition) => {
    while (!condition(await row(id))) await pause(10, null, { signal: t.signal });
  };
  const ticket = await sign("ada", "--name", "Ada");

  await t.test("admits a page of an allowed origin by its ticket, under the ticket's name", async () => {
    assert.equal(
      (await seat(a, room, { ticket, name: "Eve", resume: true, transport: "webtransport" })).transport,
      "webtransport",
    );
    assert.equal((await standing(a)).player.name, "Ada");
    assert.deepEqual(await a.evaluate(() => [me.client.room.tickets, me.client.resumed, me.client.grace]), [true, false, 300]);
  });

  await t.test("refuses a ticket that has been used, and none", async () => {
    for (const transport of TRANSPORTS) {
      assert.equal(await refusal(b, room, { ticket, transport }), "JoinError bad_ticket: the ticket has been used");
    }
    assert.match(await refusal(b, room), /^JoinError bad_ticket: .* only those who have a ticket/);
  });

  await t.test("refuses a page of another origin, even with the descriptor in hand", async () => {
    const page = await visit(t, browser, named("other"));
    const descriptor = await (await fetch(legacy.room)).json();
    assert.match(await enterLegacy(page, legacy.room), /allow this page's origin/);
    assert.match(await enterLegacy(page, descriptor), /^could not reach the room: webtransport: .*; websocket: /);
    await page.close();
  });

  await t.test("gives seat, score and body back after a reload, whatever tokens others have tried", async () => {
    const { id: target } = await seat(b, room, { ticket: await sign("bo") });
    await a.evaluate(async (id) => {
      me.act = () => me.sees(id) && me.aimAt(me.sees(id));
      me.client.setInput({ trigger: true });
      await until(() => me.all("kill").length > 0);
      me.client.setInput({ trigger: false });
      await until(() => me.all("verdict").length === me.all("shot").length);
    }, target);
    await b.evaluate(() => me.client.leave());
    await a.evaluate(() => until(() => me.client.players.size === 1));
    const before = await standing(a);
    const token = await a.evaluate(() => me.client.resumeToken);
    assert.ok(before.player.kills > 0);

    const wrong = { resume: { token: token.replace(/.$/, (last) => (last === "0" ? "1" : "0")) } };
    assert.match(await refusal(b, room, wrong), /^JoinError bad_ticket/);
    assert.deepEqual([await a.evaluate(() => me.client.closed), (await row("ada")).away], [null, false]);
    await a.reload();
    assert.match(await refusal(b, room, wrong), /^JoinError bad_ticket/);

    await seat(await equip(a), room, { resume: true });
    assert.deepEqual(await standing(a), before);
    assert.equal(await a.evaluate(() => me.client.resumed), true);
  });

  await t.test("leaves no token for a copy of its tab", async () => {
    await a.evaluate(() => sessionStorage.setItem("copied", "yes"));
    const [copy] = await Promise.all([a.waitForEvent("popup"), a.evaluate(() => void window.open("/"))]);
    await copy.waitForLoadState();
    assert.deepEqual(await copy.evaluate(() => Object.keys(sessionStorage)), ["copied"]);
    await copy.close();
    await a.evaluate(() => sessionStorage.clear());
  });

  await t.test("moves the seat to a page that has its token, and tells the first", async () => {
    const [id, token] = await a.evaluate(() => [me.client.id, me.client.resumeToken]);
    assert.equal((await seat(b, room, { resume: { token } })).id, id);
    assert.equal((await closing(a)).reason, "replaced");
    assert.deepEqual([await stored(a), await stored(b)], [0, 0]);
  });

  await t.test("kicks with a reason, and for good", async () => {
    await admin("DELETE", "players/ada?reason=camping");
    assert.deepEqual(await closing(b), { reason: "kicked", message: "camping" });
    const token = await b.evaluate(() => me.client.resumeToken);
    assert.match(await refusal(b, room, { resume: { token } }), /^JoinError bad_ticket/);
  });

  await t.test("frees the seat of a client that leaves", async () => {
    for (const transport of TRANSPORTS) {
      await seat(a, room, { ticket: await sign(transport), resume: true, transport });
      assert.ok(await row(transport));
      await a.evaluate(() => me.client.leave());
      await untilRow(transport, (player) => !player || player.away);
      assert.deepEqual([await row(transport), await stored(a)], [undefined, 0]);
    }
  });

  await t.test("admits a legacy client under its ticket's id, once, and kicks it", async () => {
    const ticket = await sign("ada");
    assert.deepEqual(await enterLegacy(b, legacy.room, ticket), ["ada", ["ada"]]);
    assert.deepEqual(await enterLegacy(a, legacy.room, ticket), { reason: "bad_ticket", message: "the ticket has been used" });
    await legacy.admin("DELETE", "players/ada?reason=camping");
    assert.deepEqual(await b.evaluate(() => until(() => net.closed)), { reason: "kicked", message: "camping" });
  });
});
