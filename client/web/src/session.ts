import { unlessAborted } from "./abort.js";
import type { Client, Options } from "./client.js";
import { Controls } from "./controls.js";
import type { Core, Report } from "./core.js";
import { Emitter } from "./emitter.js";
import { type CloseReason, JoinError } from "./errors.js";
import type { Events } from "./events.js";
import type { Link } from "./link/link.js";
import { Reader } from "./reader.js";
import type { Descriptor } from "./room.js";
import { forgetSeat, type Seat, storedToken, storeSeat, watchSeat } from "./seats.js";
import { type Stats, StatsWindow } from "./stats.js";
import type {
  Body,
  Frame,
  Game,
  Hitbox,
  Input,
  Judge,
  Player,
  Pose,
  Preview,
  SendPolicy,
  Smoothing,
  Transport,
} from "./types.js";

type Event = { [Type in keyof Events]: Events[Type] & { type: Type } }[keyof Events];
type Welcome = { type: "welcome"; id: number; game: Game; resumed: boolean } & Seat;

// After this many seconds without a frame, as in a hidden tab, the client steps itself as messages arrive.
const IDLE_SECONDS = 0.25;
const WELCOME_TIMEOUT_MS = 10_000;
// Events that wait for the first frame, and own shots whose frames are kept for their evidence. The oldest gives way.
const MAX_PENDING_EVENTS = 4096;
const MAX_REMEMBERED_SHOTS = 256;
// Events that would only be stale by the first frame.
const TRANSIENT_EVENTS = ["shot", "landing", "voice"];

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const clock = (): number => performance.now() / 1000;

/** Ties a core to a link and to the page. */
export class Session extends Emitter<Events> implements Client {
  id!: number;
  game!: Game;
  resumed = false;
  judge: Judge;
  players: ReadonlyMap<number, Player> = new Map();
  closed: Events["close"] | null = null;

  readonly #core: Core;
  readonly #link: Link;
  readonly #controls = new Controls();
  readonly #statsWindow = new StatsWindow();
  readonly #lifetime = new AbortController();
  readonly #state = new Map<string, string>();
  readonly #names = new Map<number, string>();
  readonly #bodiesAtShot = new Map<number, Body[]>();
  readonly #pendingEvents: Event[] = [];
  #onWelcome: () => void = () => {};
  #frame: Frame | null = null;
  #drawnAt = -Infinity;
  #policy: Partial<SendPolicy> = {};
  #seat: Seat = { token: "", grace: 0 };
  #tabKeepsSeat = false;

  private constructor(
    readonly room: Descriptor,
    core: Core,
    link: Link,
  ) {
    super();
    this.#core = core;
    this.#link = link;
    this.judge = room.judge;
  }

