// How the clients of both benchmarks move: they run to the meeting place, and dodge while they have an enemy in sight.
import { Client } from "@colyseus/sdk";
import { MathUtils, Ray, Vector3 } from "three";
import { castRay, isClear } from "./game.js";
import { aimRay } from "./hitscan.js";
import { Message, turn } from "./state.js";

const STANCES = [{}, {}, { sprint: true }, { jump: true }, { jump: true, crouch: true }, { crouch: true }];
const REACHED = 0.6; // metres from a waypoint
const STUCK_MS = 3000;

export const pick = (list) => list[MathUtils.randInt(0, list.length - 1)];

/** Returns a room once its state has the client's own player. */
export async function join(address) {
  const room = await new Client(`wss://${address}`).joinOrCreate("deathmatch");
  room.reconnection.enabled = false;
  for (const type of Object.values(Message)) room.onMessage(type, () => {});
  while (!room.state?.players?.has(room.sessionId)) await new Promise((resolve) => room.onStateChange.once(resolve));
  return room;
}

/** Sets an input's aim to lead from one point to another. */
export function aimAt(input, from, to) {
  input.yaw = Math.atan2(to.y - from.y, to.x - from.x);
  input.pitch = Math.atan2(to.z - from.z, Math.hypot(to.x - from.x, to.y - from.y));
}

export function chestOf(pose) {
  return new Vector3(pose.x, pose.y, pose.z + 1.1 - 0.5 * pose.crouch);
}

export class Bot {
  /** The player to shoot at, who was in sight at the last decision. */
  target = undefined;
  #eye = new Ray();
  #decideAt = 0;
  #dodge = {};
  #waypoint = undefined;
  #stuckAt = 0;

  /** poseOf gives a player's pose as this client draws it. */
  constructor(game, room, poseOf) {
    this.game = game;
    this.room = room;
    this.poseOf = poseOf;
  }

  /** Stages all of an input but its trigger. */
  steer(now, body, input) {
    const eye = aimRay(this.game, body, this.#eye).origin;
    if (now >= this.#decideAt) this.#decide(now, eye);
    if (this.target?.health === 0) this.target = undefined;
    if (!this.target) {
      this.#run(now, body, input);
      return;
    }
    this.#waypoint = undefined;
    aimAt(input, eye, chestOf(this.poseOf(this.target)));
    const dodge = this.#dodge;
    if (!this.#floorAhead(eye, input.yaw)) {
      dodge.forward *= -1;
      dodge.right *= -1;
    }
    Object.assign(input, dodge);
    dodge.jump = false;
  }

  sees(eye, player) {
    return player.health > 0 && isClear(this.game.shotWalls, eye, chestOf(this.poseOf(player)));
  }

  #decide(now, eye) {
    this.#decideAt = now + MathUtils.randFloat(200, 700);
    const others = [...this.room.state.players].filter(([id]) => id !== this.room.sessionId).map(([, player]) => player);
    this.target = pick(others.filter((player) => this.sees(eye, player)));
    this.#dodge = {
      forward: pick([-1, 0, 1]),
      right: pick([-1, 1]),
      jump: false,
      crouch: false,
      sprint: false,
      ...pick(STANCES),
    };
  }

  #floorAhead(eye, yaw) {
    const { forward, right } = this.#dodge;
    const heading = yaw - Math.atan2(right, forward);
    const ahead = new Vector3(Math.cos(heading), Math.sin(heading), 0).multiplyScalar(1.5).add(eye);
    const longestFall = 20;
    const hasFloor = castRay(this.game.bodyWalls, new Ray(ahead, new Vector3(0, 0, -1)), longestFall) < longestFall;
    return hasFloor || !isClear(this.game.bodyWalls, eye, ahead);
  }

  #run(now, body, input) {
    const { waypoints } = this.game;
    const reached = this.#waypoint && Math.hypot(this.#waypoint.x - body.x, this.#waypoint.y - body.y) < REACHED;
    if (reached || !this.#waypoint || now > this.#stuckAt) {
      this.#waypoint = (reached && waypoints[this.#waypoint.next]) || this.#waypointNear(body);
      this.#stuckAt = now + STUCK_MS + (1000 * chestOf(body).distanceTo(this.#waypoint)) / this.game.walker.Speed;
    }
    const to = this.#waypoint;
    const heading = Math.atan2(to.y - body.y, to.x - body.x);
    const blocked = Math.hypot(body.vx, body.vy) < 0.5 && Math.abs(turn(body.yaw, heading)) < 0.1;
    Object.assign(input, { forward: 1, right: 0, yaw: heading, pitch: 0, sprint: true, crouch: false, jump: to.jump || blocked });
  }

  /** Returns one of the nearest waypoints that no wall hides. */
  #waypointNear(body) {
    const chest = chestOf(body);
    const cost = (point) => Math.hypot(point.x - body.x, point.y - body.y, 4 * (point.z - body.z));
    const nearest = this.game.waypoints.map((point) => ({ point, cost: cost(point) })).filter(({ cost }) => cost > REACHED);
    const few = nearest.sort((a, b) => a.cost - b.cost).slice(0, 12);
    const open = few.filter(({ point }) => isClear(this.game.bodyWalls, chest, chestOf({ ...point, crouch: 0 })));
    return pick(open.length > 0 ? open.slice(0, 3) : few).point;
  }
}
