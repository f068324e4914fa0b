// A deathmatch with one hitscan weapon, on Colyseus's inputs, fixed timestep and rewind.
import { Room } from "@colyseus/core";
import { MathUtils, Ray, Vector3 } from "three";
import { Gun } from "./gun.js";
import { aimRay, trace } from "./hitscan.js";
import { move } from "./movement.js";
import { Input, Message, Player, POSE, turn, World } from "./state.js";

const ray = new Ray();
const point = new Vector3();
const pose = {};

export class Deathmatch extends Room {
  state = new World();
  inputs = this.defineInput(Input, { bufferMaxSize: 64, sanitize: { forward: [-1, 1], right: [-1, 1] } });
  guns = new WeakMap(); // by player
  steppedAt = -1;
  patchedAt = -1;

  onCreate({ game, counts }) {
    this.game = game;
    this.counts = counts;
    this.maxClients = game.roomSize;
    this.rewind = this.allowRewindState({ maxRewindMs: game.maxRewindMs });
    this.rewind.attachAll(this.state.players, { fields: POSE });
    this.setFixedTimestep((ctx) => this.step(ctx), game.tickRate);
    this.patchRate = 1000 / game.publishRate; // set second, so that its timer follows the step's
  }

  onJoin({ sessionId }) {
    const player = new Player();
    this.spawn(player);
    this.state.players.set(sessionId, player);
  }

  onLeave({ sessionId }) {
    this.state.players.delete(sessionId);
  }

  /** Node cuts a timer's period to whole milliseconds, so the patch timer sometimes fires with no new step to send. */
  broadcastPatch() {
    if (this.patchedAt === this.steppedAt) {
      this.rewind.record(this.clock.elapsedTime); // clients draw bodies as standing still in such a gap
      return false;
    }
    this.patchedAt = this.steppedAt;
    return super.broadcastPatch();
  }

  step({ dt }) {
    this.counts.playerTicks += this.clients.length;
    // A step that shares its wake-up with the one before shows that that one was a whole tick late.
    if (this.steppedAt === this.clock.elapsedTime) this.counts.latePlayerTicks += this.clients.length;
    this.steppedAt = this.clock.elapsedTime;

    for (const [id, player] of this.state.players) {
      const inputs = this.inputs.get(id);
      for (const input of inputs) this.applyInput(id, player, input, inputs.consumedCount, dt);
    }
  }

  applyInput(id, player, input, inputNumber, dt) {
    if (player.health === 0) return;
    move(this.game, player, input, dt);
    if (player.z < this.game.killZ) this.kill(id, id);
    else if (input.fire && this.guns.get(player).isReady(inputNumber)) this.fire(id, player, inputNumber);
  }

  fire(id, shooter, inputNumber) {
    const gun = this.guns.get(shooter);
    gun.fire(inputNumber);
    shooter.rounds = gun.rounds;

    aimRay(this.game, shooter, ray);
    ray.direction.addScaledVector(point.randomDirection(), gun.weapon.spread).normalize();
    const seen = this.rewind.lastSeenBy(id);
    const hit = trace(this.game, ray, this.state.players, id, (player) => this.poseIn(seen, player));

    ray.at(hit.distance, point);
    shooter.shots = (shooter.shots + 1) % 256;
    shooter.impactX = point.x;
    shooter.impactY = point.y;
    shooter.impactZ = point.z;
    this.counts.shots += 1;
    const rewindMs = Math.round(this.clock.elapsedTime - seen.time);
    const clamped = seen.time > this.inputs.get(id).renderTime;
    this.clients.get(id)?.send(Message.verdict, [inputNumber, rewindMs, clamped, hit.id ?? null, hit.hitbox?.part ?? null]);
    if (hit.id) this.hurt(hit.id, id, hit.hitbox.damage);
  }

  poseIn(seen, player) {
    seen.read(player, POSE, pose);
    // Rewind interpolates a yaw that wraps the long way round, and clients do not.
    const period = 1000 / this.game.publishRate;
    const before = this.rewind.valueAt(player, seen.time - period, "yaw");
    const after = this.rewind.valueAt(player, seen.time + period, "yaw");
    if (Math.abs(after - before) > Math.PI) pose.yaw = before + turn(before, after) / 2;
    return pose;
  }

  hurt(id, attacker, damage) {
    const victim = this.state.players.get(id);
    victim.health = Math.max(victim.health - damage, 0);
    this.counts.hits += 1;
    this.clients.get(id)?.send(Message.hurt, [attacker, damage]);
    if (victim.health === 0) this.kill(id, attacker);
  }

  kill(id, killer) {
    const victim = this.state.players.get(id);
    victim.health = 0;
    victim.deaths += 1;
    if (killer !== id) this.state.players.get(killer).kills += 1;
    this.broadcast(Message.kill, [id, killer]);
    this.clock.setTimeout(() => this.spawn(victim), this.game.respawnMs);
  }

  spawn(player) {
    const { spawns, health, weapon } = this.game;
    const spawn = spawns[MathUtils.randInt(0, spawns.length - 1)];
    this.guns.set(player, new Gun(weapon));
    player.assign({ ...spawn, vx: 0, vy: 0, vz: 0, grounded: false, health, rounds: weapon.magazine });
  }
}
