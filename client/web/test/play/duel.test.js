// Two pages fight at 200 ms of lag, which the server's link shaper makes.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { LONG, PLAYER_TRANSPORTS, players, playTest, serveGame } from "../harness.js";

// A busy machine deepens a client's buffers for a while, and that takes shots past the default cap on rewind. Only the
// long run has the machine to itself, so only it keeps that cap.
const NET = LONG ? "" : 'net = { max_rewind = "2s" }';
const GAME = `name = "duel"
level = { file = "yard.obj" }
rules = { mode = "deathmatch", respawn_delay = "200ms", kill_limit = 1000 }
weapon = [{ name = "rifle", interval = "100ms", magazine = 1000, damage = 10 }]
${NET}
`;

/** Runs in the page: circles the middle of the floor. */
function circle() {
  me.act = ({ self: { position } }) => {
    const { yaw } = me.client.input;
    const heading = Math.atan2(position.y, position.x) + (Math.hypot(position.x, position.y) > 7 ? 2.2 : 1.3);
    me.client.setInput({ forward: Math.cos(heading - yaw), right: -Math.sin(heading - yaw) });
  };
}

/** Runs in the page: fires at the torso as drawn, until it has a kill and ten shots that were fired and judged in a calm. */
async function hunt(id) {
  const move = me.act;
  const calm = [];
  const kills = me.all("kill").length;
  const firedAt = (verdict) => me.all("shot").find((shot) => shot.predicted && shot.id === verdict.id).at;
  const stop = me.client.on("verdict", (verdict) => firedAt(verdict) - me.upsetAt > 1000 && calm.push(verdict));
  me.act = (frame) => {
    const target = me.sees(id);
    if (target) me.aimAt(target);
    me.client.setInput({ trigger: !!target && me.calm });
    move(frame);
  };
  await until(() => calm.length >= 10 && me.all("kill").length > kills);
  me.act = move;
  me.client.setInput({ trigger: false });
  await until(() => me.all("verdict").length === me.all("shot").filter((shot) => shot.predicted).length);
  stop();
  return { calm, kill: me.all("kill")[kills] };
}

/** Returns the room's descriptor, with an address for WebTransport at which UDP gets no answer. */
async function withoutUdp(t, room) {
  const hole = createSocket("udp4").bind(0, "127.0.0.1");
  await once(hole, "listening");
  t.after(() => hole.close());
  return { ...(await (await fetch(room)).json()), url: `https://127.0.0.1:${hole.address().port}/play/main` };
}

playTest("a duel at 200 ms", async (t) => {
  const pages = await players(t, 2);

  for (const transport of PLAYER_TRANSPORTS) {
    // A page that has WebTransport must fall back to WebSocket by itself.
    const fallsBack = transport !== PLAYER_TRANSPORTS[0];
    await t.test(`over ${transport}${fallsBack ? ", when UDP is unreachable" : ""}`, async (t) => {
      const { room, admin } = await serveGame(t, GAME);
      const where = fallsBack ? [await withoutUdp(t, room), {}] : [room, { transport }];
      const seats = await Promise.all(pages.map((page) => page.evaluate((where) => enter(...where), where)));
      for (const [i, seat] of seats.entries()) {
        assert.equal(seat.transport, transport);
        await admin("PUT", `players/${seat.id}/link`, { rtt_ms: 200 });
        await pages[i].evaluate(circle);
      }

      for (const [i, aim] of [
        { yaw: 1, pitch: 0.5 },
        { yaw: -2, pitch: -0.25 },
      ].entries()) {
        await pages[i].evaluate((aim) => me.client.setInput(aim), aim);
        await pages[1 - i].evaluate(
          async ([id, { yaw, pitch }]) => {
            const start = (await until(() => me.sees(id))).position;
            await until(() => {
              const { aim, position } = me.sees(id) ?? {};
              const moved = position && Math.hypot(position.x - start.x, position.y - start.y) > 2;
              return moved && Math.hypot(aim.yaw - yaw, aim.pitch - pitch) < 0.01;
            });
          },
          [seats[i].id, aim],
        );
      }

      for (const [i, page] of pages.entries()) {
        const { calm, kill } = await page.evaluate(hunt, seats[1 - i].id);
        assert.deepEqual([kill.killer, kill.victim], [seats[i].id, seats[1 - i].id]);
        for (const { clamp, rewind, result, predicted } of calm) {
          assert.equal(clamp, "none");
          assert.ok(rewind > 0.2, `rewound by ${rewind} s`);
          assert.equal(["hit", "gone"].includes(result), predicted.result === "hit");
        }
        const rewinds = calm.map(({ rewind }) => Math.round(1000 * rewind));
        t.diagnostic(`${calm.length} shots, rewound by ${Math.min(...rewinds)} to ${Math.max(...rewinds)} ms`);
      }
      await Promise.all(pages.map((page) => page.evaluate(() => me.client.leave())));
    });
  }
});
