/** A point or a direction, in metres. Z is up: see `Axes` for an engine's axes. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A rotation. */
export interface Quat extends Vec3 {
  w: number;
}

/** In radians. Yaw 0 points along +X, positive yaw turns toward +Y, and positive pitch toward +Z. */
export interface Aim {
  yaw: number;
  pitch: number;
}

/** How a client reaches its room. */
export type Transport = "webtransport" | "websocket";

/** Who decides hits. Under "shadow" the clients do, and the server only compares. "unknown" is a later server's. */
export type Judge = "server" | "client" | "shadow" | "unknown";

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
  /** Eight buttons that are the game's own, as the bits of 0 to 255. */
  buttons: number;
  /** The weapon to hold, by its place in the loadout. */
  slot: number;
  /** Turns the camera and its shots away from the body's aim. */
  look: Aim;
  /** Where a third-person camera would like to be, as in `Game.boom`; null for the game's own. */
  boom: Vec3 | null;
}

/** All that places a body's hitboxes. */
export interface Pose {
  /** Of the feet. */
  position: Vec3;
  /** Of the lower body or the hull. */
  facing: Quat;
  aim: Aim;
  /** From 0, standing, to 1. */
  crouch: number;
}

/** A player's body, or one that the server moves. */
export interface Body extends Pose {
  /** A player's id, or from 64 up a body of the server's. */
  id: number;
  /** An index into `Game.kinds`. */
  kind: number;
  /** Changes with each spawn. */
  life: number;
  /** 0 is dead. */
  health: number;
  /** 0 is everyone's enemy. */
  team: number;
  /** An index into `Game.weapons`. */
  weapon: number;
  grounded: boolean;
  reloading: boolean;
}

/** What the client's own body carries. */
export interface Arms {
  /** An index into `Game.loadouts`. */
  loadout: number;
  slot: number;
  /** Seconds until the held gun has reloaded, and has been drawn. */
  reloadLeft: number;
  drawLeft: number;
  /** By slot. */
  ammo: { rounds: number; reserve: number }[];
}

/** Names a shot in a room for as long as its bullets fly. */
export interface ShotRef {
  shooter: number;
  id: number;
  /** The server timed this shot, and numbers those apart. This SDK fires none. */
  held: boolean;
}

/** A bullet in flight. */
export interface Projectile extends ShotRef {
  /** Its index in the shot. */
  bullet: number;
  weapon: number;
  position: Vec3;
  velocity: Vec3;
}

/** A box along the axes, by its least and greatest corners. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

/** A capsule that shots are tested against, in the world. */
export interface Hitbox {
  part: string;
  /** The ends of a capsule's axis. */
  a: Vec3;
  b: Vec3;
  radius: number;
}

/** What to draw. Each frame is a new object, which the caller may keep. */
export interface Frame {
  /** The past moment of the room's clock at which the others are drawn. */
  viewTime: number;
  /** Predicted, with the latest known health. A spectator's is dead. */
  self: Body;
  velocity: Vec3;
  eye: Vec3;
  /** The eye, but in third person the end of the boom. */
  camera: Vec3;
  /** By which the next shot would be turned. */
  recoil: Aim;
  arms: Arms;
  /** The eight numbers of the body's mover. */
  moverState: number[];
  others: Body[];
  /** In the order of `Game.covers`. */
  covers: Box[];
  projectiles: Projectile[];
}

/** What a shot would do if it flew straight, without recoil or spread. */
export interface Preview {
  origin: Vec3;
  end: Vec3;
  target: number | null;
  /** An index into the hitboxes of the target's kind. */
  hitbox: number | null;
  /** The level or cover keeps the muzzle from what the crosshair is on. */
  blocked: boolean;
}

/** A row of the scoreboard. */
export interface Player {
  id: number;
  /** Whatever the player typed: show it as text, never as HTML. */
  name: string;
  team: number;
  spectator: boolean;
  kills: number;
  deaths: number;
}

/** Lets a client send fewer datagrams. A change of movement or buttons, or a shot, always goes at once. */
export interface SendPolicy {
  /** A turn of fewer radians from the aim last sent is not worth sending. */
  aimThreshold: number;
  /** The least and the most seconds between datagrams. */
  minInterval: number;
  maxSilence: number;
}

/** How an error in a body's drawn position leaves the picture. */
export interface Smoothing {
  /** The share of what is left that goes each second. Default 15. */
  speed?: number;
  /** An error of more metres is not eased at all. Default 1. */
  snapDistance?: number;
}

/** A kind of body. */
export interface Kind {
  name: string;
  health: number;
  eye: { standing: number; crouched: number };
  hitboxes: { part: string; radius: number }[];
}

/** What a page needs of a weapon to draw it. Units are metres, seconds and radians. */
export interface Weapon {
  name: string;
  mode: "automatic" | "semi" | "burst";
  interval: number;
  magazine: number;
  /** It never runs out of reloads. */
  endless: boolean;
  reload: number;
  /** From the eye: +X along the aim, +Y to its left. */
  muzzle: Vec3;
  range: number;
  spread: number;
  pellets: number;
  damage: number;
  /** Of its projectiles; 0 for hitscan. */
  speed: number;
  splashRadius: number;
}

/** What a page needs of the room's game to draw it. Times are in seconds. */
export interface Game {
  name: string;
  view: "first" | "third" | "top-down";
  tickRate: number;
  maxRewind: number;
  /** The longest round trip whose shots are not clamped. */
  maxRtt: number;
  /** Of the third-person camera, from the eye: +X ahead, +Y to the left. */
  boom: Vec3;
  sendPolicy: SendPolicy;
  kinds: Kind[];
  weapons: Weapon[];
  /** Each has an index into `weapons` for each slot. */
  loadouts: { name: string; weapons: number[] }[];
  /** The names of the pieces of moving cover. */
  covers: string[];
}
