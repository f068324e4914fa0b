import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import { encodeControl, PING, PONG, PROBE, parseControl, WAIT } from "./control.js";
import { type Channel, DATAGRAM, EVENT, type Link } from "./link.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/** After this many heartbeats of silence, 1.5 to 2 s, a connection has stalled. */
const STALL_HEARTBEATS = 4;
// It is lost after over 8 s with no message at all, or 30 s of a stall. On a very lossy link events can take that long.
const LOST_HEARTBEATS = 17;
const BROKEN_HEARTBEATS = 60;
// These are skipped after a wait, which covers the time until the next.
const PAUSE_HEARTBEATS = 2;

type Deliver = (channel: Channel, payload: Uint8Array) => void;

/** A link over one transport on which the server has answered, with what is known of its health. */
export class Connection {
  ended = false;

  readonly #link: Link;
  readonly #earlyEvents: Uint8Array[] = []; // events that came before anyone listened
  #listener: { deliver: Deliver; ended: () => void } | undefined;
  // Heartbeats since a pong showed that events flow both ways and datagrams up, and since a datagram came down.
  #sinceUp = 0;
  #sinceDown = 0;
  #sinceAny = 0; // heartbeats since any message
  #datagrams = 0; // the server's count in the last pong
  #sentDatagram = false; // a datagram has left since the last ping
  #pausedFor = 0; // heartbeats that are skipped, because the server has said to wait

  private constructor(link: Link) {
    this.#link = link;
  }

  /** Resolves at the server's first event, having sent only a ping. The signal ends only the attempt. */
  static async open(room: Descriptor, transport: Transport, signal: AbortSignal, opened?: () => void): Promise<Connection> {
    const openTransport = transport === "websocket" ? openWebSocket : openWebTransport;
    const link = await openTransport(room, signal);
    const connection = new Connection(link);
    const waiting = new AbortController();
    try {
      signal.throwIfAborted();
      opened?.();
      await new Promise<void>((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason), { signal: waiting.signal });
        link.listen(
          (channel, payload) => {
            connection.#receive(channel, payload);
            if (channel === EVENT) resolve();
          },
          () => {
            connection.ended = true;
            connection.#listener?.ended();
            reject(new Error("it ended before the server had answered"));
          },
        );
        link.send(EVENT, encodeControl(PING, 0));
      });
      return connection;
    } catch (error) {
      link.close();
      throw error;
    } finally {
      waiting.abort();
    }
  }

  get transport(): Transport {
    return this.#link.transport;
  }

  get stalled(): boolean {
    return this.#silence >= STALL_HEARTBEATS;
  }

  get lost(): boolean {
    return this.#sinceAny >= LOST_HEARTBEATS || this.#silence >= BROKEN_HEARTBEATS;
  }

  /** For how many heartbeats either channel has carried nothing in either direction. */
  get #silence(): number {
    return Math.max(this.#sinceUp, this.#sinceDown);
  }

  /** Takes the place of any earlier listener. The first is given the events that have come already. */
  listen(deliver: Deliver, ended: () => void): void {
    this.#listener = { deliver, ended };
    for (const event of this.#earlyEvents.splice(0)) deliver(EVENT, event);
    if (this.ended) ended();
  }

  send(channel: Channel, payload: Uint8Array): boolean {
    if (channel === DATAGRAM) this.#sentDatagram = true;
    return this.#link.send(channel, payload);
  }

  /** Counts a heartbeat, and probes both channels, unless the room could not answer. */
  heartbeat(received: number): void {
    if (this.#pausedFor > 0) {
      this.#pausedFor -= 1;
      return;
    }
    this.#sinceUp += 1;
    this.#sinceDown += 1;
    this.#sinceAny += 1;
    if (!this.#sentDatagram) this.#link.send(DATAGRAM, PROBE);
    this.#sentDatagram = false;
    this.#link.send(EVENT, encodeControl(PING, received));
  }

  /** Counts the connection as stalled until both channels have been seen to work. */
  markStalled(): void {
    this.#sinceUp = STALL_HEARTBEATS;
    this.#sinceDown = STALL_HEARTBEATS;
  }

  close(): void {
    this.#listener = { deliver: () => {}, ended: () => {} };
    this.#link.close();
  }

  #receive(channel: Channel, payload: Uint8Array): void {
    const control = channel === EVENT ? parseControl(payload) : undefined;
    this.#sinceAny = 0;
    if (channel === DATAGRAM) this.#sinceDown = 0;
    if (control?.kind === WAIT) this.#pausedFor = PAUSE_HEARTBEATS;
    if (control?.kind === PONG && control.datagrams !== this.#datagrams) {
      this.#datagrams = control.datagrams;
      this.#sinceUp = 0;
    }
    if (this.#listener) this.#listener.deliver(channel, payload);
    else if (channel === EVENT) this.#earlyEvents.push(payload);
  }
}
