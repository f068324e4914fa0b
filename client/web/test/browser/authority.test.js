// A server whose certificate is from a private authority that the browser trusts, as mkcert sets it up.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { browserTest, equip, host, launch, ROOT, seat, serve, temporary, visit } from "../harness.js";

const run = promisify(execFile);

/** Makes an authority and a certificate for localhost, in a home folder whose browser trusts them. */
async function certify(t) {
  const home = await temporary(t);
  const tool = (command, line) => run(command, line.split(" "), { cwd: home });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 90";
  await tool("openssl", `${request} -subj /CN=private-root -keyout root.key -out root.pem`);
  const leaf = "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE -addext extendedKeyUsage=serverAuth";
  await tool("openssl", `${request} -subj /CN=localhost -CA root.pem -CAkey root.key ${leaf} -keyout key.pem -out cert.pem`);
  await mkdir(join(home, ".pki/nssdb"), { recursive: true });
  await tool("certutil", "-d sql:.pki/nssdb -N --empty-password");
  await tool("certutil", "-d sql:.pki/nssdb -A -t C,, -n private-root -i root.pem");
  return home;
}

browserTest("Chromium gets WebTransport from a server under a private authority", async (t) => {
  const missing = ["openssl", "certutil"].find((tool) => spawnSync(tool, ["version"]).error);
  if (missing) return t.skip(`NO ${missing}`);
  const home = await certify(t);
  const files = ["--tls-cert", join(home, "cert.pem"), "--tls-key", join(home, "key.pem")];
  const { room: printed } = await serve(t, files);
  const room = printed.replace("127.0.0.1", "localhost");
  process.env.HOME = home; // where Chromium finds the roots that a user has added
  process.env.SSL_CERT_FILE = join(home, "root.pem"); // and Go the system's
  const page = await equip(await visit(t, await launch(t), await host(t)));

  for (const transport of ["webtransport", "websocket"]) {
    assert.equal((await seat(page, room, { transport })).transport, transport);
  }
  const { stdout } = await run(join(ROOT, "bin/hindsight"), ["doctor", room]);
  assert.match(stdout, /certificate +ok +it has one of the descriptor's hashes/);
});
