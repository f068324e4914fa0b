import type { Descriptor } from "../room.js";
import { type Channel, DATAGRAM, EVENT, type Link } from "./link.js";

// Datagrams that may wait in the browser: on their way out, and for a page that is busy drawing.
const MAX_OUTGOING = 16;
const MAX_INCOMING = 128;
// How long a link that is closed waits for its last events to leave. A goodbye may have to be sent again on a slow link.
const LINGER_MS = 2000;

type Datagrams = WebTransportDatagramDuplexStream & { createWritable?(): WritableStream<Uint8Array> };

const ignore = (): void => {};

/** Events share one stream, each behind a 2-byte length. The signal ends only the attempt. */
export async function openWebTransport(room: Descriptor, signal: AbortSignal): Promise<Link> {
  if (typeof WebTransport === "undefined") throw new Error("this browser lacks it, or the page is not a secure context");
  const hashes = (room.certHashes ?? []).map((hex) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(hex.match(/../g) ?? [], (byte) => Number.parseInt(byte, 16)),
  }));
  const session = new WebTransport(room.url, hashes.length > 0 ? { serverCertificateHashes: hashes } : {});
  session.closed.catch(ignore); // the end of the stream tells of that, after the last event
  const closeSession = (): void => session.close();
  signal.addEventListener("abort", closeSession);
  const stream = await session.ready
    .then(() => session.createBidirectionalStream())
    .catch((error: unknown) => {
      closeSession();
      throw error;
    })
    .finally(() => signal.removeEventListener("abort", closeSession));

  // The standard has renamed the limit, and Safari has only createWritable.
  const datagrams: Datagrams = Object.assign(session.datagrams, {
    incomingHighWaterMark: MAX_INCOMING,
    incomingMaxBufferedDatagrams: MAX_INCOMING,
  });
  const datagramWriter = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const eventWriter = stream.writable.getWriter();
  let outgoing = 0;
  let open = true;

  return {
    transport: "webtransport",
    listen(deliver, ended): void {
      void read(datagrams.readable, (payload) => {
        if (open) deliver(DATAGRAM, payload);
      });
      const onChunk = unframe((payload) => {
        if (open) deliver(EVENT, payload);
      });
      void read(stream.readable, onChunk).then(() => {
        if (open) ended();
      });
    },
    send(channel: Channel, payload: Uint8Array): boolean {
      if (!open || (channel === DATAGRAM && outgoing >= MAX_OUTGOING)) return false;
      if (channel === EVENT) {
        eventWriter.write(frame(payload)).catch(ignore);
      } else {
        outgoing += 1;
        const sent = (): void => {
          outgoing -= 1;
        };
        datagramWriter.write(payload.slice()).then(sent, sent);
      }
      return true;
    },
    close(): void {
      if (!open) return;
      open = false;
      eventWriter.close().catch(ignore); // at which the server ends the session
      setTimeout(closeSession, LINGER_MS);
    },
  };
}

async function read(stream: ReadableStream<Uint8Array>, take: (chunk: Uint8Array) => void): Promise<void> {
  const reader = stream.getReader();
  for (;;) {
    const result = await reader.read().catch(ignore);
    if (!result?.value) return;
    take(result.value);
  }
}

function frame(payload: Uint8Array): Uint8Array {
  const framed = new Uint8Array(2 + payload.length);
  new DataView(framed.buffer).setUint16(0, payload.length);
  framed.set(payload, 2);
  return framed;
}

/** Returns a function that takes a stream's chunks, however the network has cut them. */
export function unframe(deliver: (payload: Uint8Array) => void): (chunk: Uint8Array) => void {
  let rest = new Uint8Array();
  return (chunk) => {
    const bytes = new Uint8Array(rest.length + chunk.length);
    bytes.set(rest);
    bytes.set(chunk, rest.length);
    rest = bytes;
    while (rest.length >= 2) {
      const end = 2 + new DataView(bytes.buffer).getUint16(rest.byteOffset);
      if (rest.length < end) return;
      const payload = rest.subarray(2, end);
      rest = rest.subarray(end);
      deliver(payload);
    }
  };
}
