declare module "hindsight" {
  /** A player, a spectator or an NPC. The first player's is 0, so compare with null to test for nobody. */
  export type BodyId = number;
  export type EntityId = number;
  /** 1 to 255, or NoTeam. */
  export type Team = number;
  export type Tick = number;
  export type Seconds = number;
  export type Radians = number;
  /** A move axis, from -1 to 1. */
  export type Axis = number;
  /** A number, a flag, the name of a choice, or the id of a body or an entity, which is null for none. */
  export type FieldValue = number | boolean | string | null;

  /** In metres. Z is up, and yaw 0 points along +X. */
  export interface Vec3 {
    x: number;
    y: number;
    z: number;
  }
  // The rest is generated.
}

interface Console {
  /** Writes a line to the server's log. */
  log(...data: unknown[]): void;
  debug(...data: unknown[]): void;
  info(...data: unknown[]): void;
  warn(...data: unknown[]): void;
  error(...data: unknown[]): void;
}
declare var console: Console;

/** Calls a function before the first `tick` that is at least so many milliseconds of the match later. */
declare function setTimeout(callback: () => void, milliseconds?: number): number;
/** Calls a function again and again, at most once a tick. */
declare function setInterval(callback: () => void, milliseconds?: number): number;
declare function clearTimeout(timer: number | undefined): void;
declare function clearInterval(timer: number | undefined): void;
