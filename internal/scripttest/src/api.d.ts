import type { Room } from "hindsight";
import type { Body, Entity, Events, Frame, Game, Player as RosterEntry, Totals, Vec3, Verdict } from "./client.js";

/** Adds a test. Each has a server of its own with an empty room, and runs in virtual time. Calls that play block, so none needs `await`. */
export function test(name: string, body: TestBody): void;
export function test(name: string, options: TestOptions, body: TestBody): void;
export namespace test {
  /** Lists a test without running it. */
  function skip(name: string, body: TestBody): void;
  function skip(name: string, options: TestOptions, body: TestBody): void;
  /** Skips the other tests of this file. */
  function only(name: string, body: TestBody): void;
  function only(name: string, options: TestOptions, body: TestBody): void;
}

/** Is another name of `test`. */
export const it: typeof test;

/** Puts a name in front of those of the tests that `add` adds. */
export function describe(name: string, add: () => void): void;

/** Starts a check, which throws if it fails. `what` goes in front of the message. */
export function expect<T>(actual: T, what?: string): Matchers<T> & { not: Matchers<T> };

export type TestBody = (s: Session) => unknown;

export interface TestOptions {
  /** In place of the defaults in `[room.params]`. */
  params?: Readonly<Record<string, string | number | boolean>>;
  /** In place of the level's spawns. */
  spawns?: readonly Vec3[];
  /** Another game file, by its path from the test's file. */
  game?: string;
  /** In place of `--seed`. It decides the room's chance, the fate of packets and the choices of bots. */
  seed?: number;
  /** The seconds of play after which the test fails. Default 1800. */
  limit?: number;
  /** Lets the test go on when the rules throw or the room refuses a call. `Session.errors` has those. */
  allowErrors?: boolean;
}

/** A room and its players. They draw frames only during a call that plays: `run`, `until`, `join`, `tap`, `shoot` and the like. */
export interface Session {
  /** For the players and bots that join from now on. It starts as a round trip of 0.1 s. */
  link: Link;
  /** Likewise. It starts as 60 frames a second. */
  frameRate: number;
  /** The seconds that a wait may take before it fails the test. It starts as 60. */
  timeout: number;
  /** The seconds played so far. */
  readonly time: number;
  /** What the rules have thrown and the room has refused, in a test with `allowErrors`. */
  readonly errors: string[];
  /** A hash of all that the players and bots have received so far, and when. */
  readonly digest: string;

  /** Adds a real client, and plays until it has a frame. One who is turned away has the reason in `lost`. */
  join(options?: string | JoinOptions): Player;
  /** Plays for some seconds. */
  run(seconds: number): void;
  /** Plays until `done` gives something truthy, and returns that. Otherwise it fails with "gave up waiting until", and `what`. */
  until<T>(what: string, done: () => T): NonNullable<T>;
  until<T>(done: () => T): NonNullable<T>;
  /** Calls `use` between two ticks, with the room as the rules have it, and returns its result. `use` must not play. */
  do<T>(use: (room: Room) => T): T;
  /** Adds players who seek out enemies and fight. */
  addBots(count: number): void;
  /** Has those bots leave, and returns what they did together. */
  stopBots(): BotReport;
}

export interface JoinOptions {
  name?: string;
  /** Watches, without a body. */
  spectator?: boolean;
  /** Asks for a replay of each death. */
  killcam?: boolean;
  /** Asks for the events "evidence" and "explanation" of each shot. */
  evidence?: boolean;
  /** Asks the room to hold the seat after `Player.disconnect`. */
  resumable?: boolean;
  /** Takes back the seat of a resumable player who was disconnected. */
  resume?: Player;
  /** In place of `Session.link`. */
  link?: Link;
}

/** A network path, by its name or its figures. Times are seconds. */
export type Link = "wifi" | "mobile" | "congested" | LinkConditions;

export interface LinkConditions {
  /** The least round trip. */
  rtt?: number;
  /** The most extra delay in each direction. */
  jitter?: number;
  /** The share of packets that are lost in each direction, from 0 to 1. */
  loss?: number;
  /** How many packets in a row are lost. */
  lossRun?: { min: number; max: number };
  /** The share of packets that arrive twice. */
  duplicate?: number;
  /** Holds both directions for a while, and then releases all. */
  stall?: { min: number; max: number; every?: number };
  /** A queue that fills and drains, and adds `delay` to the round trip when it is full. */
  queue?: { delay: number; every?: number };
  /** Changes to a route that is longer by `delay`, and back. */
  reroute?: { delay: number; every?: number };
}

