import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import type { ClientEvent, ClientState, KickReason, ServerEvent, ServerState, Unit } from "./messages.js";

/** How to join. */
export interface Options {
  /** The player's id, which nobody else in the room may have. */
  id: string;
  /** The player's name. */
  name?: string;
  /** From the game's backend, for a room that wants one. It is good for one join, and overrides `id` and `name`. */
  ticket?: string;
  /** The key of a seat that the room holds, as quick play gives it. */
  seat?: string;
  /** Join only a room of this game. */
  gm?: string;
  /** How far `poses` trails the syncs, in ms. The default of 100 rides out one lost sync at 20 a second. */
  delayMs?: number;
  /** The game's `tick_rate`, for `poses`. By default 60. */
  tickRate?: number;
  /** By default WebTransport, and WebSocket if that fails, is still silent after 1.25 s, or stalls in play. */
  transport?: Transport | "auto";
  /** Gives up joining. It has no effect afterwards. */
  signal?: AbortSignal;
}

/** Why a connection has closed. */
export type CloseReason = KickReason | "modeMismatch" | "lost" | "left";

/** What `Connection.on` gives, by the event's type. */
export interface Events {
  /** A message of the unreliable channel. */
  state: ServerState;
  /** A message of the reliable channel. */
  event: ServerEvent;
  /** The last of all. `message` is for a person. */
  close: { reason: CloseReason; message: string };
}

/** A reliable and an unreliable channel to a room, which only `connect` makes. */
export interface Connection {
  /** The player's id: the option's, and from the event `team` on the ticket's, if there is one. */
  readonly id: string;
  /** As it was before joining. */
  readonly room: Descriptor;
  /** The one in use now. It changes when a connection stalls and play moves to another. */
  readonly transport: Transport;
  /** Why the connection has closed, or null while it is open. */
  readonly closed: Events["close"] | null;

  /** Adds a listener, and returns the function that removes it. Events wait for the first listener of any type. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void;
  /** Sends a message that may be lost, and says whether it left. It throws a RangeError for one over 4,096 bytes. */
  sendState(message: ClientState): boolean;
  /**
   * Sends a message reliably, and says whether it left. A shot without a `view` gets that of the last `poses`. `hello`
   * and `pong` have been sent already, and are not repeated. It throws a RangeError for a message over 4,096 bytes.
   */
  sendEvent(message: ClientEvent): boolean;
  /** Returns the other players' units, interpolated, with their newest health. Call it once a frame, and draw those. */
  poses(): Unit[];
  /** Gives up the seat, and lets go of every timer and listener. To rejoin, connect again. */
  leave(): void;
}
