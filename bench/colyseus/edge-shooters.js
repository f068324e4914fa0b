// The clients of `bench hitreg`. They predict and interpolate with Colyseus's Predict, and aim at the edges of the hitboxes
// that they draw, in the manner and at the frame rates of bench/edge_shooter.go.
import { Predict } from "@colyseus/sdk";
import { MathUtils, Ray, Vector3 } from "three";
import { aimAt, Bot, join, pick } from "./bot.js";
import { isClear, loadGame } from "./game.js";
import { Gun } from "./gun.js";
import { aimRay, placeHitbox, trace } from "./hitscan.js";
import { move } from "./movement.js";
import { Score } from "./score.js";
import { Input, Message, POSE, PREDICTED } from "./state.js";

const FRAME_RATES = [30, 60, 60, 60, 75, 90, 120, 144];
const EDGE_BAND = 0.05; // metres either side of a hitbox's edge
const TELEPORT = 3; // metres between two patches
/** No shot is fired until the clocks have had this long to settle. */
const SETTLE_MS = 3000;

export async function start({ server, clients, peerFolder, shots, viewDelayMs }) {
  const game = loadGame(peerFolder);
  const score = new Score(shots);
  const rooms = await Promise.all(Array.from({ length: clients }, () => join(server.address)));
  rooms.forEach((room, i) => {
    const shooter = new EdgeShooter(game, room, score, viewDelayMs);
    everyFrame(FRAME_RATES[i % FRAME_RATES.length], (now) => shooter.frame(now));
  });
  return { totals: () => ({ dropped: score.dropped, score: score.counts }) };
}

function everyFrame(rate, frame) {
  const period = 1000 / rate;
  const epoch = performance.now() - Math.random() * period;
  const next = () => {
    frame(performance.now());
    setTimeout(next, Math.ceil(period - ((performance.now() - epoch) % period)));
  };
  next();
}

class EdgeShooter {
  #fireAt = performance.now() + SETTLE_MS;
  #burst = 0; // shots left in it

  constructor(game, room, score, delay) {
    this.game = game;
    this.room = room;
    this.score = score;
    this.self = room.state.players.get(room.sessionId);
    this.gun = new Gun(game.weapon);
    this.bot = new Bot(game, room, (player) => this.drawn(player));

    this.predict = Predict.get(room, { mode: "lerp", delay });
    this.predict.attachAll("players", { mode: "lerp", fields: ["x", "y", "z", "pitch", "crouch"], snap: TELEPORT });
    this.predict.attachAll("players", { mode: "lerp", fields: ["yaw"], angle: true });
    this.input = room.input({ type: Input, allowRewind: (data) => data.fire });
    this.me = this.predict.reconciler(this.self, {
      input: this.input,
      fields: PREDICTED,
      step: (ctx, body, input) => move(game, body, input, ctx.dt),
      snap: TELEPORT,
    });

    room.onMessage(Message.verdict, ([inputNumber, rewindMs, clamped, id, part]) => {
      score.settle(room.sessionId, inputNumber, { rewindMs, clamped, id, part });
    });
    room.onMessage(Message.kill, ([id]) => {
      if (id === room.sessionId) score.counts.falls += 1;
    });
    room.onLeave(() => {
      score.dropped += 1;
    });
  }

  drawn(player) {
    const pose = {};
    for (const field of POSE) pose[field] = this.predict.value(player, field);
    return pose;
  }

  frame(now) {
    for (let steps = this.predict.tick(now); steps > 0; steps--) {
      const { data } = this.input;
      this.bot.steer(now, this.me.state, data);
      const { target } = this.bot;
      const ready = now >= this.#fireAt && this.score.wantsShot() && this.gun.isReady(this.input.sentCount + 1);
      data.fire = ready && this.self.health > 0 && target !== undefined && this.bot.sees(this.eye(this.me.state), target);
      if (data.fire) this.fire(now, target);
      else this.input.send();
    }
  }

  eye(body) {
    return aimRay(this.game, body).origin;
  }

  /** The shot leaves the eye as the input that carries it has moved it, which is where the room starts it too. */
  fire(now, target) {
    const { game, input, room } = this;
    const moved = { ...this.me.state };
    move(game, moved, input.data, input.stepSeconds);
    aimAt(input.data, this.eye(moved), this.pickPoint(this.eye(moved), this.drawn(target)));

    // Predict reads the clock at each call, so the picture is taken just before the input is stamped.
    const picture = new Map();
    for (const player of room.state.players.values()) {
      if (player !== this.self) picture.set(player, this.drawn(player));
    }
    input.send();
    this.gun.fire(input.sentCount);
    const ray = aimRay(game, this.me.state);
    const hit = trace(game, ray, room.state.players, room.sessionId, (player) => picture.get(player));
    const edge = this.grazes(ray, picture.get(target));
    this.score.fire(room.sessionId, input.sentCount, { id: hit.id ?? null, part: hit.hitbox?.part ?? null, edge });

    this.#burst -= 1;
    if (this.#burst <= 0) {
      this.#burst = pick([1, 1, 1, 4, 9]);
      this.#fireAt = now + MathUtils.randFloat(130, 300);
    }
  }

  /** Picks a point to shoot at: mostly by the outline of a hitbox, and otherwise anywhere on or around it. */
  pickPoint(eye, pose) {
    const hitbox = pick(this.game.hitboxes);
    placeHitbox(this.game, hitbox, pose, a, b);
    const point = new Vector3().lerpVectors(a, b, Math.random()).addScaledVector(new Vector3(normal(), normal(), normal()), 0.25);
    if (Math.random() < 0.2) return point;
    new Ray(eye, point.sub(eye).normalize()).distanceSqToSegment(a, b, onRay, onAxis);
    return onRay
      .sub(onAxis)
      .setLength(hitbox.radius + MathUtils.randFloatSpread(2 * EDGE_BAND))
      .add(onAxis);
  }

  /** Reports whether a ray reaches a point within EDGE_BAND of the outline of a hitbox. */
  grazes(ray, pose) {
    return this.game.hitboxes.some((hitbox) => {
      placeHitbox(this.game, hitbox, pose, a, b);
      const distance = Math.sqrt(ray.distanceSqToSegment(a, b, onRay));
      return Math.abs(distance - hitbox.radius) <= EDGE_BAND && isClear(this.game.shotWalls, ray.origin, onRay);
    });
  }
}

const a = new Vector3();
const b = new Vector3();
const onRay = new Vector3();
const onAxis = new Vector3();

function normal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}
