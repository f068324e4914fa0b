// "make lint" checks the templates against the checkout. This checks what is made of them against the generated files.
import assert from "node:assert/strict";
import { mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, run, temporary, WEB } from "./harness.js";

const typeCheck = (folder) => run(folder, process.execPath, [join(WEB, "node_modules/typescript/bin/tsc")]);

async function newProject(t, from) {
  const project = await temporary(t);
  await run(project, join(ROOT, "bin/hindsight"), ["new", ".", "--from", from]);
  return project;
}

test("a new project's rules and test type-check in every mode", async (t) => {
  for (const from of ["deathmatch", "teams", "coop", "ctf"]) {
    assert.equal(await typeCheck(await newProject(t, from)), "");
  }
});

test("a new project's client type-checks with the SDK that the binary gave it", async (t) => {
  const client = join(await newProject(t, "deathmatch"), "client");
  await mkdir(join(client, "node_modules/@hindsight"), { recursive: true });
  await symlink(join(client, "sdk"), join(client, "node_modules/@hindsight/client"));
  for (const name of ["three", "@types", "vite"])
    await symlink(join(WEB, "node_modules", name), join(client, "node_modules", name));
  assert.equal(await typeCheck(client), "");
});
