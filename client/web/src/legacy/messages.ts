import type { Judge } from "../types.js";

/** Metres, with y up and -z ahead. */
export type Vec3 = [x: number, y: number, z: number];
/** A rotation. */
export type Quat = [x: number, y: number, z: number, w: number];

/** An aircraft has `q`. A ground unit has its turret's yaw in the world and pitch, and its body's yaw, in radians. */
export interface Pose {
  p: Vec3;
  q?: Quat;
  ty?: number;
  tp?: number;
  by?: number;
}

/** A player's unit, as in a `sync`. */
export interface Unit extends Pose {
  id: string;
  hp: number;
  /** Alive. */
  al: boolean;
}

/** A shot of any form. */
export interface Shot {
  /** The shooter's count of its shots, from 1. */
  fid: number;
  /** The origin. */
  o: Vec3;
  /** A weapon's name. */
  w?: string;
}

/** A bullet, with its direction, speed, damage and splash radius. The server does not read `iv`. */
export type Bullet = Shot & { d: Vec3; s?: number; dm?: number; sl?: number; iv?: unknown };
/** A rocket, with its direction. */
export type Rocket = Shot & { d: Vec3; bomb?: 0 };
/** A bomb, with its velocity, gravity, blast and lethal radii, and seconds to live. */
export type Bomb = Shot & { bomb: 1; d?: Vec3; v?: Vec3; g?: number; br?: number; lr?: number; life?: number };

/** The moment on the shooter's screen, in the ticks of `sync`. */
export type View = number | [from: number, to: number, fraction: number];

/** Why the server has sent a `kick`. */
export type KickReason =
  | "ping"
  | "id"
  | "full"
  | "no_hello"
  | "closed"
  | "bad_ticket"
  | "kicked"
  | "banned"
  | "unavailable"
  | "replaced"
  | "flooding"
  | "refused";

/** What a client sends unreliably. */
export type ClientState = ({ t: "upd"; sp: number } & Pose) | { t: "voice"; v: string };

/** What a client sends reliably. */
export type ClientEvent =
  | { t: "hello"; id: string; gm?: string; name?: string; ticket?: string; seat?: string }
  | { t: "ping" | "pong"; ts: number }
  | ({ t: "fire"; view?: View } & Bullet)
  | ({ t: "fireRocket"; view?: View } & (Rocket | Bomb))
  | { t: "hitRep"; fid: number; id: string; part: string; p: Vec3; splash?: 0 | 1 | boolean; dmg?: number }
  | { t: "died"; id: string }
  | { t: "crash"; target: string; fatal: true }
  | { t: "envDmg"; dmg: number };

/** What the server sends unreliably. `s0` and `s1` are the rounds that each team has won, and `v` is base64 audio. */
export type ServerState = { sender: "host"; seq?: number } & (
  | { t: "sync"; tick: number; rn: number; s0: number; s1: number; over: boolean; lst: Unit[] }
  | { t: "voice"; from: string; seq: number; v: string }
);

/** What the server sends reliably. */
export type ServerEvent = { sender: "host"; seq?: number } & (
  | { t: "modeMismatch"; host: string; mine: string }
  | { t: "kick"; reason: KickReason; ms: number; msg: string }
  | {
      t: "team";
      team: number;
      slot: number;
      gamemode: string;
      myId: "host";
      hostTeam: -1;
      hostSlot: number;
      /** The player's own, if its ticket gave it another than it named. */
      id?: string;
    }
  | { t: "roster"; roster: { peerId: string; team: number; slot: number; name: string }[]; ns: number }
  | { t: "peerGone"; id: string }
  | { t: "judge"; judge: Judge }
  | { t: "ping" | "pong"; ts: number }
  | { t: "pickStart"; round: number }
  | {
      t: "pickList";
      round: number;
      team: number;
      slot: number;
      m: [id: string, slot: number][];
      f: [id: string, slot: number][];
    }
  | { t: "pickCancel"; round: number; msg: string }
  | { t: "go"; map: string }
  | { t: "round"; rn: number }
  | ({ t: "blt"; from: string; tick: number } & Bullet)
  | ({ t: "rkt"; from: string; tick: number } & (Rocket | Bomb))
  | { t: "fireAck"; fid: number; o: Vec3; d: Vec3; ok: boolean; reason: string }
  | {
      t: "hit";
      tick: number;
      /** The shooter; empty for the environment. */
      s: string;
      /** The victim. */
      v: string;
      part: string;
      pos: Vec3;
      dmg: number;
      hp: number;
      fatal: 0 | 1;
      fid: number;
      splash: 0 | 1;
    }
  | { t: "hitReject"; fid: number; far?: 1; dead?: 1; reason?: string }
  | { t: "kill"; k: string; v: string; kn: string; vn: string; ff: 0 | 1; sk: 0 | 1 }
  | { t: "kstat"; k: number; d: number }
  | { t: "rEnd"; rn: number; s0: number; s1: number; w: number }
  | { t: "matchEnd"; s0: number; s1: number; win: boolean }
  | { t: "scoreboard"; rows: { id: string; name: string; team: number; k: number; d: number; net: number }[] }
  | { t: "rematch" }
);