  static async join(room: Descriptor, core: Core, link: Link, options: Options): Promise<Client> {
    const client = new Session(room, core, link);
    const resume = options.resume || {};
    const token = resume === true ? storedToken(room) : (resume.token ?? "");
    client.#tabKeepsSeat = resume === true;
    const timer = setTimeout(() => client.#close("lost", "the server sent no welcome"), WELCOME_TIMEOUT_MS);
    core.send = (channel, payload) => link.send(channel, payload);
    try {
      options.signal?.throwIfAborted();
      const welcome = new Promise<void>((resolve, reject) => {
        client.#onWelcome = resolve;
        client.on("close", ({ reason, message }) => reject(new JoinError(reason, message)));
        client.#listen();
        client.#sendHello(options, token);
      });
      await unlessAborted(welcome, options.signal);
      if (options.neutralOnBlur !== false) client.#controls.watch(client.#lifetime.signal);
      return client;
    } catch (error) {
      if (token)
        client.#close("lost", "joining was given up"); // which leaves the seat for another try
      else client.leave();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  get transport(): Transport {
    return this.#link.transport;
  }

  get resumeToken(): string | null {
    return this.#seat.token || null;
  }

  get grace(): number {
    return this.#seat.grace;
  }

  get input(): Readonly<Input> {
    return this.#controls.input;
  }

  setInput(change: Partial<Input>): void {
    this.#controls.set(change);
  }

  frame(): Frame | null {
    this.#drawnAt = clock();
    this.#step(true);
    return this.#frame;
  }

  preview(): Preview | null {
    const { yaw, pitch, look } = this.input;
    return this.#frame && new Reader(this.#core.call("preview", yaw + look.yaw, pitch + look.pitch)).preview();
  }

  newest(id: number): Body | null {
    const numbers = this.#core.call("newest", id);
    return numbers.length > 0 ? new Reader(numbers).body() : null;
  }

  hitboxes({ kind, position: p, facing: q, aim, crouch }: Pose & { kind: number }): Hitbox[] {
    const ends = new Reader(this.#core.call("hitboxes", kind, p.x, p.y, p.z, q.x, q.y, q.z, q.w, aim.yaw, aim.pitch, crouch));
    return (this.game.kinds[kind]?.hitboxes ?? []).map((hitbox) => ({ ...hitbox, a: ends.vec(), b: ends.vec() }));
  }

  triangles(): Float32Array {
    return Float32Array.from(this.#core.call("triangles"));
  }

  state(key: string): string {
    return this.#state.get(key) ?? "";
  }

  send(name: string, data: string | Uint8Array = ""): void {
    const bytes = encoder.encode(name);
    this.#core.input(bytes, typeof data === "string" ? encoder.encode(data) : data).call("custom", bytes.length);
  }

  speak(data: Uint8Array): void {
    this.#core.input(data).call("speak");
  }

  setSmoothing({ speed = 0, snapDistance = 0 }: Smoothing, id = -1): void {
    this.#core.call("setSmoothing", id, speed, snapDistance);
  }

  resetSmoothing(id: number): void {
    this.#core.call("resetSmoothing", id);
  }

  setSendPolicy(change: Partial<SendPolicy>): void {
    const policy = { ...this.game.sendPolicy, ...this.#policy, ...change };
    this.#core.call("setSendPolicy", policy.aimThreshold, policy.minInterval, policy.maxSilence);
    this.#policy = policy;
  }

  stats(): Stats {
    return this.#statsWindow.read(clock(), this.#core.call("stats"));
  }

  leave(): void {
    this.#close("left", "the client left the room");
  }

  #sendHello({ name, game, ticket, spectator, evidence, resume }: Options, token: string): void {
    const texts = [name?.slice(0, 256), game, ticket].map((text) => encoder.encode(text ?? ""));
    const sizes = texts.map((text) => text.length);
    this.#core.input(...texts, encoder.encode(token)).call("join", ...sizes, +!!spectator, +!!evidence, +!!resume);
  }

  #listen(): void {
    this.#link.listen(
      (channel, payload) => {
        this.#core.input(payload).call("receive", channel, clock());
        if (clock() - this.#drawnAt > IDLE_SECONDS) this.#step(false);
      },
      () => {
        this.#step(false); // which may find the server's reason
        this.#close("lost", "the connection was lost");
      },
    );
  }

  #step(drawing: boolean): void {
    if (this.closed) return;
    const now = clock();
    const onScreen = this.#frame;
    const automatic = !!onScreen && this.game.weapons[onScreen.self.weapon]?.mode === "automatic";
    const numbers = this.#core.call("step", now, ...this.#controls.stepArguments(drawing, automatic));
    this.#frame = numbers.length > 0 ? new Reader(numbers).frame() : null;
    this.#statsWindow.sample(now, () => this.#core.call("stats"));

    const hasDrawn = this.#drawnAt > -Infinity;
    let goodbye: Events["close"] | undefined;
    for (const report of this.#core.reports.splice(0)) {
      const event = report as Report & (Event | Welcome);
      if (event.type === "close") goodbye = event;
      else if (event.type === "welcome") this.#receiveWelcome(event);
      else if (!hasDrawn && TRANSIENT_EVENTS.includes(event.type)) continue;
      else if (this.#pendingEvents.push(this.#applyEvent(event, onScreen)) > MAX_PENDING_EVENTS) this.#pendingEvents.shift();
    }
    if (hasDrawn) {
      for (const event of this.#pendingEvents.splice(0)) this.emit(event.type, event);
    }
    if (goodbye) this.#close(goodbye.reason, goodbye.message);
  }

  #receiveWelcome({ id, game, resumed, token, grace }: Welcome): void {
    [this.id, this.game, this.resumed, this.#seat] = [id, game, resumed, { token, grace }];
    if (this.#tabKeepsSeat) forgetSeat(this.room);
    if (this.#tabKeepsSeat && token) watchSeat(this.room, this.#seat, this.#lifetime.signal);
    this.#onWelcome();
  }

  /** Keeps what an event changes, and fills in what only the page knows. */
  #applyEvent(event: Event, onScreen: Frame | null): Event {
    if (event.type === "custom" || event.type === "state") event.text = decoder.decode(event.data);
    if (event.type === "state" && event.text === "") this.#state.delete(event.key);
    else if (event.type === "state") this.#state.set(event.key, event.text);
    else if (event.type === "judge") this.judge = event.judge;
    else if (event.type === "join") this.#names.set(event.id, event.name);
    else if (event.type === "leave") event.name = this.#names.get(event.id) ?? "";
    else if (event.type === "roster") this.players = new Map(event.players.map((player) => [player.id, player]));
    else if (event.type === "shot" && event.predicted)
      this.#bodiesAtShot.set(event.id % MAX_REMEMBERED_SHOTS, onScreen?.others ?? []);
    else if (event.type === "evidence") {
      event.drawn = this.#bodiesAtShot.get(event.id % MAX_REMEMBERED_SHOTS)?.find((body) => body.id === event.body) ?? null;
    }
    return event;
  }

  #close(reason: CloseReason, message: string): void {
    if (this.closed) return;
    this.closed = { reason, message };
    this.#frame = null;
    this.#lifetime.abort();
    // Any other reason is the server's own, or leaves the seat to be held.
    if (reason === "left" || reason === "incompatible") this.#core.call("leave");
    if (this.#tabKeepsSeat && reason === "lost" && this.#seat.token) storeSeat(this.room, this.#seat);
    if (this.#tabKeepsSeat && reason === "bad_ticket") forgetSeat(this.room); // a good token needs no ticket
    this.#link.close();
    this.emit("close", this.closed);
    this.removeListeners();
  }
}
