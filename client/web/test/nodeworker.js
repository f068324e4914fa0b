// The inside of a NodePage: the globals of a browser that the SDK and player.js use.
import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext, runInThisContext } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";
import * as player from "./player.js";

const FRAME_MS = 1000 / 60;

const events = new EventTarget();
const nodeFetch = fetch;
setFlagsFromString("--expose-gc");

Object.assign(globalThis, player, {
  window: globalThis,
  addEventListener: events.addEventListener.bind(events),
  dispatchEvent: events.dispatchEvent.bind(events),
  collectGarbage: runInNewContext("gc"),

  requestAnimationFrame(draw) {
    setTimeout(draw, FRAME_MS);
  },

  reportError(error) {
    queueMicrotask(() => {
      throw error;
    });
  },

  // The SDK finds its core beside its own modules, which here are files.
  async fetch(address, options) {
    const url = new URL(address, workerData.origin);
    return url.protocol === "file:" ? new Response(await readFile(url)) : nodeFetch(url, options);
  },
});

parentPort.on("message", async ({ id, source, argument }) => {
  try {
    const script = runInThisContext(`(${source})`);
    parentPort.postMessage({ id, result: await script(argument) });
  } catch (error) {
    parentPort.postMessage({ id, error });
  }
});
