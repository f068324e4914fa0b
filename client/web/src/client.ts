import type { Descriptor } from "./room.js";
import type { Stats } from "./stats.js";
import type {
  Body,
  Entity,
  Events,
  Frame,
  Game,
  Hitbox,
  Input,
  InputChange,
  Judge,
  Level,
  Player,
  PosedBody,
  Preview,
  SendPolicy,
  Skeleton,
  Smoothing,
  Transport,
} from "./types.js";

type LevelSource = string | URL | BufferSource;

/** How to join. */
export interface Options {
  /** The player's name. */
  name?: string;
  /** Join only a room of the game with this name. */
  game?: string;
  /** From the game's backend, for a room that wants one. It is good for one join, and overrides `name` and `spectator`. */
  ticket?: string;
  /** The key of a seat that the room is holding. An invitation from `quickPlay` has one in itself. */
  seat?: string;
  /**
   * Asks the room to hold the seat after a drop or a reload, where the game allows that. With `true` the tab keeps the
   * token, and the same call gets the seat back. With an object the page keeps `resumeToken`, and passes it here.
   */
  resume?: boolean | { token?: string | null };
  /** Watch, without a body. */
  spectator?: boolean;
  /** Ask for an `explanation` of each shot, and for `evidence` of the body that it met or passed. */
  evidence?: boolean;
  /** Ask for a replay of each death as the killer saw it. `frame` returns its frames in place of live ones. */
  killcam?: boolean;
  /** A core with the game's own movers, or its address. By default the one in this package. */
  core?: string | URL | BufferSource | WebAssembly.Module;
  /**
   * The baked level or its address, for a page that cannot fetch it from the server. A function gets a level's hash, and
   * is asked again when the room changes its level.
   */
  level?: LevelSource | ((hash: string) => LevelSource | Promise<LevelSource>);
  /** Set to false to keep sending input while the page has no focus, as for a gamepad. */
  neutralOnBlur?: boolean;
  /** By default WebTransport, and WebSocket if that fails, is still silent after 1.25 s, or stalls in play. */
  transport?: Transport | "auto";
  /** Gives up joining. It has no effect afterwards. */
  signal?: AbortSignal;
}

/** A seat in a room, which only `connect` and `quickPlay` make. Set the input and call `frame` once for each picture. */
export interface Client {
  /** Of the client's own player and body. */
  readonly id: number;
  /** It is replaced just before each `game` event, as are `room`, the level and the state. */
  readonly game: Game;
  /** As it was before joining, or at the last `game` event. */
  readonly room: Descriptor;
  /** The one in use now. It changes when a connection stalls and play moves to another. */
  readonly transport: Transport;
  /** Who decides the hits of the shots fired from now on. */
  readonly judge: Judge;
  /** Everyone in the room, by id. */
  readonly players: ReadonlyMap<number, Player>;
  /** Why the client has closed, or null while it is open. */
  readonly closed: Events["close"] | null;
  /** Whether the player has got back a seat that it had before, with its score and body. */
  readonly resumed: boolean;
  /** The secret that gets this seat back, or null if the room will not hold it. Keep it out of addresses and logs. */
  readonly resumeToken: string | null;
  /** Seconds for which the room holds the seat after losing the connection, or 0. */
  readonly grace: number;
  /** What the player is doing, as last set. */
  readonly input: Readonly<Input>;

  /**
   * Adds a listener, and returns the function that removes it. Events wait for the first `frame`, so that no listener is
   * added too late; only `close` does not.
   */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void;
  /**
   * Changes the fields that are given, which then hold until they are set again. For a button that the game does not
   * name, it throws a RangeError and changes nothing.
   */
  setInput(change: InputChange): void;
  /**
   * Runs the ticks that are due, emits the events since the last call, and returns what to draw: null until the first
   * snapshots have come, while the game or level changes, and once the client has closed. The trigger fires into the
   * frame before, the one on screen.
   */
  frame(): Frame | null;
  /** Asks what a shot into the last frame would do, and whether the muzzle is blocked. It is null if that frame was, or had `following`. */
  preview(): Preview | null;
  /** Returns a body as the latest snapshot has it, which is not where it is drawn. */
  newest(id: number): Body | null;
  /** Returns the ids of the bodies that are in the room and are not being sent: out of sight, or hidden by the rules. */
  withheld(): number[];
  /** Returns one of the last frame's entities by its id, as an event or a field has it. */
  entity(id: number | null): Entity | null;
  /** Returns the triangles of an entity's part of the level, or of its box: around its position, and not yet turned. */
  shape(entity: Pick<Entity, "kind" | "part">): Float32Array;
  /** Places the hitboxes of a kind of body in a pose, as the server does. */
  hitboxes(body: PosedBody): Hitbox[];
  /**
   * Returns the clips that a body's character plays in a pose, and where its joints then are; null if its kind has none.
   * Given an earlier result as `into`, it overwrites that and makes no new one.
   */
  skeleton(body: PosedBody, into?: Skeleton): Skeleton | null;
  /** Returns what is solid of the level, as nine numbers for each triangle, counter-clockwise from the side that it faces. */
  triangles(): Float32Array;
  /** Returns all of the level, with its surfaces, markers, volumes and parts. Each call makes a new copy. */
  level(): Level;
  /** Returns a key of the room's state as text, or "" if it is not set. */
  state(key: string): string;
  /** Sends a game's own event to its rules. It throws a RangeError for a name over 32 bytes, or data over 1,024. */
  send(name: string, data?: string | Uint8Array): void;
  /** Sends a frame of speech, in any codec, for the server to relay. It may be lost. It throws a RangeError over 990 bytes. */
  speak(data: Uint8Array): void;
  /**
   * Asks to see what a player sees, or with null to stop: for a spectator, or a dead player with a living teammate.
   * `Frame.following` changes once the server agrees. It throws a RangeError for what is not an id.
   */
  follow(player: number | null): void;
  /** Asks to follow the next player whom the client may follow, by id. */
  followNext(): void;
  /** Is `followNext` the other way round. */
  followPrevious(): void;
  /** Ends the killcam of this death, whether it is playing or still on its way. The next frame is live. */
  stopKillcam(): void;
  /**
   * Sets how corrections of the client's own body are eased or, with an id, gives one body a smoothing of its own.
   * Another's body has none otherwise, and so is always drawn exactly where it can be hit.
   */
  setSmoothing(smoothing: Smoothing, id?: number): void;
  /** Takes a body's own smoothing away, and draws it where it belongs at once. */
  resetSmoothing(id: number): void;
  /** Changes the fields that are given. It throws a RangeError for a policy that the game could not have. */
  setSendPolicy(change: Partial<SendPolicy>): void;
  /** Returns the connection's figures so far. */
  stats(): Stats;
  /** Gives up the seat, and lets go of the page and of every listener. To rejoin, connect again. */
  leave(): void;
}
