// What server/inspector serves. Points are in Hindsight's axes, and times are seconds into the recording.
import type { Aim, Box, Game, Hitbox, Judge, Vec3 } from "@hindsight/client";
import type { BodySpecs, DrawnBody } from "../playground/scene/bodies.js";
import type { TargetPoses } from "../playground/scene/targetposes.js";

export interface Match {
  room: string;
  started: string;
  seconds: number;
  warnings: string[];
  players: string[];
  kills: number[];
  /** When the server stood still, in seconds. */
  stalls: { from: number; to: number }[];
  game: Pick<Game, "name" | "view" | "tickRate"> & BodySpecs;
  /** The runs of triangles that `api.level` gives, in order. */
  meshes: Mesh[];
  entityKinds: EntityKind[];
}

export interface Blocks {
  bodies: boolean;
  shots: boolean;
  sight: boolean;
}

/** The triangles of the level, or of one of its parts, that have one surface. */
export interface Mesh {
  /** 0 for the level itself. */
  part: number;
  blocks: Blocks;
  surface: string;
  triangles: number;
}

export interface EntityKind {
  name: string;
  box: Box;
  blocks: Blocks;
}

export interface Entity {
  id: number;
  kind: number;
  /** The part of the level that is its shape, or 0 for its kind's box. */
  part: number;
  position: Vec3;
  yaw: number;
  team: number;
  active: boolean;
  /** It blocks what its kind does. */
  tangible: boolean;
}

/** An entity that a shot ended in or damaged, as it was just before. */
export interface StruckEntity {
  id: number;
  name: string;
  team: number;
  owner?: number;
  health: number;
  maxHealth: number;
  /** A bullet ended in it. Otherwise only a blast reached it. */
  met: boolean;
  damage: number;
  broken: boolean;
  fields: { name: string; value: string | number | boolean | null; seen_by: "everyone" | "team" | "owner" | "nobody" }[];
}

export type Body = DrawnBody["body"] & { name: string; team: number; health: number; eye: Vec3; hitboxes: Hitbox[] };

export interface Scene {
  seconds: number;
  bodies: Body[];
  covers: Box[];
  entities: Entity[];
  /** The paths that bullets took, and the lines that shooters aimed along. */
  trails: Vec3[][];
  aims: Vec3[][];
}

export interface View {
  from: number;
  to: number;
  fraction: number;
}

type Relation = "met" | "passed" | "shielded" | "named" | "unreached";

/** A stretch of a bullet's way, and what it ends on. */
export interface Segment {
  met: "nothing" | "level" | "cover" | "entity" | "body";
  /** Of what it met. It may be a player's, so it is only ever text. */
  name: string;
  effect: "stopped" | "pierced" | "bounced";
  distance_m: number;
  thickness_m: number;
  damage_left: number;
  velocity?: number[];
  flight_ms?: number;
}

export interface Bullet {
  spread_deg: number;
  distance_m: number;
  segments: Segment[];
  went_off?: boolean;
}

/** The spread of a shot, and what made it. */
export interface Cone {
  angle_deg: number;
  base_deg: number;
  firing_deg: number;
  moving_deg: number;
  in_air_deg: number;
  scale: number;
  sights: number;
}

/** The keys that the page uses of those that `replay explain --json` prints. */
export interface Verdict {
  number: number;
  tick: number;
  type: "shot" | "claim";
  result: string;
  sentence: string;
  shooter: { body: number; name: string; team: number };
  weapon: string;
  judge: Judge;
  rtt_ms: number;
  view_asked?: View;
  view_used?: View;
  clamp: string;
  rewind_ms: number;
  aim_gap_deg: number;
  recoil_deg: number;
  cone?: Cone;
  bullets: Bullet[];
  target?: { body: number; relation: Relation; part: string; bullet: number; gap_m: number };
  wounds: {
    victim: { body: number; name: string };
    damage: number;
    absorbed?: number;
    worth?: number;
    adjusted?: boolean;
    unseen?: boolean;
  }[];
  claim?: { shadow: string };
}

export interface MeasuredPoses extends TargetPoses {
  /** Metres from the pose that was tested. */
  presentGap: number;
  drawnGap: number;
  /** A bullet came near. Otherwise `origin` and `end` mean nothing. */
  close: boolean;
  /** The bullet met the target further along its path than the pose that the verdict keeps. */
  smeared: boolean;
}

export interface Shot {
  verdict: Verdict;
  seconds: number;
  /** The numbers of a claim's shot, and of that shot's claims. */
  related: number[];
  /** As the verdict tested it. */
  scene: Scene;
  /** The poses of the target, if there is one. */
  exhibit: MeasuredPoses | null;
  /** The paths that projectiles took after their target was gone. The scene has them up to then. */
  onward: Vec3[][];
  /** The stretches of its bullets' ways that are inside a wall or a body. */
  inside: Vec3[][];
  bounces: Vec3[];
  /** The outline of a swing. */
  sweep: Vec3[][];
  /** The rim of the spread's cone, as far out as the target. */
  cone: Vec3[][];
  blasts: { centre: Vec3; radius: number }[];
  struck: StruckEntity[];
  claimed: Vec3 | null;
  camera: Vec3;
  aim: Aim;
  victim: number | null;
  /** Where the free camera starts, and what it orbits. */
  vantage: { from: Vec3; pivot: Vec3 };
}

export interface Row {
  number: number;
  seconds: number;
  shooter: string;
  finding: string;
  kill: boolean;
  sentence: string;
}

export interface Listing {
  total: number;
  offset: number;
  rows: Row[];
  /** The time of the next page's first row. */
  until: number | null;
  /** The shots on either side of the place that was asked for, or 0. */
  previous: number;
  next: number;
}

/** Where the page is in the recording: at one shot, or at a moment of the match. */
export type Place = { shot: number } | { at: number };

export const api = {
  match: (): Promise<Match> => json("match"),
  level: async (): Promise<Float32Array> => new Float32Array(await (await get("level")).arrayBuffer()),
  scene: (at: number): Promise<Scene> => json("scene", { at }),
  shot: (number: number): Promise<Shot> => json(`shots/${number}`),
  shots: (filter: Query, place: Place | { row: number }): Promise<Listing> => json("shots", { ...filter, ...place }),
};

/** An empty value is left out. */
type Query = Record<string, string | number>;

async function json<Answer>(path: string, query?: Query): Promise<Answer> {
  return (await get(path, query)).json();
}

async function get(path: string, query: Query = {}): Promise<Response> {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value === "" ? [] : [[key, String(value)]]));
  const response = await fetch(`api/${path}?${new URLSearchParams(pairs)}`).catch(() => {
    throw new Error("hindsight replay view does not answer: is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
