// Builds the SDK into dist/ and, unless told --sdk, what the Go binary embeds: the playground, the inspector and
// a copy of the SDK in site/, and the decoders of compressed levels.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const TSC = "node_modules/typescript/bin/tsc";

process.chdir(import.meta.dirname);
const run = (command, args, env) => execFileSync(command, args, { stdio: "inherit", env: { ...process.env, ...env } });

rmSync("dist", { recursive: true, force: true });
run(process.execPath, [TSC]);
// Only the declarations that the entry points reach are kept.
const entries = ["dist/index.d.ts", "dist/legacy/index.d.ts", "dist/three/index.d.ts"];
const listing = [TSC, "--ignoreConfig", "--listFilesOnly", "--module", "nodenext", ...entries];
const reached = execFileSync(process.execPath, listing, { encoding: "utf8" })
  .split(/\r?\n/)
  .map((path) => resolve(path));
for (const name of readdirSync("dist", { recursive: true })) {
  if (name.endsWith(".d.ts") && !reached.includes(resolve("dist", name))) rmSync(`dist/${name}`);
}
run("go", ["run", "../wasm/buildcore", "-o", "dist/core.wasm", "./core"], { GOOS: "", GOARCH: "" }); // it must run here

async function page(source, outdir) {
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: [`${source}/main.ts`, `${source}/style.css`],
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  copyFileSync(`${source}/index.html`, `${outdir}/index.html`);
}

/** Writes the package that "hindsight new" gives a project, less the core, which the playground has. */
function sdk(outdir) {
  cpSync("dist", `${outdir}/dist`, { recursive: true, filter: (path) => !path.endsWith(".wasm") });
  copyFileSync("README.md", `${outdir}/README.md`);
  // npm would run the scripts, and install the devDependencies, of a package that is a folder.
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(
    `${outdir}/package.json`,
    `${JSON.stringify({ ...manifest, scripts: undefined, devDependencies: undefined }, null, 2)}\n`,
  );
}

if (!process.argv.includes("--sdk")) {
  for (const name of readdirSync("site").filter((name) => name !== ".gitignore")) rmSync(`site/${name}`, { recursive: true });
  await page("playground", "site");
  await page("inspector", "site/inspector"); // a game server serves no folders
  copyFileSync("dist/core.wasm", "site/core.wasm");
  copyFileSync("node_modules/three/LICENSE", "site/three-license.txt");
  sdk("site/sdk");
  await import("./decoders.js");
}
