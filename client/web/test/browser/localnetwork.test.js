// Chromium's Local Network Access, against a real server.
import assert from "node:assert/strict";
import { browserTest, equip, host, launch, refusal, seat, serve, visit } from "../harness.js";

browserTest("a join that the local network permission blocks says so", async (t) => {
  const [origin, { room }] = await Promise.all([host(t), serve(t)]);
  const browser = await launch(t, [`--ip-address-space-overrides=${new URL(origin).host}=public`]);
  const page = await equip(await visit(t, browser, origin, { permissions: [] }));
  const named = /^JoinError unreachable: .* local network permission is denied/;
  assert.match(await refusal(page, room), named);

  const descriptor = await (await fetch(room)).json();
  const level = [...new Uint8Array(await (await fetch(new URL(`/levels/${descriptor.level}`, room))).arrayBuffer())];
  const join = ([descriptor, level]) => enter(descriptor, { level: Uint8Array.from(level) }).catch(({ message }) => message);
  assert.match(
    await page.evaluate(join, [descriptor, level]),
    /^could not reach the room: .* local network permission is denied/,
  );

  await page.context().grantPermissions(["local-network-access"]);
  assert.ok((await seat(page, room)).transport);
});
