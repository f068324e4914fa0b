// Code generated from the tables of client/abi by `go test ./client/abi/generate -update`. DO NOT EDIT.
import type * as convert from "../convert.js";

/** @internal What one step of the core gives. */
export interface Step {
  /** What to draw. */
  frame: Omit<Frame, "entities" | "entityChanges">;
  /** The ids of those that have gone since the last step. */
  removedEntities: number[];
  /** Those that are new since the last step, or differ in any way. */
  changedEntities: Entity[];
  /** Of the players whose fields have changed since the last step. */
  playerFields: PlayerFields[];
}

/** What to draw. Each frame is a new object, which the caller may keep. */
export interface Frame {
  /** The past moment of the room's clock at which the others are drawn. */
  viewTime: number;
  /** Predicted, with the latest known health. A spectator's is dead, and in a killcam it is the killer. */
  self: Body;
  /** Of the client's own body, in metres a second. */
  velocity: Vec3;
  /** Of the client's own body, or of the one in `following`. */
  eye: Vec3;
  /** The eye, but in third person the end of the boom. */
  camera: Vec3;
  /** Along which the camera looks: as the input has it, or as the body in `following` does. */
  look: Aim;
  /** Whose `eye`, `camera`, `look`, `sights` and `zoom` these are, if not the client's own: a followed player, or a killcam's killer. */
  following: number | null;
  /** None in a live frame. */
  killcam: Killcam | null;
  /** Seconds by which a spectator is shown the match late; otherwise 0. */
  delay: number;
  /** By which the next shot would be turned. */
  recoil: Aim;
  /** The most radians by which a bullet of the next shot would stray: the radius of the crosshair. */
  spread: number;
  /** What makes that spread. */
  cone: Cone;
  /** How far they are up, from 0 to 1. */
  sights: number;
  /** By which they magnify now; 1 while they are down. */
  zoom: number;
  /** Predicted. */
  arms: Arms;
  /** The eight numbers of the body's mover. */
  moverState: number[];
  /** Of the client's own body, as last known. */
  armour: number;
  /** Predicted: each state of the body's kind, with its timers. */
  states: convert.States;
  /** The share of its speed that a slowing leaves the body; otherwise 1. */
  speedScale: number;
  /** Seconds until that slowing ends. */
  slowLeft: number;
  /** Seconds until the body can act again. */
  stunLeft: number;
  /** As they were at `viewTime`, less those that the server withholds. */
  others: Body[];
  /** In the order of `Game.covers`. */
  covers: Box[];
  /** Every bullet in flight, the client's own among them. */
  projectiles: Projectile[];
  /** Every one that is on, the client's own among them. */
  beams: Beam[];
  /** In no order. One that has not changed is the same object as in the frame before. */
  entities: readonly Entity[];
  /** What to add to a scene, update and remove. */
  entityChanges: EntityChanges;
}

/** A player's body, or one that the server moves. */
export interface Body extends Pose {
  /** A player's id, or from 128 up a body of the server's. */
  id: number;
  /** An index into `Game.kinds`. */
  kind: number;
  /** Changes with each spawn. */
  life: number;
  /** 0 is dead. */
  health: number;
  /** 0 is everyone's enemy. */
  team: number;
  /** The one in hand: an index into `Game.weapons`. */
  weapon: number;
  /** It stands on something. */
  grounded: boolean;
  /** It is reloading. */
  reloading: boolean;
  /** Those of its kind's states that it is in. */
  states: convert.StateNames;
  /** It has its sights up, or is raising them. */
  aiming: boolean;
  /** The rules have scaled its speed. */
  slowed: boolean;
  /** It cannot move or fire. */
  stunned: boolean;
}

/** All that places a body's hitboxes. */
export interface Pose {
  /** Of the feet. */
  position: Vec3;
  /** Of the lower body or the hull. */
  facing: Quat;
  /** Where it looks. */
  aim: Aim;
  /** From 0, standing, to 1. */
  crouch: number;
  /** From 0 to 1, lying down. `crouch` is then 1. */
  prone: number;
  /** From -1, to its left, to 1. */
  lean: number;
  /** None if every number of it is 0, as for a kind that has no character. */
  animation: AnimationState | null;
}

/** A point or a direction, in metres. Z is up. */
export interface Vec3 {
  /** Ahead, at yaw 0. */
  x: number;
  /** To the left, at yaw 0. */
  y: number;
  /** Up. */
  z: number;
}

/** A rotation, as a unit quaternion. */
export interface Quat extends Vec3 {
  /** The real part. */
  w: number;
}

/** A direction to look in, in radians. */
export interface Aim {
  /** 0 points along +X, and a positive one turns toward +Y. */
  yaw: number;
  /** A positive one turns toward +Z. */
  pitch: number;
}

