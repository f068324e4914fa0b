// The SDK through changes of its room's game and level.
import assert from "node:assert/strict";
import { players, playTest, seat, serveGame, yard } from "../harness.js";

const game = (name, buttons) => `name = "${name}"
buttons = ${JSON.stringify(buttons)}
level = { file = "yard.obj" }
rules = { mode = "deathmatch", resume = "5m" }
entity = [{ name = "${name}_crate", at = "crate", size = [1, 1, 1] }]
weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]
`;
const level = (half) => `${yard(half)}\no crate\nv 0 0 0\nv 0.2 0 0\nv 0 0.2 0\nf -3 -2 -1\n`;

/** Runs in the page: waits until it plays after so many changes, and says what it then has. */
async function playing(changes) {
  await until(() => me.client.closed || (me.all("game").length >= changes && me.frame?.self.health > 0));
  const { closed, id, game, room, input, resumed } = me.client;
  const levelChanged = me.all("game").map((event) => event.levelChanged);
  const half = Math.max(...me.client.triangles());
  return { closed, id, resumed, names: [game.name, room.gm], half, buttons: input.buttons, levelChanged };
}

playTest("a client follows each reload with its seat, whether it draws, is hidden or joins late", async (t) => {
  const [{ room, save }, [page, late]] = await Promise.all([serveGame(t, game("one", ["use", "dash"])), players(t, 2)]);
  const stale = await (await fetch(room)).json();
  const { id } = await seat(page, room, { resume: true });
  const same = { closed: null, id, resumed: false };
  await page.evaluate(() => {
    window.entityLog = [];
    me.client.setInput({ buttons: { dash: true } });
    me.act = ({ entityChanges: { removed, added } }) =>
      entityLog.push(...removed.map(({ kind }) => `-${kind}`), ...added.map(({ kind }) => `+${kind}`));
  });
  await page.evaluate(playing, 0);

  await save("yard.obj", level(9));
  const second = { ...same, names: ["one", "one"], half: 9, buttons: 2, levelChanged: [true] };
  assert.deepEqual(await page.evaluate(playing, 1), second);
  await page.evaluate(() => until(() => entityLog.length === 1));

  await save("game.toml", game("two", ["dash"]));
  const third = { ...second, names: ["two", "two"], buttons: 1, levelChanged: [true, false] };
  assert.deepEqual(await page.evaluate(playing, 2), third);
  await page.evaluate(() => until(() => entityLog.length >= 3));
  assert.deepEqual(await page.evaluate(() => entityLog), ["+one_crate", "-one_crate", "+two_crate"]);

  await page.evaluate(() => {
    const plain = fetch;
    const failures = [new Response("", { status: 502 }), new Response("", { status: 404 })];
    window.fetch = async (address, options) =>
      (String(address).includes("/levels/") && failures.pop()) || plain(address, options);
    me.paused = true;
  });
  await save("yard.obj", level(7));
  await page.evaluate(() => until(() => me.all("game").length === 3));
  await page.evaluate(() => Object.assign(me, { paused: false, frame: null }) && null);
  assert.deepEqual(await page.evaluate(playing, 3), { ...third, half: 7, levelChanged: [true, false, true] });

  await seat(late, stale);
  const { half, names, levelChanged } = await late.evaluate(playing, 0);
  assert.deepEqual({ half, names, levelChanged }, { half: 7, names: ["two", "two"], levelChanged: [] });

  const token = await page.evaluate(() => me.client.resumeToken);
  await seat(late, room, { resume: { token } });
  const back = await late.evaluate(playing, 0);
  assert.deepEqual([back.id, back.resumed], [id, true]);
});

playTest("a page that has its own copy of an old level is given the room's", async (t) => {
  const [{ room, save }, [page]] = await Promise.all([serveGame(t, game("one", [])), players(t, 1)]);
  await page.evaluate(async (room) => {
    window.asked = [];
    window.first = await (await fetch(room)).json();
    window.copy = await (await fetch(new URL(`/levels/${first.level}`, room))).arrayBuffer();
    const level = (hash) => asked.push(hash) && new URL(`/levels/${hash}`, room);
    await enter(room, { level });
  }, room);
  await save("yard.obj", level(9));
  assert.equal((await page.evaluate(playing, 1)).half, 9);
  assert.ok(await page.evaluate(() => asked.join() === `${first.level},${me.client.room.level}`));

  await page.evaluate(() => enter(first, { level: copy }));
  const { half, levelChanged } = await page.evaluate(playing, 0);
  assert.deepEqual({ half, levelChanged }, { half: 9, levelChanged: [] });
});
