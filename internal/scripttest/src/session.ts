import type { Room } from "hindsight";
import type * as api from "./api.js";
import { checkFunction, checkKeys, checkNotPromise, checkNumber, checkText } from "./arguments.js";
import type { HostSession } from "./host.js";
import { Player } from "./player.js";

const DAY = 86400;
const MAX_BOTS = 255;
const JOIN_OPTIONS = ["name", "spectator", "killcam", "evidence", "resumable", "resume", "link"] as const;

export class Session implements api.Session {
  readonly #host: HostSession;
  #link: api.Link = { rtt: 0.1 };
  #frameRate = 60;
  #timeout = 60;

  constructor(host: HostSession) {
    this.#host = host;
    this.#configure(this.#link);
  }

  get link(): api.Link {
    return this.#link;
  }

  set link(link: api.Link) {
    this.#configure(link);
    this.#link = link;
  }

  get frameRate(): number {
    return this.#frameRate;
  }

  set frameRate(rate: number) {
    this.#frameRate = checkNumber("frameRate", rate, 1, 1000);
  }

  get timeout(): number {
    return this.#timeout;
  }

  set timeout(seconds: number) {
    this.#timeout = checkNumber("timeout", seconds, 0, DAY);
    this.#configure(this.#link);
  }

  get time(): number {
    return this.#host.time();
  }

  get errors(): string[] {
    return [...this.#host.errors()];
  }

  get digest(): string {
    return this.#host.digest();
  }

  join(options: string | api.JoinOptions = {}): Player {
    const given: api.JoinOptions = typeof options === "string" ? { name: options } : options;
    const { link, resume, ...client } = checkKeys("join", given, JOIN_OPTIONS);
    this.#configure(link ?? this.#link);
    return new Player(this.#host.join(JSON.stringify({ ...client, resume: resume && Player.tokenOf(resume) })));
  }

  run(seconds: number): void {
    this.#host.run(checkNumber("the seconds to run", seconds, 0, DAY));
  }

  until<T>(first: string | (() => T), second?: () => T): NonNullable<T> {
    const done = checkFunction("the condition of until", typeof first === "function" ? first : second);
    const what = typeof first === "function" ? String(first).replace(/^\(\) => /, "") : checkText("what to wait for", first);
    let result: T | undefined;
    this.#host.until(what, () => {
      result = checkNotPromise("the condition of until", done());
      return Boolean(result);
    });
    return result as NonNullable<T>;
  }

  do<T>(use: (room: Room) => T): T {
    checkFunction("the argument of do", use);
    let result: T | undefined;
    this.#host.do((room) => {
      result = checkNotPromise("the function of do", use(room));
    });
    return result as T;
  }

  addBots(count: number): void {
    this.#configure(this.#link);
    this.#host.addBots(checkNumber("the count of bots", count, 0, MAX_BOTS));
  }

  stopBots(): api.BotReport {
    return this.#host.stopBots();
  }

  #configure(link: api.Link): void {
    this.#host.configure(JSON.stringify(link), this.#frameRate, this.#timeout);
  }
}