/** What a character is doing. The core makes a `Skeleton` of it. */
export interface AnimationState {
  /** From 0: idle, walk, run, sprint, back, left, right, jump, fall, swim, climb, death, and then each of `Kind.states`. */
  motion: number;
  /** The motion that it fades from. */
  previous: number;
  /** The phase that all gaits share, from 0 to 1. */
  stride: number;
  /** Seconds since `motion` began. */
  age: number;
  /** Seconds for which `previous` has played, if it goes by time. */
  previousAge: number;
}

/** @internal The states that a body is in. */
export interface ActiveStates {
  /** Of the body. */
  kind: number;
  /** One bit for each of `Kind.states`, from the lowest. */
  bits: number;
}

/** The replay of the client's death, as the killer saw it. */
export interface Killcam {
  /** The frame's `self`. */
  killer: number;
  /** The client's own body, among the frame's `others`. */
  victim: number;
  /** The killer's, who may have left since. Show it as text. */
  name: string;
  /** An index into `Game.weapons`; none for the rules' own damage. */
  weapon: number | null;
  /** The verdict, for people. It has the killer's name in it, so show it as text. */
  sentence: string;
  /** From 0 at the start to 1 at the fatal shot. */
  progress: number;
  /** Seconds from the start to the fatal shot. */
  length: number;
  /** The frame rests on the fatal shot, and has the poses that it was tested against. */
  fatal: boolean;
  /** Seconds in the past at which the victim was tested. */
  rewind: number;
  /** Seconds of that for which it had been out of the killer's sight. */
  covered: number;
}

/** What makes a shot's spread, which is the sum of these four angles times `scale`, and at most 45°. */
export interface Cone {
  /** The weapon's, or that of its sights as far as they are up. */
  base: number;
  /** What earlier shots add. */
  firing: number;
  /** What speed along the ground adds. */
  moving: number;
  /** What being off the ground adds. */
  inAir: number;
  /** By the body's states and stance. */
  scale: number;
}

/** What the client's own body carries. */
export interface Arms {
  /** The one that it spawned with: an index into `Game.loadouts`. */
  loadout: number;
  /** The one in hand. */
  slot: number;
  /** Seconds until the gun in hand has reloaded. */
  reloadLeft: number;
  /** Seconds until it has been drawn. */
  drawLeft: number;
  /** By slot. */
  ammo: Ammo[];
  /** By slot, an index into `Game.weapons`. Pickups and the rules can fill a slot, or empty one. */
  weapons: (number | null)[];
}

/** What a gun has left. */
export interface Ammo {
  /** In the magazine. */
  rounds: number;
  /** Besides those; 0 for an `endless` weapon. */
  reserve: number;
}

/** @internal The states of the client's own body. */
export interface OwnStates {
  /** Of the body. */
  kind: number;
  /** One for each of `Kind.states`. */
  timers: StateTimers[];
}

/** One state of the client's own body. */
export interface StateTimers {
  /** The body is in it. */
  active: boolean;
  /** Seconds until it ends, or 0 if it has no set end. A held state ends sooner if it is let go. */
  left: number;
  /** Seconds until it can start again. */
  cooldown: number;
  /** How often it has started since the body left the ground. */
  airUses: number;
}

/** A box along the axes. */
export interface Box {
  /** Its least corner. */
  min: Vec3;
  /** Its greatest corner. */
  max: Vec3;
}

/** A bullet in flight. */
export interface Projectile extends ShotRef {
  /** Its index in the shot. */
  bullet: number;
  /** An index into `Game.weapons`. */
  weapon: number;
  /** Where to draw it. */
  position: Vec3;
  /** In metres a second. */
  velocity: Vec3;
}

/** Names a shot in a room for as long as its bullets fly. */
export interface ShotRef {
  /** The body that fired it. */
  shooter: number;
  /** Of the shot, among that shooter's. */
  id: number;
  /** The server timed this shot, and numbers those apart. The core fires none. */
  held: boolean;
}

/** A beam that is on. It follows its shooter's aim in every frame. */
export interface Beam {
  /** The body that holds it. */
  shooter: number;
  /** An index into `Game.weapons`. */
  weapon: number;
  /** Its start. */
  from: Vec3;
  /** Its end. */
  to: Vec3;
  /** What it ends on: "miss", "wall" or "hit". */
  result: Result;
  /** The body that it ends on. */
  target: number | null;
  /** At its end; zero for a miss. */
  normal: Vec3;
  /** Its shooter is withheld, and `from` is where it comes into sight. */
  unseen: boolean;
}

/** What came of a shot. Those from "too_fast" on are refusals, and "unknown" is a later server's. */
export type Result = "miss" | "wall" | "hit" | "gone" | "spared" | "launched" | "deferred" | "unknown" | "too_fast" | "empty" | "reloading" | "dead" | "stale" | "too_late" | "too_early" | "uncounted" | "switching" | "bad_camera" | "crowded" | "bad_origin" | "no_weapon" | "stalled" | "disabled";

