import type * as api from "./api.js";
import { checkFunction, checkKeys, checkNumber, checkPlace, checkText } from "./arguments.js";
import type { Body, Entity, Events, Game, Player as RosterEntry, Totals, Vec3, Verdict } from "./client.js";
import type { HostPlayer } from "./host.js";
import { Received } from "./received.js";
import { distance, format } from "./values.js";

const NOBODY = -1;
const MAX_BODY = 254;
const INPUTS = ["forward", "right", "up", "yaw", "pitch", "trigger", "slot"] as const;

export class Player implements api.Player {
  readonly id: number;
  readonly #host: HostPlayer;
  readonly #received: Received;
  #eachFrame: (() => void) | null = null;

  constructor(host: HostPlayer) {
    this.id = host.id();
    this.#host = host;
    this.#received = new Received(host);
  }

  /** Returns the secret that gets a player's seat back. */
  static tokenOf(player: api.Player): string {
    const token = player instanceof Player ? player.#received.welcome().token : "";
    if (!token) throw new TypeError("resume needs a player who joined with resumable, in a game whose [rules] have resume");
    return token;
  }

  get game(): Game {
    return this.#received.welcome().game;
  }

  get changes(): number {
    return Math.max(this.#received.events("welcome").length - 1, 0);
  }

  get frame(): api.Player["frame"] {
    return this.#received.frame();
  }

  get position(): Vec3 {
    return this.frame.self.position;
  }

  // In a killcam the frame's own body is the killer's.
  get health(): number {
    return this.frame.killcam ? 0 : this.frame.self.health;
  }

  get alive(): boolean {
    return this.health > 0;
  }

  get team(): number {
    const roster = this.#received.events("roster").at(-1);
    return roster?.players.find(({ id }) => id === this.id)?.team ?? 0;
  }

  get fields(): RosterEntry["fields"] {
    return this.players.find(({ id }) => id === this.id)?.fields ?? {};
  }

  get players(): RosterEntry[] {
    return this.#received.players();
  }

  get lost(): string | null {
    return this.#host.lost() || null;
  }

  get stats(): Totals {
    return this.#received.totals();
  }

  get arrived(): boolean {
    return this.#host.arrived();
  }

  get eachFrame(): (() => void) | null {
    return this.#eachFrame;
  }

  set eachFrame(call: (() => void) | null) {
    this.#eachFrame = call ? checkFunction("eachFrame", call) : null;
    this.#host.eachFrame(this.#eachFrame);
  }

  state(key: string): string {
    return this.#host.state(checkText("the key", key));
  }

  events<Type extends keyof Events>(type: Type): Events[Type][] {
    this.#host.checkEventType(checkText("the type of event", type));
    return [...this.#received.events(type)] as Events[Type][];
  }

  received(name: string): string[] {
    checkText("the event's name", name);
    return this.#received.events("custom").flatMap((event) => (event.name === name ? [event.text] : []));
  }

  sees(body: api.Player | number): Body | null {
    const wanted = idOf(body);
    return this.frame.others.find(({ id }) => id === wanted) ?? null;
  }

  entities(kind?: string): Entity[] {
    const kinds = this.game.entityKinds.map(({ name }) => name);
    if (kind !== undefined && !kinds.includes(kind)) {
      throw new TypeError(`there is no kind of entity ${format(kind)}: there are ${format(kinds)}`);
    }
    return this.frame.entities.filter((entity) => kind === undefined || entity.kind === kind);
  }

  entity(id: number): Entity | null {
    return this.frame.entities.find((entity) => entity.id === id) ?? null;
  }

  nearest(kind: string): Entity | null {
    const here = this.position;
    return this.entities(kind).sort((a, b) => distance(a.position, here) - distance(b.position, here))[0] ?? null;
  }

  send(name: string, data = ""): void {
    this.#host.send(checkText("the event's name", name), checkText("the event's data", data));
  }

  setInput(change: api.Input): void {
    this.#host.setInput(JSON.stringify(checkKeys("setInput", change, INPUTS)));
  }

  press(button: string): void {
    this.#host.press(checkText("the button", button));
  }

  release(button: string): void {
    this.#host.release(checkText("the button", button));
  }

  tap(button: string): void {
    this.#host.tap(checkText("the button", button));
  }

  walkTo(place: Vec3): void {
    const { x, y, z } = checkPlace("the place to walk to", place);
    this.#host.walkTo(x, y, z);
  }

  aimAt(body: api.Player | number, part = ""): boolean {
    return this.#host.aimAt(idOf(body), checkText("the part", part));
  }

  shoot(body: api.Player | number, part = ""): Verdict {
    return this.#verdictOf(this.#host.shoot(idOf(body), checkText("the part", part)));
  }

  shootAt(point: Vec3): Verdict {
    const { x, y, z } = checkPlace("the point to shoot at", point);
    return this.#verdictOf(this.#host.shootAt(x, y, z));
  }

  follow(player: api.Player | number | null): void {
    this.#host.follow(player === null ? NOBODY : idOf(player));
  }

  stopKillcam(): void {
    this.#host.stopKillcam();
  }

  leave(): void {
    this.#host.leave();
  }

  disconnect(): void {
    this.#host.disconnect();
  }

  #verdictOf(shot: number): Verdict {
    const verdict = this.#received.events("verdict").findLast(({ id }) => id === shot);
    if (!verdict) throw new Error(`shot ${shot} has no verdict`);
    return verdict;
  }
}

function idOf(body: api.Player | number): number {
  return checkNumber("a body's id", body instanceof Player ? body.id : body, 0, MAX_BODY);
}
