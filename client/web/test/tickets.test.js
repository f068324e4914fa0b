// Tickets from real JWT libraries, and what a real server remembers after it is killed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createPublicKey, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import * as jose from "jose";
import jsonwebtoken from "jsonwebtoken";
import { backend, ROOT, serve, TOKEN, temporary } from "./harness.js";

const HINDSIGHT = join(ROOT, "bin/hindsight");
const GAME = ["--game", "air"]; // whose dialect is JSON
// The first bytes of WebSocket frames.
const BINARY = 0x82;
const PING = 0x89;
const PONG = 0x8a;
const EVENT = 1;

/** A client's WebSocket frame, with a mask that changes nothing. */
function frame(first, payload) {
  const length = payload.length < 126 ? [0x80 | payload.length] : [0xfe, payload.length >> 8, payload.length & 0xff];
  return Buffer.concat([Buffer.from([first, ...length, 0, 0, 0, 0]), payload]);
}

/** Says hello over WebSocket, and returns "seated" or the server's refusal. */
async function hello(room, ticket) {
  const headers = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": Buffer.alloc(16).toString("base64"),
  };
  const [, socket, head] = await once(get(new URL("/play/main", room), { headers }), "upgrade");
  socket.unshift(head);
  socket.write(frame(BINARY, Buffer.from([EVENT, ...Buffer.from(JSON.stringify({ t: "hello", id: "x", ticket }))])));
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 2) {
      const start = unread[1] < 126 ? 2 : 4;
      if (unread.length < start) break;
      const end = start + (start === 2 ? unread[1] : unread.readUInt16BE(2));
      if (unread.length < end) break;
      const payload = unread.subarray(start, end);
      if (unread[0] === PING) socket.write(frame(PONG, payload));
      const message = unread[0] === BINARY ? JSON.parse(payload.subarray(1)) : {};
      if (message.t === "team") return "seated";
      if (message.t === "kick") return Object.values(message).join(" ");
      unread = unread.subarray(end);
    }
  }
  throw new Error("the server closed without an answer");
}

const claims = (more) => ({ aud: "eu1", room: "main", sub: "p7", jti: randomUUID(), ...more });

async function trusting(t, publicKeys) {
  const file = join(await temporary(t), "ticket.pub");
  await writeFile(file, publicKeys);
  return (await serve(t, [...GAME, "--ticket-key", file, "--server", "eu1"])).room;
}

const ban = (room, body) =>
  fetch(new URL("/admin/bans", room), {
    method: "POST",
    headers: { authorization: `Bearer ${TOKEN}` },
    body: JSON.stringify(body),
  });

for (const [form, write] of Object.entries({
  PEM: async (keys) => (await Promise.all(keys.map(jose.exportSPKI))).join("\n"),
  "a JWK Set": async (keys) => JSON.stringify({ keys: await Promise.all(keys.map(jose.exportJWK)) }),
})) {
  test(`tickets from jose, with its keys as ${form}`, async (t) => {
    const pairs = {};
    for (const alg of ["Ed25519", "EdDSA", "ES256"]) pairs[alg] = await jose.generateKeyPair(alg);
    const room = await trusting(t, await write(Object.values(pairs).map((pair) => pair.publicKey)));
    for (const [alg, { privateKey }] of Object.entries(pairs)) {
      const sign = (more, header) =>
        new jose.SignJWT(claims(more))
          .setProtectedHeader({ alg, ...header })
          .setIssuedAt()
          .setExpirationTime("2m")
          .sign(privateKey, { crit: { region: true } });
      const ticket = await sign();
      assert.equal(await hello(room, ticket), "seated", alg);
      assert.match(await hello(room, ticket), /has been used/);
      assert.match(await hello(room, await sign({}, { crit: ["region"], region: "eu" })), /crit "region"/);
      assert.match(await hello(room, await sign({ team: "1" })), /claim "team" has the wrong type/);
    }
  });
}

test("tickets from jsonwebtoken, with keys from ticket keygen", async (t) => {
  const cwd = await temporary(t);
  execFileSync(HINDSIGHT, ["ticket", "keygen", "--alg", "ES256"], { cwd });
  const privateKey = await readFile(join(cwd, "ticket.key"));
  const publicKey = await readFile(join(cwd, "ticket.pub"));
  const room = await trusting(t, publicKey);
  const sign = (more, key = privateKey, algorithm = "ES256") =>
    jsonwebtoken.sign(claims(more), key, { algorithm, expiresIn: "2m" });

  assert.equal(await hello(room, sign()), "seated");
  assert.match(await hello(room, sign({ sub: 7 })), /claim "sub" has the wrong type/);
  const publicBytes = createPublicKey(publicKey).export({ type: "spki", format: "der" });
  assert.match(await hello(room, sign({}, publicBytes, "HS256")), /its alg is "HS256"/);

  const own = execFileSync(HINDSIGHT, ["ticket", "sign", "--server", "eu1", "--player", "p8"], { cwd, encoding: "utf8" }).trim();
  assert.equal(jsonwebtoken.verify(own, publicKey, { audience: "eu1" }).sub, "p8");
});

test("keys from openssl", { skip: spawnSync("openssl", ["version"]).status !== 0 && "NO OPENSSL" }, async (t) => {
  const cwd = await temporary(t);
  const run = (program, args) => execFileSync(program, args.split(" "), { cwd, encoding: "utf8" });
  const commands = [
    "genpkey -algorithm ed25519",
    "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256",
    "ecparam -name prime256v1 -genkey",
  ];
  const publicKeys = commands.map((command, i) => {
    run("openssl", `${command} -out ${i}.key`);
    return run("openssl", `pkey -in ${i}.key -pubout`);
  });
  const room = await trusting(t, publicKeys.join(""));
  for (const [i, command] of commands.entries()) {
    assert.equal(await hello(room, run(HINDSIGHT, `ticket sign --key ${i}.key --server eu1 --player p7`)), "seated", command);
  }
});

test("by default, bans and used tickets outlive kill -9 and a change of port", async (t) => {
  const { flags, sign } = await backend(t);
  const home = await temporary(t);
  const start = (...more) => serve(t, [...GAME, ...flags, ...more], undefined, { XDG_STATE_HOME: home });
  const [used, fresh, cheats] = await Promise.all([sign("p1"), sign("p1"), sign("cheat")]);

  const first = await start();
  assert.equal(await hello(first.room, used), "seated");
  await first.stop("SIGKILL");
  const second = await start();
  assert.equal((await ban(second.room, { player: "cheat", reason: "for good" })).status, 200);
  await second.stop("SIGKILL");

  const { room } = await start();
  assert.match(await hello(room, used), /has been used/);
  assert.equal(await hello(room, fresh), "seated");
  assert.match(await hello(room, cheats), /you are banned: for good/);
  assert.deepEqual(await readdir(home), ["hindsight"]);

  const elsewhere = await start("--state", await temporary(t));
  assert.equal(await hello(elsewhere.room, cheats), "seated");
});

test("a server without a state folder does not pretend to have one", async (t) => {
  const home = await temporary(t);
  await mkdir(join(home, ".local"));
  await writeFile(join(home, ".local/state"), ""); // a file in its place stops root too
  const env = { HOME: home, XDG_STATE_HOME: "" };

  const { flags } = await backend(t);
  await assert.rejects(serve(t, flags, undefined, env), /state folder cannot be written.*--state/);

  const { room } = await serve(t, [], undefined, env);
  const answer = await ban(room, { address: "198.51.100.7" });
  assert.equal(answer.status, 503);
  assert.match(await answer.text(), /in force, but it is not saved/);
});
