// The module "hindsight/test", which api.d.ts declares, and the list of tests that the Go side reads.
import type * as api from "./api.js";
import { checkFunction, checkKeys, checkNumber, checkPlace, checkText } from "./arguments.js";
import { expect } from "./expect.js";
import type { Host, HostSession } from "./host.js";
import { Session } from "./session.js";

declare const host: Host;

const DAY = 86400;
const OPTIONS = ["params", "spawns", "game", "seed", "limit", "allowErrors"] as const;

type Mode = "run" | "skip" | "only";

interface Added {
  name: string;
  mode: Mode;
  options: api.TestOptions;
  body: api.TestBody;
  /** The file and line that added it. */
  place: string;
}

const added: Added[] = [];
const groups: string[] = [];
let started = false;

function adder(mode: Mode) {
  return (name: string, second: api.TestOptions | api.TestBody, third?: api.TestBody): void => {
    if (started) throw new Error("a test cannot add another");
    added.push({
      name: [...groups, checkText("a test's name", name)].join(" > "),
      mode,
      body: checkFunction("a test", typeof second === "function" ? second : third),
      options: typeof second === "function" ? {} : checkOptions(second),
      place: host.here(),
    });
  };
}

function checkOptions(options: api.TestOptions): api.TestOptions {
  const { spawns, game, seed, limit } = checkKeys("a test", options, OPTIONS);
  if (game !== undefined) checkText("game", game);
  if (seed !== undefined) checkNumber("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  if (limit !== undefined) checkNumber("limit", limit, 1, DAY);
  return { ...options, spawns: spawns?.map((spawn) => checkPlace("a spawn", spawn)) };
}

function describe(name: string, add: () => void): void {
  groups.push(checkText("the name of a group", name));
  checkFunction("a group", add)();
  groups.pop();
}

const test = Object.assign(adder("run"), { skip: adder("skip"), only: adder("only") });

export const module: typeof api = { test, it: test, describe, expect };

/** Returns the tests, as JSON. */
export function list(): string {
  return JSON.stringify(added.map(({ name, mode, options, place }) => ({ name, mode, options, place })));
}

/** Runs one of those, and returns its promise if it has one. */
export function run(index: number, session: HostSession): unknown {
  started = true;
  const { body } = added[index] ?? {};
  const result = checkFunction("a test", body)(new Session(session));
  return result instanceof Promise ? result : null;
}