/** Anything in a match that is not a body: a flag, a pickup, a door, a crate. */
export interface Entity {
  /** Its own for as long as it exists. Bodies are numbered apart. */
  id: number;
  /** Which of `Game.entityKinds` it is. */
  kind: convert.KindName;
  /** Where to draw it, also while it moves or is carried. */
  position: Vec3;
  /** By which it is turned around Z. */
  yaw: number;
  /** The same turn. */
  facing: Quat;
  /** The least box around its shape, before that is turned and placed. */
  box: Box;
  /** Its shape, as an index into `Level.parts`. With none, its shape is `box`. */
  part: number | null;
  /** 0 for none. */
  team: number;
  /** The player whom it belongs to. */
  owner: number | null;
  /** The body that it is attached to. */
  carrier: number | null;
  /** False while it blocks nothing and cannot be touched, as a pickup that waits to respawn. */
  active: boolean;
  /** Its carrier is not in the frame, so it has no place to be drawn. */
  hidden: boolean;
  /** What is left, if its kind has any. */
  health: number;
  /** Those that this client may see. */
  fields: convert.Fields;
}

/** @internal The fields of an entity or a player. */
export interface FieldValues {
  /** An index into `Game.entityKinds`; none for a player. */
  kind: number | null;
  /** One for each `FieldSpec`, unless the client may not see it. A choice is its index, and no body or no entity is -1. */
  values: (number | null)[];
}

/** How the entities differ from those of the last frame that the page got. */
export interface EntityChanges {
  /** Also those that were there before the client joined. */
  added: Entity[];
  /** Those that have moved, or differ in any other way. */
  changed: Entity[];
  /** As the last frame had them. */
  removed: Entity[];
}

/** @internal The fields of one player. */
export interface PlayerFields {
  /** Of the player. */
  id: number;
  /** Those that this client may see. */
  fields: convert.Fields;
}

/** What a shot would do if it flew straight, without recoil or spread. */
export interface Preview {
  /** Where it would start. */
  origin: Vec3;
  /** Where it would end. */
  end: Vec3;
  /** The body that it would meet. */
  target: number | null;
  /** An index into the hitboxes of the target's kind. */
  hitbox: number | null;
  /** The entity that it would meet. */
  entity: number | null;
  /** The level or cover keeps the muzzle from what the crosshair is on. */
  blocked: boolean;
}

/** All that is within a radius of a line. */
export interface Capsule {
  /** One end of the line. */
  a: Vec3;
  /** The other. */
  b: Vec3;
  /** In metres. */
  radius: number;
}

/** A character in one pose. */
export interface Skeleton {
  /** For the bones that are not among `joints`, such as fingers. */
  clips: PlayingClip[];
  /** One for each of `Character.joints`, with aim, lean and stance applied. The hitboxes hang on these. */
  joints: JointPose[];
}

/** One of the clips that make up a pose. A clip may be there twice, at different times. */
export interface PlayingClip {
  /** An index into `Character.clips`. */
  clip: number;
  /** As its `ClipSpec` has it. */
  name: string | null;
  /** Seconds into the file's clip. */
  time: number;
  /** Those of a pose add up to 1. */
  weight: number;
}

/** Where a joint is in the world. */
export interface JointPose {
  /** Of its node's origin. */
  position: Vec3;
  /** Takes its node's own axes to the world's. */
  rotation: Quat;
}

/** All of the room's level, for drawing it. */
export interface Level {
  /** Every triangle but those of the parts. */
  surfaces: Surface[];
  /** The least box around the triangles that block anything. */
  bounds: Box;
  /** Its named places. */
  markers: Marker[];
  /** Its pads, ladders, water, hazards and zones. */
  volumes: Volume[];
  /** The shapes of entities. Draw each where its entity is. */
  parts: Part[];
}

/** The triangles that are made of one thing. */
export interface Surface {
  /** Empty for the plain surface, which blocks everything. */
  name: string;
  /** What it stops. */
  blocks: Blocks;
  /** Metres of it that take all of a bullet's damage; 0 if none goes through. */
  penetration: number;
  /** Counter-clockwise from the side that they face. */
  triangles: Float32Array;
}

/** What something stops. Glass stops all but sight, a clip only bodies, and decoration nothing. */
export interface Blocks {
  /** It is solid. */
  bodies: boolean;
  /** It stops bullets and blasts. */
  shots: boolean;
  /** It cannot be seen through. */
  sight: boolean;
}

/** A named place, such as where a flag goes. */
export interface Marker {
  /** As in the level. */
  name: string;
  /** Where it is. */
  position: Vec3;
  /** Where it points. */
  yaw: number;
  /** Its custom properties. */
  properties: convert.Properties;
}

/** @internal One custom property of an object in the level. */
export interface Property {
  /** As its author typed it. */
  name: string;
  /** As text. A list's items are joined by commas. */
  value: string;
}

