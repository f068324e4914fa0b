// What the room and its clients send each other.
import { schema, t } from "@colyseus/schema";

export const MAX_PITCH = Math.PI / 2;
const pitch = () => t.quantized({ min: -MAX_PITCH, max: MAX_PITCH }).default(0);

export const Input = schema({
  forward: t.int8().default(0),
  right: t.int8().default(0),
  yaw: t.angle().default(0),
  pitch: pitch(),
  jump: t.boolean().default(false),
  crouch: t.boolean().default(false),
  sprint: t.boolean().default(false),
  fire: t.boolean().default(false),
});

export const Player = schema({
  x: t.float32().default(0),
  y: t.float32().default(0),
  z: t.float32().default(0),
  yaw: t.angle().default(0),
  pitch: pitch(),
  crouch: t.float32().default(0),
  vx: t.float32().default(0),
  vy: t.float32().default(0),
  vz: t.float32().default(0),
  grounded: t.boolean().default(false),

  health: t.uint16().default(0),
  rounds: t.uint16().default(0),
  kills: t.uint16().default(0),
  deaths: t.uint16().default(0),

  // The last shot, from which others draw a tracer. A broadcast would cost a write to every socket; this rides in the patch.
  shots: t.uint8().default(0),
  impactX: t.float32().default(0),
  impactY: t.float32().default(0),
  impactZ: t.float32().default(0),
});

export const World = schema({ players: t.map(Player) });

/** The fields that place a body's hitboxes, and that the room rewinds. */
export const POSE = ["x", "y", "z", "yaw", "pitch", "crouch"];
/** The fields that a client predicts of its own body. */
export const PREDICTED = [...POSE, "vx", "vy", "vz", "grounded"];

/** The types of messages. A number is shorter on the wire than a name. */
export const Message = { verdict: 0, hurt: 1, kill: 2 };

/** Returns the turn from one angle to another, the short way round. */
export function turn(from, to) {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}
