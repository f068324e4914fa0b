// Serves the rooms over WebSocket and TLS, and counts their work.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { defineRoom, defineServer } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { loadGame } from "./game.js";
import { Deathmatch } from "./room.js";

export async function start({ clients, peerFolder }) {
  const counts = { playerTicks: 0, latePlayerTicks: 0, shots: 0, hits: 0 };
  const https = createServer({
    cert: readFileSync(join(peerFolder, "cert.pem")),
    key: readFileSync(join(peerFolder, "key.pem")),
  });
  const server = defineServer({
    rooms: { deathmatch: defineRoom(Deathmatch, { game: loadGame(peerFolder), counts }) },
    transport: new WebSocketTransport({ server: https }),
    greet: false,
    gracefullyShutdown: false,
  });
  await server.listen(0, "127.0.0.1");

  const idleBytes = liveBytes();
  let counted = false;
  const totals = () => {
    const { playerTicks, latePlayerTicks, shots, hits } = counts;
    // To collect garbage as a measurement starts would disturb it.
    const live = counted ? liveBytes() - idleBytes : 0;
    counted = true;
    return { ticks: playerTicks / clients, lateTicks: latePlayerTicks / clients, shots, hits, liveBytes: live };
  };
  return { address: `127.0.0.1:${https.address().port}`, totals };
}

function liveBytes() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
