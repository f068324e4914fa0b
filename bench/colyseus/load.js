// The clients of `bench net`. Each sends one input a tick, at its own moment, and fires as often as Hindsight's bots did.
// They steer by the newest patch, and do not predict: the room cannot tell, and their one core is spared.
import { Protocol } from "@colyseus/sdk";
import { MathUtils } from "three";
import { Bot, join } from "./bot.js";
import { loadGame } from "./game.js";
import { Gun } from "./gun.js";
import { Input } from "./state.js";

const AIM_ERROR = MathUtils.degToRad(4); // the width of the range that it falls in
/** A client that owes this many shots fires without a target. */
const MOST_SHOTS_OWED = 3;
const PROTOCOL_CODE_MASK = 0x1f;

export async function start({ server, clients, peerFolder, shotRate }) {
  const game = loadGame(peerFolder);
  const totals = { up: { messages: 0, bytes: 0 }, down: { messages: 0, bytes: 0 }, dropped: 0, metres: 0 };
  const steps = [];
  while (steps.length < clients) {
    const room = await join(server.address);
    countTraffic(room.connection.transport.ws, totals);
    room.onLeave(() => {
      totals.dropped += 1;
    });
    steps.push(stepperOf(game, room, shotRate, totals));
  }

  const epoch = performance.now();
  let turn = 0;
  setInterval(() => {
    const now = performance.now();
    const due = Math.floor(((now - epoch) / 1000) * game.tickRate * clients);
    // Clients that fall a tick behind skip it, as Hindsight's do.
    for (turn = Math.max(turn, due - 2 * clients); turn < due; turn++) steps[turn % clients](now);
  }, 1);
  return { totals: () => totals };
}

/** Returns the function that sends a client's next input. */
function stepperOf(game, room, shotRate, totals) {
  const self = room.state.players.get(room.sessionId);
  const input = room.input({ type: Input, allowRewind: (data) => data.fire });
  const bot = new Bot(game, room, (player) => player);
  const gun = new Gun(game.weapon);
  let owed = Math.random() * MOST_SHOTS_OWED;
  let steppedAt;

  return (now) => {
    const { data } = input;
    owed += (shotRate * (now - (steppedAt ?? now))) / 1000;
    steppedAt = now;
    data.fire = false;
    if (self.health > 0) {
      totals.metres += Math.hypot(self.vx, self.vy) / game.tickRate;
      bot.steer(now, self, data);
      data.fire = owed >= (bot.target ? 1 : MOST_SHOTS_OWED) && gun.isReady(input.sentCount + 1);
    } else {
      gun.refill();
    }
    if (data.fire) {
      data.yaw += MathUtils.randFloatSpread(AIM_ERROR);
      data.pitch += MathUtils.randFloatSpread(AIM_ERROR);
      gun.fire(input.sentCount + 1);
      owed -= 1;
    }
    input.send();
  };
}

/** Counts the bytes of all WebSocket messages, and the number of inputs and patches. */
function countTraffic(socket, { up, down }) {
  socket.addEventListener("message", ({ data }) => {
    down.bytes += data.byteLength;
    if ((new Uint8Array(data)[0] & PROTOCOL_CODE_MASK) === Protocol.ROOM_STATE_PATCH) down.messages += 1;
  });
  const send = socket.send.bind(socket);
  socket.send = (data) => {
    up.messages += 1;
    up.bytes += data.byteLength;
    send(data);
  };
}