/** A convex region that acts on the bodies that touch it, or only tells the rules of them. */
export interface Volume {
  /** As in the level. */
  name: string;
  /** The velocity that a pad gives. */
  launch: Vec3 | null;
  /** Metres a second on a ladder; otherwise 0. */
  climb: number;
  /** Metres a second in water; otherwise 0. */
  swim: number;
  /** Each second. */
  damage: number;
  /** The least box around it. */
  bounds: Box;
  /** Its faces, their fronts outward. */
  triangles: Float32Array;
  /** Its custom properties. */
  properties: convert.Properties;
}

/** An object that was taken out of the level to be an entity's shape: a door, a lift, a crate. */
export interface Part {
  /** As in the level. */
  name: string;
  /** Where it stood in the level. */
  origin: Vec3;
  /** Around its origin. */
  surfaces: Surface[];
  /** Its custom properties. */
  properties: convert.Properties;
}

/** @internal The connection's figures since the client joined. */
export interface Totals {
  /** Bytes of each snapshot received. */
  syncBytes: Series;
  /** Bytes of each datagram of input sent. */
  updBytes: Series;
  /** Bytes of each event received. */
  eventBytes: Series;
  /** Seconds from sending an input to reading its acknowledgement. */
  rtt: Series;
  /** Seconds from making an input to the server's running it. */
  inputAge: Series;
  /** Radians between the current aim and the aim last sent, each frame. */
  facingError: Series;
  /** Metres by which a snapshot moved the predicted body, for each that did. */
  correction: Series;
  /** Snapshots that arrived whole. */
  snapshots: number;
  /** Snapshots that did not, though a later one has. */
  lost: number;
  /** Hits that the client has claimed. */
  claims: number;
  /** Claims that the server rejected. */
  rejected: number;
  /** Ticks that ran without this client's input. */
  missed: number;
}

/** @internal Sums up samples that are never negative. */
export interface Series {
  /** Of the samples. */
  count: number;
  /** Of the samples. */
  sum: number;
  /** The greatest sample. */
  max: number;
}

/** @internal The server's answer to a join. */
export interface Welcome {
  /** Of the client's own player and body. */
  id: number;
  /** What the room plays. */
  game: Game;
  /** The hash of the level. */
  level: string;
  /** The secret that gets the seat back; empty if it is not held. */
  token: string;
  /** Seconds for which the seat is held. */
  grace: number;
  /** The player had this seat before. */
  resumed: boolean;
}

/** What a host needs of the room's game to draw it. */
export interface Game {
  /** As in the game file. */
  name: string;
  /** Where the camera is. */
  view: Perspective;
  /** Ticks a second. */
  tickRate: number;
  /** The most seconds that a shot is rewound. */
  maxRewind: number;
  /** The longest round trip whose shots are not clamped, in seconds. */
  maxRtt: number;
  /** Of the third-person camera, from the eye: +X ahead, +Y to the left. */
  boom: Vec3;
  /** The one that a client starts with. */
  sendPolicy: SendPolicy;
  /** Of bodies. */
  kinds: Kind[];
  /** All that the game has. */
  weapons: Weapon[];
  /** All that the game has. */
  loadouts: Loadout[];
  /** The names of the pieces of moving cover. */
  covers: string[];
  /** The names of the game's own buttons. */
  buttons: string[];
  /** All that the game has. */
  entityKinds: EntityKind[];
  /** What the rules keep on each player. */
  playerFields: FieldSpec[];
}

/** Where the camera is. */
export type Perspective = "first" | "third" | "top-down";

/** Lets a client send fewer datagrams. A change of movement or buttons, or a shot, always goes at once. */
export interface SendPolicy {
  /** A turn of fewer radians from the aim last sent is not worth sending. */
  aimThreshold: number;
  /** The least seconds between datagrams. */
  minInterval: number;
  /** The most seconds between datagrams. */
  maxSilence: number;
}

/** A kind of body. */
export interface Kind {
  /** As in the game file. */
  name: string;
  /** At a spawn. */
  health: number;
  /** Its height. */
  eye: EyeHeights;
  /** Metres by which a full lean moves the eye aside; 0 if it cannot lean. */
  leanReach: number;
  /** The one of `states` that is its sights. */
  sights: number | null;
  /** What shots are tested against. */
  hitboxes: HitboxSpec[];
  /** None if its hitboxes are fixed capsules. */
  character: Character | null;
  /** The most armour that it can have. */
  maxArmour: number;
  /** The most health that it can have. */
  maxOverheal: number;
  /** Its states and abilities. */
  states: StateSpec[];
}

/** Metres from the feet to the eye. */
export interface EyeHeights {
  /** At a crouch of 0. */
  standing: number;
  /** At a crouch of 1. */
  crouched: number;
  /** None if it cannot lie down. */
  prone: number | null;
}

/** One hitbox of a kind of body. */
export interface HitboxSpec {
  /** Such as "head". */
  part: string;
  /** In metres. */
  radius: number;
  /** The one that it moves with: an index into `Character.joints`. */
  joint: number | null;
}

