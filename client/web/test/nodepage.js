// A stand-in for a browser's page, so that a test of the SDK's logic needs no Chromium. Each is a worker thread, with
// globals and a frame loop of its own. It has WebSocket, and no WebTransport, storage or DOM.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** Has the few methods of Playwright's `Page` that the tests in play/ use. */
export class NodePage {
  #worker;
  #calls = new Map();
  #nextId = 0;
  #error;

  /** Opens a page that has the globals of player.js, and fails the test if it throws. */
  static async open(t, origin) {
    const page = new NodePage(origin);
    t.after(() => page.#close());
    await once(page.#worker, "online");
    return page;
  }

  constructor(origin) {
    // Node 20 has WebSocket behind a flag.
    const execArgv = globalThis.WebSocket ? [] : ["--experimental-websocket", "--no-warnings"];
    this.#worker = new Worker(new URL("nodeworker.js", import.meta.url), { execArgv, workerData: { origin } });
    this.#worker.on("message", (reply) => this.#settle(reply));
    this.#worker.on("error", (error) => {
      this.#error = error;
      for (const { reject } of this.#calls.values()) reject(error);
    });
  }

  /** Runs a function in the page. It is sent as text, so it sees only its argument and the page's globals. */
  evaluate(script, argument) {
    return new Promise((resolve, reject) => {
      if (this.#error) throw this.#error;
      const id = this.#nextId;
      this.#nextId += 1;
      this.#calls.set(id, { resolve, reject });
      this.#worker.postMessage({ id, source: String(script), argument });
    });
  }

  requestGC() {
    return this.evaluate(() => collectGarbage());
  }

  #settle({ id, result, error }) {
    const { resolve, reject } = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) reject(error);
    else resolve(result);
  }

  async #close() {
    await this.#worker.terminate();
    if (this.#error) throw this.#error;
  }
}
