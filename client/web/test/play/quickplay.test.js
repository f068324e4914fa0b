// Quick play with the built SDK against real servers, and the backend of docs/rooms.md.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { holdSeats } from "../../dist/index.js";
import { backend, players, playTest, ROOT, refusal, seat, serveGame, temporary } from "../harness.js";

const PAIRS = `name = "pairs"
view = "top-down"
level = { file = "yard.obj" }
rules = { mode = "elimination", team_size = 2, resume = "5m" }
room = { capacity = 4 }
weapon = [{ name = "rifle", mode = "automatic", interval = "100ms", magazine = 30, damage = 10 }]
`;

/** Joins as the global `me`, and returns what the client has of its place, or else why it could not join. */
const quick = (page, server, options = {}) =>
  page.evaluate(([server, options]) => enterQuickly(server, options), [server, { transport: "websocket", ...options }]);

/** Returns the player's room and team, once it has one. */
const placeOf = (page) =>
  page.evaluate(() => until(() => me.client.players.get(me.client.id)?.team).then((team) => `${me.client.room.name} ${team}`));

playTest("quick play keeps a party together, and opens a room once the others are full", async (t) => {
  const [{ room }, [ada, bob, cy]] = await Promise.all([serveGame(t, PAIRS, ["--seat-hold", "5m"]), players(t, 3)]);
  const server = new URL(room).origin;

  const leader = await quick(ada, server, { party: 2 });
  assert.equal(leader.address, room);
  assert.equal(leader.invitations.length, 1);
  const rivals = await holdSeats(room, { party: 2 });
  assert.deepEqual([rivals.room.name, rivals.team, rivals.invitations.length], ["main", 2, 2]);

  assert.match(JSON.stringify(await refusal(bob, room, { transport: "websocket" })), /room_full/);
  await seat(bob, leader.invitations[0], { transport: "websocket" });
  assert.deepEqual([await placeOf(ada), await placeOf(bob)], ["main 1", "main 1"]);

  const late = await quick(cy, `${server}/`, { resume: true });
  assert.notEqual(late.address, room);
  assert.deepEqual(late.invitations, []);
  await cy.evaluate(() => void dispatchEvent(new Event("pagehide")));
  assert.deepEqual(await quick(cy, server, { resume: true }), { ...late, resumed: true });

  await assert.rejects(holdSeats(server, { game: "golf" }), { reason: "wrong_game", message: /it has \["pairs"\]/ });
  await assert.rejects(holdSeats(server, { party: 3 }), { reason: "incompatible", message: /the most is 2/ });
  await assert.rejects(holdSeats("127.0.0.1:4433"), { reason: "unreachable", message: /not a server's address/ });
  await assert.rejects(holdSeats(`${server}/elsewhere/deeper`), { reason: "unreachable", message: /answered 404/ });
});

playTest("the backend in the docs finds seats and signs for them", async (t) => {
  const [{ flags }, folder, pages] = await Promise.all([backend(t), temporary(t), players(t, 2)]);
  const { room } = await serveGame(t, PAIRS, [...flags, "--seat-hold", "5m"]);
  const server = new URL(room).origin;
  const page = await readFile(join(ROOT, "docs/rooms.md"), "utf8");
  const sample = page.match(/^```js\r?\n(import [^`]*?export async function findMatch[\s\S]*?)^```/m)[1];
  await writeFile(join(folder, "backend.mjs"), sample);
  const { findMatch } = await import(pathToFileURL(join(folder, "backend.mjs")));
  const key = await readFile(flags[1].replace(/pub$/, "key"), "utf8");

  await assert.rejects(holdSeats(server), { reason: "bad_ticket", message: /only the game's backend/ });
  await assert.rejects(findMatch(server, "eu2", key, ["ada"]), /for the server "eu2"/);
  await findMatch(server, "eu1", key, ["p1", "p2"]);
  await findMatch(server, "eu1", key, ["p3"]);
  const party = await findMatch(server, "eu1", key, ["ada", "bob"]);
  assert.notEqual(party[0].address, room);
  await Promise.all(party.map(({ address, ticket }, i) => seat(pages[i], address, { ticket, transport: "websocket" })));
  assert.equal(await placeOf(pages[0]), await placeOf(pages[1]));
});

test("holdSeats waits for its turn, but not for long", async (t) => {
  const waits = ["1", null, "60"];
  const server = createServer((_, response) => {
    const wait = waits.shift();
    if (wait) response.writeHead(429, { "retry-after": wait, "content-type": "text/plain" }).end("too many\n");
    else response.end(JSON.stringify({ room: { name: "r" }, seats: ["k"], team: 1, holdSeconds: 15 }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}/eu1`;
  assert.deepEqual((await holdSeats(base)).invitations, [`${base}/rooms/r#seat=k`]);
  await assert.rejects(holdSeats(base), { reason: "unavailable", message: "too many" });
});