/** The rigged model whose joints carry a kind's hitboxes. */
export interface Character {
  /** Each after its parent. */
  joints: JointSpec[];
  /** An index into `joints`. */
  head: number;
  /** An index into `joints`. */
  leftHand: number | null;
  /** An index into `joints`. */
  rightHand: number | null;
  /** Several may be made from one of the file's. */
  clips: ClipSpec[];
  /** How the file's model stands on the body. */
  model: ModelTransform;
}

/** A node of a character's file that the server poses. */
export interface JointSpec {
  /** As in the file. An engine may have changed it on import. */
  name: string;
  /** Its index among the file's nodes, since names may repeat. */
  node: number;
  /** An earlier index into `Character.joints`. */
  parent: number | null;
}

/** A clip that the server plays. */
export interface ClipSpec {
  /** Of the file's clip that it was made from, if there is one. */
  name: string | null;
  /** It turns the lower body to the aim's yaw, as a strafe does. */
  facesAim: boolean;
}

/** Takes a point of a character's file to the body's frame, which has the feet at its origin, +X ahead and +Z up. */
export interface ModelTransform {
  /** Applied first. */
  scale: number;
  /** Applied second. */
  rotation: Quat;
  /** Added last. */
  offset: Vec3;
}

/** Something that a body can be in for a while, such as a dash. */
export interface StateSpec {
  /** As in the game file. */
  name: string;
  /** The name of the button that starts it. With none, only the rules and pickups do. */
  button: string | null;
  /** It lasts only while its button is down. */
  held: boolean;
  /** In seconds. For a held state, 0 is no limit. */
  lasts: number;
  /** Seconds from its start, or from the end of a held state, until it can start again. */
  cooldown: number;
  /** Seconds over which its effects come in. */
  raise: number;
  /** How often it can start before landing; 0 for no limit. */
  airUses: number;
}

/** What a host needs of a weapon to draw it. */
export interface Weapon {
  /** As in the game file. */
  name: string;
  /** How it fires. */
  mode: FireMode;
  /** Seconds between shots. */
  interval: number;
  /** Rounds in a full one. */
  magazine: number;
  /** It never runs out of reloads. */
  endless: boolean;
  /** Seconds that a reload takes. */
  reload: number;
  /** From the eye: +X along the aim, +Y to its left. */
  muzzle: Vec3;
  /** In metres. */
  range: number;
  /** The most radians by which a bullet strays, before sights and bloom. */
  spread: number;
  /** Bullets in a shot. */
  pellets: number;
  /** Of one bullet. */
  damage: number;
  /** Of its projectiles; 0 for hitscan. */
  speed: number;
  /** Of its blast; 0 for none. */
  splashRadius: number;
  /** The most metres a second that its blast gives. */
  splashPush: number;
  /** The most health that its blast gives a teammate. */
  splashHeal: number;
  /** The health that one bullet gives a teammate. */
  heal: number;
  /** False if its shots spend no rounds, as a knife's. */
  usesAmmo: boolean;
  /** Draw a run of its shots as one unbroken line. */
  beam: boolean;
  /** None unless its shots are swings. */
  melee: Melee | null;
  /** Of its projectiles, in seconds. */
  lifetime: number;
  /** A projectile goes off when its lifetime ends. */
  timed: boolean;
  /** Its projectiles bounce and roll, as grenades do. */
  bounces: boolean;
  /** Of a projectile that bounces. */
  radius: number;
  /** Multiplies that of a surface; 0 if it goes through none. */
  penetration: number;
  /** Metres of bodies that take all of a bullet's damage; 0 if the first stops it. */
  bodyPenetration: number;
}

/** What a pull of the trigger does. */
export type FireMode = "automatic" | "semi" | "burst";

/** The shape of a swing, which reaches as far as its weapon's `range`. */
export interface Melee {
  /** Radians from its left end to its right. */
  arc: number;
  /** By which it may pass a hitbox. */
  radius: number;
}

/** The weapons that a body starts with. */
export interface Loadout {
  /** As in the game file. */
  name: string;
  /** An index into `Game.weapons` for each slot. */
  weapons: number[];
}

/** A kind of entity. */
export interface EntityKind {
  /** As in the game file. */
  name: string;
  /** Its shape, around its position, unless it has a part of the level. */
  box: Box;
  /** What it stops. */
  blocks: Blocks;
  /** Within how many metres of its shape a body touches it; 0 if none does. */
  reach: number;
  /** The damage that breaks it; 0 if none does. */
  health: number;
  /** What the rules keep on it. */
  fields: FieldSpec[];
  /** None unless it is a pickup. */
  gives: Contents | null;
}

/** A named value that the rules keep on an entity or a player. */
export interface FieldSpec {
  /** As in the game file. */
  name: string;
  /** What it holds. */
  type: FieldType;
  /** Who is sent it. */
  seenBy: Audience;
  /** The least integer or number. */
  min: number;
  /** The greatest. */
  max: number;
  /** The names that a choice can have. */
  choices: string[];
}

/** What a field holds. */
export type FieldType = "integer" | "number" | "flag" | "choice" | "body" | "entity";

