import type { Descriptor } from "../room.js";
import { type Channel, DATAGRAM, EVENT, type Link } from "./link.js";

// Behind this many unsent bytes a datagram would only be stale.
const MAX_BUFFERED = 8192;

/** Each message is one byte for the channel and then the payload. The signal ends only the attempt. */
export async function openWebSocket(room: Descriptor, signal: AbortSignal): Promise<Link> {
  if (!room.wsUrl) throw new Error("the server offers none");
  const socket = new WebSocket(room.wsUrl);
  socket.binaryType = "arraybuffer";
  const close = (): void => {
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
  };
  const abandon = (): void => socket.close();
  signal.addEventListener("abort", abandon);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = () => reject(new Error(`${room.wsUrl} did not accept the connection`));
  }).finally(() => signal.removeEventListener("abort", abandon));

  return {
    transport: "websocket",
    listen(deliver, ended): void {
      socket.onclose = ended;
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>): void => {
        const message = new Uint8Array(data);
        if (message[0] === DATAGRAM || message[0] === EVENT) deliver(message[0], message.subarray(1));
      };
    },
    send(channel: Channel, payload: Uint8Array): boolean {
      if (socket.readyState !== WebSocket.OPEN) return false;
      if (channel === DATAGRAM && socket.bufferedAmount > MAX_BUFFERED) return false;
      const message = new Uint8Array(1 + payload.length);
      message[0] = channel;
      message.set(payload, 1);
      socket.send(message);
      return true;
    },
    close,
  };
}
