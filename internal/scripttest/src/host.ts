// What the Go side gives this module. Calls that fail throw.
import type { Room } from "hindsight";
import type { BotReport } from "./api.js";

export interface Host {
  decodeUTF8(bytes: Uint8Array): string;
  /** Returns the file and line that the test's own code has reached. */
  here(): string;
}

export interface HostSession {
  time(): number;
  digest(): string;
  errors(): string[];
  /** `link` and `options` are JSON. */
  configure(link: string, frameRate: number, timeout: number): void;
  join(options: string): HostPlayer;
  run(seconds: number): void;
  until(what: string, done: () => boolean): void;
  do(use: (room: Room) => void): void;
  addBots(count: number): void;
  stopBots(): BotReport;
}

export interface HostEvent {
  json: string;
  data: ArrayBuffer;
}

export interface HostPlayer {
  /** -1 for one who never joined. */
  id(): number;
  /** "" while it is connected. */
  lost(): string;
  /** How many frames it has drawn. */
  frames(): number;
  /** These are answers of the core, as the SDK reads them. A step has no entities or all, and is empty while there is no frame. */
  step(withEntities: boolean): ArrayBuffer;
  totals(): ArrayBuffer;
  /** Returns the events since the last call. */
  takeEvents(): HostEvent[];
  checkEventType(type: string): void;
  state(key: string): string;

  send(name: string, data: string): void;
  /** `change` is JSON. */
  setInput(change: string): void;
  press(button: string): void;
  release(button: string): void;
  tap(button: string): void;
  walkTo(x: number, y: number, z: number): void;
  arrived(): boolean;
  aimAt(body: number, part: string): boolean;
  /** These return the shot's id. */
  shoot(body: number, part: string): number;
  shootAt(x: number, y: number, z: number): number;
  /** -1 is nobody. */
  follow(player: number): void;
  stopKillcam(): void;
  eachFrame(call: (() => void) | null): void;
  leave(): void;
  disconnect(): void;
}