/** Who is sent a field. */
export type Audience = "everyone" | "team" | "owner" | "nobody";

/** What a pickup gives, as far as a body has room for it. */
export interface Contents {
  /** Up to `Kind.health`. */
  health: number;
  /** Health up to `Kind.maxOverheal`. */
  overheal: number;
  /** Up to `Kind.maxArmour`. */
  armour: number;
  /** Indexes into `Game.weapons`. */
  weapons: number[];
  /** For weapons that the body has. */
  ammo: Rounds[];
  /** That it puts the body in. */
  state: string | null;
  /** By which it scales the body's for a while; 1 if it does not. */
  speed: number;
  /** The body cannot act for a while. */
  stuns: boolean;
}

/** Ammo for one weapon. */
export interface Rounds {
  /** An index into `Game.weapons`. */
  weapon: number;
  /** Of rounds. */
  count: number;
}

/** @internal A change of the room's game or level. */
export interface Change {
  /** The hash of the level from now on. */
  level: string;
  /** The core lacks it: fetch it, and pass it to `level`. */
  needed: boolean;
}

/** A pull of anyone's trigger. */
export interface Shot extends ShotRef {
  /** An index into `Game.weapons`. */
  weapon: number;
  /** Where its bullets started. */
  origin: Vec3;
  /** Where its hitscan bullets ended. Spread is secret, so the client's own shot has one end, along its aim. */
  ends: Vec3[];
  /** For the client's own shot, its predicted size. */
  spread: number | null;
  /** For the client's own shot, what it did to the frame on screen. */
  predicted: Impact | null;
  /** For the client's own hitscan shot, all that it went through and stopped on in that frame. */
  contacts: Contact[];
  /** Its shooter is withheld, and `origin` is where one bullet came into sight: draw a tracer, and no flash. */
  unseen: boolean;
}

/** Where a bullet went. */
export interface Impact {
  /** What came of it. */
  result: Result;
  /** The body that it met. */
  target: number | null;
  /** An index into the hitboxes of the target's kind. */
  hitbox: number | null;
  /** The entity that it met. The result is then "wall". */
  entity: number | null;
  /** Where it started. */
  origin: Vec3;
  /** Its direction. */
  aim: Aim;
  /** Where it ended. */
  end: Vec3;
}

/** Where a bullet has gone through, bounced off or stopped on something, as the client works it out. */
export interface Contact extends ShotRef {
  /** Its index in the shot. */
  bullet: number;
  /** An index into `Game.weapons`. */
  weapon: number;
  /** What the bullet did. */
  effect: Effect;
  /** The body that it met. */
  target: number | null;
  /** An index into the hitboxes of the target's kind. */
  hitbox: number | null;
  /** The entity that it met. */
  entity: number | null;
  /** The name of the surface that it met, if that has one. */
  surface: string;
  /** Where it met that. */
  point: Vec3;
  /** There, on the side that it came from. */
  normal: Vec3;
  /** Where it came out, if it pierced; otherwise `point`. */
  exit: Vec3;
  /** Out of the far side; zero unless it pierced. */
  exitNormal: Vec3;
  /** Metres that it went through, or got in before it stopped. */
  thickness: number;
  /** The share of its damage that it goes on with. */
  left: number;
  /** With which it bounced off. */
  velocity: Vec3;
}

/** What a bullet did where it met something. */
export type Effect = "stopped" | "pierced" | "bounced";

/** The server's word on one of the client's own shots. A refused one has no line. */
export interface Verdict extends Impact {
  /** Of the shot. */
  id: number;
  /** It was not fired, and `result` says why. */
  refused: boolean;
  /** By all its bullets. */
  damage: number;
  /** It killed. */
  fatal: boolean;
  /** Its target was withheld from the shooter. `aim` and `end` are then as if no body had been in the way. */
  unseen: boolean;
  /** Seconds by which the server went back. */
  rewind: number;
  /** Why it did not go back as far as asked. */
  clamp: Clamp;
  /** Where each pellet truly ended, for a shot of several. */
  pellets: Vec3[];
  /** Of a hitscan shot, found again along its bullets' true directions: the place for decals. */
  contacts: Contact[];
  /** As the `shot` event had it. */
  predicted: Impact;
  /** It met another body than predicted, or none. Only then does it call for an effect of its own. */
  surprise: boolean;
}

/** Why the server used another view than the one that a shot asked for. */
export type Clamp = "none" | "future" | "unsent" | "span" | "backwards" | "lag" | "rewind" | "stall" | "unknown";

/** The body that a shot's explanation is about: the one that it met, or the enemy that it passed nearest or ended short of. */
export interface Evidence {
  /** Of the shot. */
  id: number;
  /** Its id. */
  body: number;
  /** An index into `Game.kinds`. */
  kind: number;
  /** Metres by which the bullet passed its hitboxes, or ended short of them. */
  gap: number;
  /** As the client drew it when it fired, if it did. */
  drawn: Body | null;
  /** As the server tested it. */
  rewound: Pose;
  /** As it stood on the server when the shot ended. */
  present: Pose;
}

