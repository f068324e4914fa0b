// Rooms of ten whose players walk and look around on an endless plane, over WebSocket without TLS.
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const METRES_A_SECOND = 5;
const Body = schema({ x: "float32", y: "float32", z: "float32", yaw: "float32", pitch: "float32", seq: "uint16" });
const World = schema({ bodies: { map: Body } });

export async function start({ clients, tickRate }) {
  const counts = { ticks: 0, lateTicks: 0 };
  const period = 1000 / tickRate; // which Node's timers cut to whole milliseconds

  class Plane extends Room {
    maxClients = 10;
    held = new Map();

    onCreate() {
      this.state = new World();
      this.onMessage(0, ({ sessionId }, input) => this.held.set(sessionId, input));
      this.setSimulationInterval((elapsed) => this.tick(elapsed), period);
      this.patchRate = null; // each tick sends its own patch
    }

    onJoin({ sessionId }) {
      this.state.bodies.set(sessionId, new Body({ x: 0, y: 0, z: 0, yaw: 0, pitch: 0, seq: 0 }));
    }

    onLeave({ sessionId }) {
      this.held.delete(sessionId);
      this.state.bodies.delete(sessionId);
    }

    tick(elapsed) {
      for (const [id, input] of this.held) walk(this.state.bodies.get(id), input, METRES_A_SECOND / tickRate);
      this.broadcastPatch();
      const share = this.clients.length / clients;
      counts.ticks += share;
      if (elapsed >= 2 * period) counts.lateTicks += share;
    }
  }

  const transport = new WebSocketTransport();
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("plane", Plane);
  await server.listen(0, "127.0.0.1");
  return { address: `127.0.0.1:${transport.server.address().port}`, totals: () => counts };
}

function walk(body, [seq, forward, right, yaw, pitch], stride) {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  body.x += stride * (forward * cos + right * sin);
  body.y += stride * (forward * sin - right * cos);
  body.yaw = yaw;
  body.pitch = pitch;
  body.seq = seq;
}