/** A real client. It knows only what it has been sent, in the forms that the SDK has. */
export interface Player {
  readonly id: number;
  readonly game: Game;
  /** How many changes of level it has followed. */
  readonly changes: number;
  /** The latest. */
  readonly frame: Omit<Frame, "entityChanges">;
  /** Of `frame.self`. */
  readonly position: Vec3;
  readonly health: number;
  readonly alive: boolean;
  /** Of its own row in `players`. */
  readonly team: number;
  readonly fields: RosterEntry["fields"];
  /** Everyone in the room, by id. */
  readonly players: RosterEntry[];
  /** Why the connection has ended, or null. */
  readonly lost: string | null;
  readonly stats: Totals;

  /** Returns a key of the room's state, or "". */
  state(key: string): string;
  /** Returns every event of one type so far, such as "kill" or "matchEnd". */
  events<Type extends keyof Events>(type: Type): Events[Type][];
  /** Returns the text of every custom event of one name so far. */
  received(name: string): string[];
  /** Returns another body as the latest frame has it. One that is well out of sight is not in the frame. */
  sees(body: Player | number): Body | null;
  /** Returns the frame's entities, or those of one kind. */
  entities(kind?: string): Entity[];
  entity(id: number): Entity | null;
  nearest(kind: string): Entity | null;

  /** Sends a custom event to the rules. */
  send(name: string, data?: string): void;
  /** Changes some controls. They are held until they are changed again. */
  setInput(change: Input): void;
  /** Holds down jump, crouch, sprint, reload, prone, lean_left, lean_right or one of the game's own buttons. */
  press(button: string): void;
  release(button: string): void;
  /** Presses a button and releases it, and plays for long enough that the server has seen both. */
  tap(button: string): void;
  /** Sets the player walking to a place on the floor, round what is in the way. It returns at once. */
  walkTo(place: Vec3): void;
  /** Whether the last walk has ended. */
  readonly arrived: boolean;
  /** Turns to a part of a body, by default its torso or else its first. It returns false if the frame has no such thing. */
  aimAt(body: Player | number, part?: string): boolean;
  /** Plays until the body is drawn and the gun is ready, fires one shot, and plays until its verdict has come. */
  shoot(body: Player | number, part?: string): Verdict;
  /** Is `shoot` for a point. */
  shootAt(point: Vec3): Verdict;
  /** Asks to see what a player sees, or with null to stop. */
  follow(player: Player | number | null): void;
  stopKillcam(): void;
  /** Runs after each frame. It may change the controls, but not play. */
  eachFrame: (() => void) | null;
  /** Leaves the room. */
  leave(): void;
  /** Ends the connection without a goodbye, as a lost one ends. */
  disconnect(): void;
}

export interface Input {
  /** The move axes, from -1 to 1. */
  forward?: number;
  right?: number;
  up?: number;
  yaw?: number;
  pitch?: number;
  /** Fires by the weapon's mode. */
  trigger?: boolean;
  /** The weapon to hold, by its index in the loadout. */
  slot?: number;
}

export interface BotReport {
  joined: number;
  shots: number;
  hits: number;
  kills: number;
  deaths: number;
  pickups: number;
  captures: number;
  /** How many matches they saw end. */
  matches: number;
}

export interface Matchers<T> {
  /** The same value, by `Object.is`. */
  toBe(expected: T): void;
  /** The same contents, at any depth. */
  toEqual(expected: unknown): void;
  /** At least these properties, at any depth. */
  toMatchObject(expected: object): void;
  toBeTruthy(): void;
  toBeFalsy(): void;
  toBeNull(): void;
  toBeUndefined(): void;
  toBeDefined(): void;
  toBeGreaterThan(limit: number): void;
  toBeGreaterThanOrEqual(limit: number): void;
  toBeLessThan(limit: number): void;
  toBeLessThanOrEqual(limit: number): void;
  /** Equal when rounded to some decimal digits. Default 2. */
  toBeCloseTo(expected: number, digits?: number): void;
  /** A position within some metres of a place. Default 0.5. */
  toBeNear(place: Vec3, metres?: number): void;
  /** An item of an array, or a part of a string. */
  toContain(item: unknown): void;
  /** An item with the same contents. */
  toContainEqual(item: unknown): void;
  toHaveLength(length: number): void;
  toMatch(pattern: string | RegExp): void;
  /** A function that throws, with such a message if one is given. */
  toThrow(pattern?: string | RegExp): void;
}