/** The server's verdict on one of the client's shots or claims, in the words that its operator sees. */
export interface Explanation {
  /** Of the shot. */
  id: number;
  /** It is about one of the hits that the client claimed for the shot. */
  claim: boolean;
  /** In one word, such as "hit", "miss", "blocked" or "disputed". */
  finding: string;
  /** For people. It has players' names in it, so show it as text. */
  sentence: string;
  /** The bullet's line; none for a claim or a refusal. For a projectile with evidence, the step that was tested, relative to that body's motion. */
  way: Segment | null;
  /** The one that this bullet met. */
  hitbox: number | null;
  /** That bullet's whole way, with what it went through and bounced off. */
  segments: ExplainedSegment[];
}

/** A straight line. */
export interface Segment {
  /** Its start. */
  from: Vec3;
  /** Its end. */
  to: Vec3;
}

/** A stretch of a bullet's way, and what it ends on. That of a projectile is an arc. */
export interface ExplainedSegment {
  /** Its two ends. */
  way: Segment;
  /** Where the next one starts. */
  exit: Vec3;
  /** "stopped", "pierced" or "bounced". */
  effect: string;
  /** What it ends on, such as "plywood" or "Bob's torso", or else empty. Show it as text. */
  name: string;
  /** Metres that the bullet went through, or got in before it stopped. */
  thickness: number;
  /** The share of its damage that it goes on with. */
  left: number;
}

/** The end of a projectile. */
export interface Landing extends ShotRef {
  /** An index into `Game.weapons`. */
  weapon: number;
  /** Its index in the shot. */
  bullet: number;
  /** "miss" if its lifetime ran out, as when a grenade goes off; "launched" if the round ended before it could. */
  result: Result;
  /** The body that it met. */
  target: number | null;
  /** The entity that it met. */
  entity: number | null;
  /** Where it ended. */
  point: Vec3;
  /** It ended on a withheld body, and `point` is only where it was last drawn. */
  unseen: boolean;
}

/** Damage to a body. */
export interface Hit {
  /** None for the level or the rules. */
  attacker: number | null;
  /** The body that was hurt. */
  victim: number;
  /** None if the damage was not to one part. */
  hitbox: number | null;
  /** With what armour absorbed. */
  damage: number;
  /** The part of that which armour took. */
  absorbed: number;
  /** What is left. */
  health: number;
  /** An index into `Game.weapons`; none for a fall or the rules' own damage. */
  weapon: number | null;
  /** Only for the victim: the yaw toward the shooter or the blast, to the nearest 45°. */
  from: number | null;
}

/** Something within earshot that the client is not sent. It names no body. */
export interface Sound {
  /** What made it. */
  what: SoundKind;
  /** An index into `Game.weapons`; none for footsteps. */
  weapon: number | null;
  /** The centre of a large cell that its source is in or near. It can be inside a wall. */
  position: Vec3;
}

/** What has made a sound. */
export type SoundKind = "shot" | "footsteps" | "blast" | "unknown";

/** Health that a shot or a blast has given to a body. */
export interface Heal {
  /** None for the rules, or if it has left. */
  healer: number | null;
  /** The body that was healed. */
  target: number;
  /** That it gained. */
  amount: number;
  /** That it now has. */
  health: number;
  /** An index into `Game.weapons`; none for the rules. */
  weapon: number | null;
}

/** A death. */
export interface Kill {
  /** None for the level or the rules. */
  killer: number | null;
  /** The body that died. */
  victim: number;
  /** The killer is an ally. */
  friendly: boolean;
  /** An index into `Game.weapons`; none for a fall or the rules' own damage. */
  weapon: number | null;
}

/** Damage to an entity. */
export interface EntityHit {
  /** None for the rules. */
  attacker: number | null;
  /** Its id. */
  entity: number;
  /** The name of the entity's kind. */
  kind: string;
  /** The health that it took. */
  damage: number;
  /** What is left. At 0 it is broken. */
  health: number;
  /** An index into `Game.weapons`; none for a fall or the rules' own damage. */
  weapon: number | null;
  /** Of the entity. */
  position: Vec3;
}

/** A body has taken what an entity gives. */
export interface Pickup {
  /** The one that took it. */
  body: number;
  /** Its id. */
  entity: number;
  /** The name of the entity's kind. */
  kind: string;
}

/** The start of a life. */
export interface Spawn {
  /** Of the body. */
  id: number;
  /** As the body will have it. */
  life: number;
  /** Where its owner should turn. */
  yaw: number;
}

/** A player who has gone. */
export interface Departure {
  /** The one that it had. */
  id: number;
  /** The one that it had. */
  name: string;
}

/** Who has won. Team 0 and no player is a draw. */
export interface MatchEnd {
  /** The winning team, or 0. */
  team: number;
  /** The winning player. */
  player: number | null;
}

