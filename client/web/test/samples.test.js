// Type-checks every JavaScript and TypeScript sample of the docs against the built SDK, in one run of the compiler.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, temporary, WEB } from "./harness.js";

// A sample may use these without declaring them. They stand for the reader's own code, or for a sample further up the page.
const GIVEN = `
declare const connect: typeof import("@hindsight/client").connect;
declare const client: import("@hindsight/client").Client;
declare const net: import("@hindsight/client/legacy").Connection;
declare const room: string, ticket: string;
declare const fid: number, o: [number, number, number], d: [number, number, number];
declare const drawTick: number, from: { tick: number }, to: { tick: number };
declare function onMessage(message: object): void;
declare function showLobby(reason: string, message: string): void;
declare const Buffer: any, process: any;
`;

const COMPILER_OPTIONS = {
  noEmit: true,
  checkJs: true,
  strict: false, // samples leave out annotations and null checks
  skipLibCheck: true,
  target: "es2022",
  module: "preserve",
  moduleDetection: "force",
  types: [],
  paths: { "hindsight/test": [join(ROOT, "internal/scripttest/src/api.d.ts")] },
};

/** Returns the scripts of a page. Each is padded, so that its lines have the numbers that they have there. */
function samplesOf(page, text) {
  const blocks = text.matchAll(/^ *```(?<language>js|ts)\b.*\n(?<code>[\s\S]*?)^ *```$/dgm);
  const inline = text.matchAll(/<script\b[^>]*>(?<code>[\s\S]*?)<\/script>/dg);
  return [...blocks, ...inline]
    .filter(({ groups }) => groups.code.trim() !== "")
    .map(({ groups, indices }) => {
      const line = text.slice(0, indices.groups.code[0]).split("\n").length;
      return {
        file: `${page.replaceAll("/", "_")}.${line}.${groups.language ?? "js"}`,
        code: "\n".repeat(line - 1) + groups.code,
      };
    });
}

/** Declares the exports of Node's modules that the samples import, since the checkout has no types for them. */
async function nodeModules(samples) {
  const names = new Set(samples.flatMap(({ code }) => code.match(/(?<=from ")node:[\w/]+/g) ?? []));
  let declarations = "";
  for (const name of names) {
    const exports = Object.keys(await import(name)).map((key) => `any as ${key}`);
    declarations += `declare module "${name}" { const any: any; export { ${exports} }; }\n`;
  }
  return declarations;
}

test("the samples in the docs type-check", async (t) => {
  const guides = (await readdir(join(ROOT, "docs"))).filter((name) => name.endsWith(".md"));
  const samples = [];
  for (const page of ["README.md", "client/web/README.md", ...guides.map((name) => `docs/${name}`)]) {
    const text = await readFile(join(ROOT, page), "utf8");
    samples.push(...samplesOf(page, text.replaceAll("\r\n", "\n")));
  }
  assert.notEqual(samples.length, 0);

  const project = await temporary(t);
  await mkdir(join(project, "node_modules/@hindsight"), { recursive: true });
  await symlink(WEB, join(project, "node_modules/@hindsight/client"));
  for (const name of ["three", "@types"]) await symlink(join(WEB, "node_modules", name), join(project, "node_modules", name));
  for (const { file, code } of samples) await writeFile(join(project, file), code);
  await writeFile(join(project, "given.d.ts"), GIVEN + (await nodeModules(samples)));
  const files = ["given.d.ts", join(ROOT, "server/script/hindsight.d.ts"), ...samples.map(({ file }) => file)];
  await writeFile(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions: COMPILER_OPTIONS, files }));

  const tsc = spawnSync(process.execPath, [join(WEB, "node_modules/typescript/bin/tsc")], { cwd: project, encoding: "utf8" });
  assert.equal(tsc.status, 0, tsc.stdout + tsc.stderr);
});
