// Keeps a session going when the connection beneath it stalls: see "Failover" in docs/protocol.md. The Go client's
// counterpart is transport/failover.
import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import type { Connection } from "./connection.js";
import { encodeControl, isControl, MOVE, MOVED, PING, PONG, parseControl } from "./control.js";
import { type Channel, DATAGRAM, EVENT, type Link } from "./link.js";
import { Spare } from "./spare.js";

// Time is counted in heartbeats, not read from the clock, so a page that is hidden or frozen sees no stall.
const HEARTBEAT_MS = 500;
// The wait after a spare that was given up.
const RETRY_HEARTBEATS = 2;
// The first wait, 15 s, before the preferred transport is tried again. Each is RETURN_BACKOFF times the last.
const RETURN_HEARTBEATS = 30;
const RETURN_BACKOFF = 4;
// Events are also acknowledged by their bytes, since the server waits for that and a hidden tab may run its timers once a minute.
const ACK_EVERY_BYTES = 16 << 10;
const LENGTH_SIZE = 2;

const ignore = (): void => {};

/** A session that moves between connections, and loses or repeats no event when it does. */
export class Failover implements Link {
  readonly #room: Descriptor;
  readonly #preferred: Transport;
  readonly #fallback: Transport;
  #connection: Connection;
  /** Until the server confirms a move: to close it would end the session. */
  #previous: Connection | undefined;
  #spare: Spare | undefined;
  #secret: Uint8Array | undefined;

  #deliver: (channel: Channel, payload: Uint8Array) => void = ignore;
  #ended: () => void = ignore;
  #open = true;
  #timer: ReturnType<typeof setInterval> | undefined;
  #retryIn = 0;
  #returnIn = RETURN_HEARTBEATS;
  #returnWait = RETURN_HEARTBEATS;

  readonly #unacked: Uint8Array[] = [];
  #acked = 0;
  /** The count of events from the server. Each ping and move acknowledges them with it. */
  #received = 0;
  #bytesSinceAck = 0;

  /** The two transports are the same where only one may be used. */
  constructor(room: Descriptor, connection: Connection, preferred: Transport, fallback: Transport) {
    this.#room = room;
    this.#connection = connection;
    this.#preferred = preferred;
    this.#fallback = fallback;
  }

  get transport(): Transport {
    return this.#connection.transport;
  }

  listen(deliver: (channel: Channel, payload: Uint8Array) => void, ended: () => void): void {
    this.#deliver = deliver;
    this.#ended = ended;
    this.#timer = setInterval(() => this.#heartbeat(), HEARTBEAT_MS);
    // The server's first event may be a refusal, for which the caller must first be ready.
    queueMicrotask(() => {
      if (this.#open) this.#listenTo(this.#connection);
    });
  }

  send(channel: Channel, payload: Uint8Array): boolean {
    if (!this.#open) return false;
    if (channel === DATAGRAM) return this.#connection.send(DATAGRAM, payload);
    this.#unacked.push(payload.slice());
    if (!this.#previous) this.#connection.send(EVENT, payload);
    return true;
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    clearInterval(this.#timer);
    this.#spare?.close();
    this.#previous?.close();
    this.#connection.close();
  }

  #listenTo(connection: Connection): void {
    this.#connection = connection;
    connection.listen(
      (channel, payload) => this.#receive(channel, payload),
      () => this.#end(),
    );
  }

  #end(): void {
    if (!this.#open) return;
    this.close();
    this.#ended();
  }

  #receive(channel: Channel, payload: Uint8Array): void {
    if (!this.#open) return;
    if (channel === DATAGRAM) {
      if (!isControl(payload)) this.#deliver(DATAGRAM, payload);
      return;
    }
    if (isControl(payload)) {
      this.#receiveControl(payload);
      return;
    }
    if (this.#previous) return; // it was said to the spare, not to this session
    this.#received += 1;
    this.#bytesSinceAck += LENGTH_SIZE + payload.length;
    if (this.#bytesSinceAck >= ACK_EVERY_BYTES) {
      this.#bytesSinceAck = 0;
      this.#connection.send(EVENT, encodeControl(PING, this.#received));
    }
    this.#deliver(EVENT, payload);
  }

  #receiveControl(payload: Uint8Array): void {
    const control = parseControl(payload);
    const expected = this.#previous ? MOVED : PONG;
    if (control?.kind !== expected) return;
    this.#secret ??= control.secret;
    this.#unacked.splice(0, (control.events - this.#acked) >>> 0);
    this.#acked = control.events;
    if (!this.#previous) return;
    this.#previous.close();
    this.#previous = undefined;
    for (const event of this.#unacked) this.#connection.send(EVENT, event);
  }

  #heartbeat(): void {
    const connection = this.#connection;
    const onPreferred = connection.transport === this.#preferred;
    this.#bytesSinceAck = 0;
    connection.heartbeat(this.#received);
    this.#retryIn -= 1;
    if (!onPreferred) this.#returnIn -= 1;

    if (connection.lost && !this.#spare?.connection) {
      this.#end();
      return;
    }
    if (this.#previous) return; // a move is under way
    if (this.#spare) {
      this.#trySpare(this.#spare);
    } else if (connection.stalled && this.#retryIn <= 0) {
      this.#spare = new Spare(this.#room, onPreferred ? this.#fallback : this.#preferred);
    } else if (this.#returnIn <= 0) {
      this.#tryToReturn();
    }
  }

  #tryToReturn(): void {
    this.#returnWait *= RETURN_BACKOFF;
    this.#returnIn = this.#returnWait;
    this.#spare = new Spare(this.#room, this.#preferred);
  }

  #trySpare(spare: Spare): void {
    spare.heartbeat();
    const returning = spare.transport === this.#preferred && this.transport !== this.#preferred;
    const needed = returning || this.#connection.stalled;
    if (spare.failed || !needed) {
      spare.close();
      this.#spare = undefined;
      this.#retryIn = RETRY_HEARTBEATS;
    } else if (spare.connection && spare.settled) {
      this.#spare = undefined;
      this.#moveTo(spare.connection);
    }
  }

  #moveTo(connection: Connection): void {
    this.#previous = this.#connection;
    this.#previous.listen((channel, payload) => {
      if (channel === DATAGRAM) this.#receive(DATAGRAM, payload);
    }, ignore);
    this.#listenTo(connection);
    this.#bytesSinceAck = 0;
    connection.send(EVENT, encodeControl(MOVE, this.#received, this.#secret));
  }
}
