// The types of what a page tells the SDK. Those of what the core tells the page are generated.
import type { Aim, Capsule, Events as CoreEvents, Game, Pose, Vec3 } from "./generated/types.js";

export type { Fields, FieldValue, Properties, States } from "./convert.js";
export type * from "./generated/types.js";

/** The events of a client, by type. */
export interface Events extends CoreEvents {
  /** The room has started a match of a reloaded game, or on another level. Draw `client.game` and its level anew. */
  game: GameChange;
}

/** A change of the room's game or level, which the client has followed. */
export interface GameChange {
  /** As `Client.game` now has it. */
  game: Game;
  /** Whether the level is another than before. Its model may differ even if it is not. */
  levelChanged: boolean;
}

/** How a client reaches its room. */
export type Transport = "webtransport" | "websocket";

/** What the player is doing. A button that is down for a single frame is not lost. */
export interface Input {
  /** The move axes, from -1 to 1. Top-down, forward is +X and right is -Y wherever the body aims. */
  forward: number;
  right: number;
  up: number;
  yaw: number;
  pitch: number;
  /** Fires by the weapon's mode. */
  trigger: boolean;
  jump: boolean;
  crouch: boolean;
  sprint: boolean;
  reload: boolean;
  /** These four are held, and do nothing in a game that lacks them. `aim` is the game's button of that name, for sights. */
  prone: boolean;
  leanLeft: boolean;
  leanRight: boolean;
  aim: boolean;
  /** The game's own buttons, as one bit for each of `Game.buttons`. `setInput` also takes them by name. */
  buttons: number;
  /** The weapon to hold, by its index in `Arms.weapons`. */
  slot: number;
  /** Turns the camera and its shots away from the body's aim. */
  look: Aim;
  /** Where a third-person camera would like to be, as in `Game.boom`; null for the game's own. */
  boom: Vec3 | null;
}

/** What `setInput` takes: some fields of `Input`. */
export interface InputChange extends Partial<Omit<Input, "buttons">> {
  /** Some buttons by their names, such as `{ dash: true }`, or all of the game's own as bits. */
  buttons?: Readonly<Record<string, boolean | undefined>> | number;
}

/** A body of a frame, or a pose with an index into `Game.kinds`. One made by hand may leave out what is 0 or null. */
export interface PosedBody extends Pick<Pose, "position" | "facing" | "aim" | "crouch"> {
  kind: number;
  prone?: Pose["prone"];
  lean?: Pose["lean"];
  animation?: Pose["animation"];
}

/** A capsule that shots are tested against, in the world. */
export interface Hitbox extends Capsule {
  part: string;
}

/** How an error in a body's drawn position leaves the picture. */
export interface Smoothing {
  /** The share of what is left that goes each second. Default 15. */
  speed?: number;
  /** An error of more metres is not eased at all. Default 1. */
  snapDistance?: number;
}
