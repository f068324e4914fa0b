// Chromium against a real server: a WebTransport that stalls.
import assert from "node:assert/strict";
import { backend, browserTest, equip, host, launch, RANGE, seat, serve, serveGame, visit } from "../harness.js";

/** Runs in a page: a WebTransport carries nothing along the ways that the global `stalled` names. */
function wrapWebTransport() {
  window.stalled = [];
  const wrap = (pair, channel) => {
    const gate = (way) => new TransformStream({ transform: (chunk, out) => void (stalled.includes(way) || out.enqueue(chunk)) });
    const up = gate(`${channel} up`);
    up.readable.pipeTo(pair.writable).catch(() => {});
    return { readable: pair.readable.pipeThrough(gate(`${channel} down`)), writable: up.writable };
  };
  window.WebTransport = class extends WebTransport {
    #datagrams = wrap(super.datagrams, "datagrams");

    get datagrams() {
      return this.#datagrams;
    }

    async createBidirectionalStream() {
      return wrap(await super.createBidirectionalStream(), "events");
    }
  };
}

browserTest("a WebTransport that stalls", async (t) => {
  const [browser, origin, { flags, sign }] = await Promise.all([launch(t), host(t), backend(t)]);
  const { room } = await serveGame(t, RANGE, flags);
  const open = async (stalled) => {
    const page = await equip(await visit(t, browser, origin));
    await page.evaluate(wrapWebTransport);
    await stall(page, stalled);
    return page;
  };
  const stall = (page, ways) => page.evaluate((ways) => void Object.assign(window, { stalled: ways }), ways);

  const atJoin = async (way) => {
    const page = await open([way]);
    assert.equal((await seat(page, room, { ticket: await sign(way) })).transport, "websocket");
  };

  const inPlay = async (way) => {
    const page = await open([]);
    const { id } = await seat(page, room, { ticket: await sign(`${way} in play`) });
    await page.evaluate(() => until(() => me.frame && me.client.transport === "webtransport"));
    await stall(page, [way]);
    await page.evaluate(() => until(() => me.client.transport === "websocket" || me.client.closed));
    await page.evaluate(() => {
      me.client.setInput({ trigger: true });
      return until(() => me.all("verdict").some(({ refused }) => !refused) || me.client.closed);
    });
    assert.deepEqual(await page.evaluate(() => [me.client.id, me.client.closed]), [id, null]);
  };

  const legacy = async () => {
    const { room } = await serve(t, ["--game", "air"]);
    const page = await open([]);
    const outcome = await page.evaluate(async (room) => {
      const net = await (await import("/dist/legacy/index.js")).connect(room, { id: "a" });
      const heard = [];
      net.on("event", ({ t }) => heard.push(t));
      await until(() => heard.includes("team") && net.transport === "webtransport");
      await new Promise((resolve) => setTimeout(resolve, 2000)); // for the ping gate
      window.stalled = ["events up"];
      net.sendEvent({ t: "ping", ts: 7 });
      await until(() => heard.includes("pong") || net.closed);
      return [net.transport, net.closed];
    }, room);
    assert.deepEqual(outcome, ["websocket", null]);
  };

  await Promise.all([atJoin("events down"), inPlay("datagrams up"), legacy()]);
});
