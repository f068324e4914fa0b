// Runs in a test's page: a client with a frame loop, which keeps what it hears.
import { aimAt, connect, quickPlay } from "../dist/index.js";

export { connect as connectLegacy } from "../dist/legacy/index.js";
export { connect };

const EVENTS = [
  "shot",
  "verdict",
  "evidence",
  "contact",
  "landing",
  "hit",
  "heal",
  "sound",
  "kill",
  "spawn",
  "join",
  "leave",
  "custom",
  "state",
  "voice",
  "judge",
  "game",
  "close",
];

// A busy machine freezes a page or the server now and then, which no client can hide. A test holds the client to its
// promises only in a calm: this long after a long frame or an input that missed its tick.
const LONG_FRAME_MS = 50;
const CALM_AFTER_MS = 1000;

/** Joins as the global `me`. */
export async function enter(room, options) {
  window.me = new Player(await connect(room, options));
  return { id: me.client.id, transport: me.client.transport };
}

/** Joins as the global `me`, by quick play. */
export async function enterQuickly(server, options) {
  window.me = new Player(await quickPlay(server, options));
  return { address: me.client.address, invitations: me.client.invitations, resumed: me.client.resumed };
}

/** Runs a sample of the docs, which imports the legacy adapter by its package's name. */
export async function runLegacySample(source) {
  const resolved = source.replace("@hindsight/client/legacy", new URL("../dist/legacy/index.js", import.meta.url));
  await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
}

/** Resolves with the first truthy result. */
export async function until(condition) {
  for (;;) {
    const result = condition();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

class Player {
  frame = null;
  /** Called before each frame, with the last one. */
  act = () => {};
  paused = false;
  /** Counts what the frames have listed as added. */
  addedEntities = 0;
  upsetAt = performance.now();
  #heard = [];
  #drawnAt = performance.now();
  #missed = 0;

  constructor(client) {
    this.client = client;
    for (const type of EVENTS) client.on(type, (event) => this.#heard.push({ type, ...event, at: performance.now() }));
    requestAnimationFrame(this.#loop);
  }

  get calm() {
    return performance.now() - this.upsetAt > CALM_AFTER_MS;
  }

  all(type) {
    return this.#heard.filter((event) => event.type === type);
  }

  sees(id) {
    return this.frame?.others.find((body) => body.id === id && body.health > 0);
  }

  aimAt(body) {
    const { a, b } = this.client.hitboxes(body).find((hitbox) => hitbox.part === "torso");
    this.client.setInput(aimAt(this.frame.eye, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, z: (a.z + b.z) / 2 }));
  }

  #loop = () => {
    if (this.client.closed) return;
    requestAnimationFrame(this.#loop);
    if (this.paused) return;
    if (this.frame) this.act(this.frame);
    const now = performance.now();
    const { missed } = this.client.stats();
    if (now - this.#drawnAt > LONG_FRAME_MS || missed > this.#missed) this.upsetAt = now;
    this.#drawnAt = now;
    this.#missed = missed;
    this.frame = this.client.frame();
    this.addedEntities += this.frame?.entityChanges.added.length ?? 0;
  };
}
