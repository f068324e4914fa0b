// Clients that run in circles and nod. Each sends one input a tick, at its own moment.
import { Client } from "@colyseus/sdk";

export async function start({ server, clients, tickRate }) {
  const totals = { up: { messages: 0, bytes: 0 }, down: { messages: 0, bytes: 0 }, dropped: 0 };
  const count = (flow, data) => {
    flow.messages += 1;
    flow.bytes += data.byteLength;
  };

  const rooms = [];
  while (rooms.length < clients) {
    const room = await new Client(`ws://${server.address}`).joinOrCreate("plane");
    const socket = room.connection.transport.ws;
    // Patches are counted and not decoded, so that the clients' core is not the limit.
    socket.onmessage = ({ data }) => count(totals.down, data);
    const send = socket.send.bind(socket);
    socket.send = (data) => {
      count(totals.up, data);
      send(data);
    };
    room.onLeave(() => {
      totals.dropped += 1;
    });
    rooms.push(room);
  }

  const epoch = performance.now();
  let turn = 0;
  setInterval(() => {
    for (const due = ((performance.now() - epoch) / 1000) * tickRate * clients; turn < due; turn++) {
      const who = turn % clients;
      const seq = Math.floor(turn / clients);
      rooms[who].send(0, [seq % 65536, 1, 0, (who + seq / 32) % (2 * Math.PI), Math.sin(who + seq / 20) / 2]);
    }
  }, 1);
  return { totals: () => totals };
}
