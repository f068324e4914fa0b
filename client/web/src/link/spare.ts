import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import { Connection } from "./connection.js";

// For how many heartbeats a spare must work before it is used. After an outage or a stall of the server the first connection
// works again too, but QUIC may be backing off.
const SETTLE_HEARTBEATS = 4;
// For how many it may take to answer, and is then tried. The server gives it 5 s from its answer.
const MAX_OPENING_HEARTBEATS = 20;
const MAX_HEARTBEATS = 8;

/** A connection that the session may move to. */
export class Spare {
  /** Once the server has answered. */
  connection: Connection | undefined;

  readonly #attempt = new AbortController();
  #refused = false;
  #heartbeats = 0;
  #workingHeartbeats = 0;

  constructor(
    room: Descriptor,
    readonly transport: Transport,
  ) {
    Connection.open(room, transport, this.#attempt.signal).then(
      (connection) => this.#onOpen(connection),
      () => {
        this.#refused = true;
      },
    );
  }

  get failed(): boolean {
    if (!this.connection) return this.#refused || this.#heartbeats > MAX_OPENING_HEARTBEATS;
    return this.connection.ended || this.#heartbeats > MAX_HEARTBEATS;
  }

  get settled(): boolean {
    return this.#workingHeartbeats >= SETTLE_HEARTBEATS;
  }

  heartbeat(): void {
    this.#heartbeats += 1;
    if (!this.connection) return;
    this.connection.heartbeat(0);
    this.#workingHeartbeats = this.connection.stalled ? 0 : this.#workingHeartbeats + 1;
  }

  close(): void {
    this.#attempt.abort();
    this.connection?.close();
  }

  #onOpen(connection: Connection): void {
    this.connection = connection;
    this.#heartbeats = 0;
    if (this.#attempt.signal.aborted) {
      connection.close();
      return;
    }
    const ignore = (): void => {};
    connection.listen(ignore, ignore);
    connection.markStalled();
    connection.heartbeat(0);
  }
}