/** The room's judge. */
export interface Judging {
  /** Of the shots fired from now on. */
  judge: Judge;
}

/** Who decides hits. Under "shadow" the clients do, and the server only compares. */
export type Judge = "server" | "client" | "shadow" | "unknown";

/** A hit that the client claimed and the server turned down. */
export interface Rejection {
  /** Of the shot. */
  id: number;
  /** Its index in the shot. */
  bullet: number;
  /** The body that the claim named. */
  target: number | null;
  /** The check that it failed. */
  reason: RejectionReason;
}

/** The check that a claim failed. */
export type RejectionReason = "dead" | "far" | "no_shot" | "out_of_range" | "too_strong" | "unknown";

/** A game's own event. */
export interface Custom {
  /** As the rules sent it. */
  name: string;
  /** As the rules sent it. */
  data: Uint8Array;
  /** `data`, read as UTF-8. */
  text: string;
}

/** One key of the room's state. */
export interface RoomState {
  /** As the rules set it. */
  key: string;
  /** Its value; empty if the key was removed. */
  data: Uint8Array;
  /** `data`, read as UTF-8. */
  text: string;
}

/** A row of the scoreboard. */
export interface Player {
  /** Of the player and its body. */
  id: number;
  /** Whatever the player typed: show it as text, never as HTML. */
  name: string;
  /** 0 is everyone's enemy. */
  team: number;
  /** It watches, without a body. */
  spectator: boolean;
  /** It is one of the server's own bots. */
  bot: boolean;
  /** Of enemies. */
  kills: number;
  /** Not counting those by an ally. */
  deaths: number;
  /** Those of `Game.playerFields` that this client may see. */
  fields: convert.Fields;
}

/** Everyone in the room. */
export interface Roster {
  /** By id. */
  players: Player[];
}

/** A frame of speech. */
export interface Voice {
  /** The speaker. */
  from: number;
  /** The speaker's count of its frames, in 16 bits. */
  seq: number;
  /** As the speaker sent it. */
  data: Uint8Array;
}

/** Words for the developer. */
export interface Notice {
  /** What is wrong. */
  message: string;
}

/** Why a client has closed. */
export interface Closing {
  /** For programs. */
  reason: CloseReason;
  /** For people. It may have an operator's words: show it as text. */
  message: string;
}

/** Why a client has closed. A later server may add reasons, which an older core calls "unknown". */
export type CloseReason = "left" | "lost" | "incompatible" | "room_closed" | "wrong_version" | "room_full" | "no_hello" | "bad_event" | "wrong_game" | "ping" | "bad_ticket" | "kicked" | "banned" | "unavailable" | "replaced" | "flooding" | "refused" | "not_loaded" | "unknown";

/** @internal A call that changed nothing. */
export interface Failure {
  /** Why it was refused. */
  message: string;
}

/** What `Client.on` gives, by the event's type. */
export interface Events {
  /** A shot, anyone's, once, and again in a killcam: play its flash, sound and tracer now. */
  shot: Shot;
  /** Exactly one for each of the client's own shots, unless the game or level changes first. */
  verdict: Verdict;
  /** Of anyone's projectile, as it is drawn. Only `landing` says that it has truly ended. */
  contact: Contact;
  /** Only if the client asked for evidence, and just before its shot's explanation. */
  evidence: Evidence;
  /** Only if the client asked for evidence: one for each of its shots and claims, when that has ended. */
  explanation: Explanation;
  /** The end of a projectile. */
  landing: Landing;
  /** Damage to a body, under any judge: the place for hit markers. */
  hit: Hit;
  /** A shot, footsteps or a blast that the client can hear and cannot see. */
  sound: Sound;
  /** Health from a shot or a blast. */
  heal: Heal;
  /** A death. */
  kill: Kill;
  /** Damage to an entity. */
  entityHit: EntityHit;
  /** A body has taken a pickup. */
  pickup: Pickup;
  /** The start of a life. */
  spawn: Spawn;
  /** A player has gone. */
  leave: Departure;
  /** The match is over. */
  matchEnd: MatchEnd;
  /** The room has another judge. */
  judge: Judging;
  /** The server has turned down a hit that the client claimed. */
  rejection: Rejection;
  /** A game's own event. */
  custom: Custom;
  /** A key of the room's state has been set or removed. */
  state: RoomState;
  /** A player has come, or was there already. */
  join: Player;
  /** The players, their scores or, in the browser client, their fields have changed. */
  roster: Roster;
  /** A frame of speech. Each speaker's come in order. */
  voice: Voice;
  /** Play goes on, but will be poor. */
  warning: Notice;
  /** The last event. */
  close: Closing;
}

/** @internal The events that the SDK keeps to itself. */
export interface InternalEvents {
  /** The first event, but for a `change`. Each change ends with another. */
  welcome: Welcome;
  /** The room has another game or level. No frame is ready until the next `welcome`. */
  change: Change;
  /** The call that is running was refused. */
  failure: Failure;
}
