import { unlessAborted } from "./abort.js";
import type { Client, Options } from "./client.js";
import { Controls } from "./controls.js";
import type { Core, Report } from "./core.js";
import { Emitter } from "./emitter.js";
import { EntityTable } from "./entities.js";
import { JoinError, messageOf } from "./errors.js";
import { describing, type RoomFetcher } from "./fetcher.js";
import { REVISION, readBody, readCapsule, readLevel, readPreview, readStep, readTotals } from "./generated/readers.js";
import type { Link } from "./link/link.js";
import { poseBytes, refillSkeleton } from "./pose.js";
import { Reader } from "./reader.js";
import type { Descriptor } from "./room.js";
import { Roster } from "./roster.js";
import { forgetSeat, type Seat, storedToken, storeSeat, watchSeat } from "./seats.js";
import { type Stats, StatsWindow } from "./stats.js";
import type {
  Body,
  Change,
  CloseReason,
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
  Step,
  Totals,
  Transport,
  Welcome,
} from "./types.js";

type Event = { [Type in keyof Events]: Events[Type] & { type: Type } }[keyof Events];

// After this many seconds without a frame, as in a hidden tab, the client steps itself as messages arrive.
const IDLE_SECONDS = 0.25;
const WELCOME_TIMEOUT_MS = 10_000;
const MAX_PLAYERS = 128;
// Events that wait for the first frame, and own shots whose frames are kept for their evidence. The oldest gives way.
const MAX_PENDING_EVENTS = 4096;
const MAX_REMEMBERED_SHOTS = 256;
// Events that would only be stale by the first frame.
const TRANSIENT_EVENTS = ["shot", "contact", "landing", "sound", "voice"];

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const clock = (): number => performance.now() / 1000;

/** Ties a core to a link and to the page. */
export class Session extends Emitter<Events> implements Client {
  id!: number;
  game!: Game;
  resumed = false;
  judge: Judge;
  closed: Events["close"] | null = null;

  readonly #core: Core;
  readonly #link: Link;
  readonly #fetcher: RoomFetcher;
  readonly #controls = new Controls();
  readonly #entities = new EntityTable();
  readonly #roster = new Roster();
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
  readonly #seat: Seat = { token: "", grace: 0 };
  #tabKeepsSeat = false;
  #welcomeTimer: ReturnType<typeof setTimeout> | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  // Of the latest change: what gives up its fetches, and its descriptor. No step runs while that is on its way.
  #change: AbortController | undefined;
  #nextRoom: Descriptor | "awaited" | undefined;

  private constructor(
    public room: Descriptor,
    core: Core,
    link: Link,
    fetcher: RoomFetcher,
  ) {
    super();
    this.#core = core;
    this.#link = link;
    this.#fetcher = fetcher;
    this.judge = room.judge;
  }

  static async join(room: Descriptor, core: Core, link: Link, options: Options, fetcher: RoomFetcher): Promise<Client> {
    const client = new Session(room, core, link, fetcher);
    const resume = options.resume || {};
    const token = resume === true ? storedToken(room) : (resume.token ?? "");
    client.#tabKeepsSeat = resume === true;
    client.#awaitWelcome();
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
      // A player who was resuming keeps the seat, for another try.
      if (token) client.#close("lost", "joining was given up");
      else client.leave();
      throw error;
    }
  }

  get transport(): Transport {
    return this.#link.transport;
  }

  get players(): ReadonlyMap<number, Player> {
    return this.#roster.players;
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

  setInput(change: InputChange): void {
    this.#controls.set(change);
  }

  frame(): Frame | null {
    this.#drawnAt = clock();
    this.#step(true);
    return this.#frame;
  }

  preview(): Preview | null {
    if (!this.#frame || this.#frame.following !== null) return null;
    const { yaw, pitch, look } = this.input;
    return readPreview(new Reader(this.#core.call("preview", yaw + look.yaw, pitch + look.pitch)));
  }

  newest(id: number): Body | null {
    const numbers = this.#core.call("newest", id);
    return numbers.length > 0 ? readBody(new Reader(numbers, this.game)) : null;
  }

  withheld(): number[] {
    const [, ...ids] = this.#core.call("withheld");
    return ids;
  }

  entity(id: number | null): Entity | null {
    return id === null ? null : this.#entities.get(id);
  }

  shape({ kind, part }: Pick<Entity, "kind" | "part">): Float32Array {
    const index = this.game.entityKinds.findIndex(({ name }) => name === kind);
    return new Reader(this.#core.call("shape", index, part ?? -1)).floats();
  }

  hitboxes(body: PosedBody): Hitbox[] {
    const { kind } = body;
    const reader = new Reader(this.#core.input(poseBytes(body)).call("hitboxes", kind));
    const capsules = reader.list(() => readCapsule(reader));
    return capsules.map((capsule, i) => ({ part: this.game.kinds[kind]?.hitboxes[i]?.part ?? "", ...capsule }));
  }

  skeleton(body: PosedBody, into: Skeleton = { clips: [], joints: [] }): Skeleton | null {
    const character = this.game.kinds[body.kind]?.character;
    if (!character) return null;
    const reader = new Reader(this.#core.input(poseBytes(body)).call("skeleton", body.kind));
    return refillSkeleton(into, reader, character);
  }

  triangles(): Float32Array {
    return Float32Array.from(this.#core.call("triangles"));
  }

  level(): Level {
    return readLevel(new Reader(this.#core.call("markup")));
  }

  state(key: string): string {
    return this.#state.get(key) ?? "";
  }

  send(name: string, data: string | Uint8Array = ""): void {
    const nameBytes = encoder.encode(name);
    const dataBytes = typeof data === "string" ? encoder.encode(data) : data;
    this.#core.input(nameBytes, dataBytes).call("custom", nameBytes.length);
  }

  speak(data: Uint8Array): void {
    this.#core.input(data).call("speak");
  }

  follow(player: number | null): void {
    const valid = player === null || (Number.isInteger(player) && player >= 0 && player < MAX_PLAYERS);
    if (!valid) throw new RangeError(`${player} is not a player's id: follow takes one from 0 to ${MAX_PLAYERS - 1}, or null`);
    this.#core.call("follow", player ?? -1);
  }

  followNext(): void {
    this.#core.call("followNext", 0);
  }

  followPrevious(): void {
    this.#core.call("followNext", 1);
  }

  stopKillcam(): void {
    this.#core.call("stopKillcam");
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
    return this.#statsWindow.read(clock(), this.#totals());
  }

  leave(): void {
    this.#close("left", "the client left the room");
  }

  #totals(): Totals {
    return readTotals(new Reader(this.#core.call("stats")));
  }

  #sendHello({ name, game, ticket, seat, spectator, evidence, resume, killcam }: Options, token: string): void {
    const texts = [name?.slice(0, 256), game, ticket].map((text) => encoder.encode(text ?? ""));
    const sizes = texts.map((text) => text.length);
    const flags = [spectator, evidence, resume, killcam].map((option) => (option ? 1 : 0));
    const key = encoder.encode(seat ?? "");
    this.#core.input(...texts, key, encoder.encode(token)).call("join", ...sizes, ...flags, key.length);
  }

  #listen(): void {
    this.#link.listen(
      (channel, payload) => {
        this.#core.input(payload).call("receive", channel, clock());
        this.#stepUnlessDrawing();
      },
      () => {
        this.#nextRoom = undefined;
        this.#step(false); // which may find the server's reason
        this.#close("lost", "the connection was lost");
      },
    );
  }

  /** A page may draw its last frame just before a message that needs an answer, and then no more may come. */
  #stepUnlessDrawing(): void {
    if (clock() - this.#drawnAt > IDLE_SECONDS) {
      this.#step(false);
      return;
    }
    this.#idleTimer ??= setTimeout(() => {
      this.#idleTimer = undefined;
      if (clock() - this.#drawnAt > IDLE_SECONDS) this.#step(false);
    }, 2000 * IDLE_SECONDS);
  }

  #step(drawing: boolean): void {
    if (this.closed || this.#nextRoom === "awaited") return;
    const now = clock();
    const onScreen = this.#frame;
    const automatic = !!onScreen && this.game.weapons[onScreen.self.weapon]?.mode === "automatic";
    const controls = this.#controls.stepArguments(drawing, automatic);
    const numbers = this.#core.call("step", now, ...controls);
    const reports = this.#core.reports.splice(0);
    const welcome = reports.find(({ type }) => type === "welcome");
    if (welcome) this.#receiveWelcome(welcome as Report & Welcome);
    this.#frame = null;
    if (numbers.length > 0) {
      const step = readStep(new Reader(numbers, this.game));
      this.#takeStep(step, drawing);
      const announced = reports.some(({ type }) => type === "roster");
      if (step.playerFields.length > 0 && !announced) reports.push(this.#rosterEvent());
    }
    this.#statsWindow.sample(now, () => this.#totals());
    this.#takeReports(reports, onScreen);
  }

  /** Changes of entities wait for a frame that the page gets. */
  #takeStep({ frame, removedEntities, changedEntities, playerFields }: Step, drawing: boolean): void {
    this.#roster.setFields(playerFields);
    this.#entities.update(removedEntities, changedEntities);
    const entityChanges = drawing ? this.#entities.takeChanges() : { added: [], changed: [], removed: [] };
    this.#frame = { ...frame, entities: this.#entities.list(), entityChanges };
  }

  #rosterEvent(): Event {
    return { type: "roster", players: [...this.players.values()] };
  }

  /** Emits what the core has reported. Events wait for the first frame, but the close does not, and it comes last. */
  #takeReports(reports: Report[], onScreen: Frame | null): void {
    const hasDrawn = this.#drawnAt > -Infinity;
    let goodbye: Events["close"] | undefined;
    for (const report of reports) {
      const event = report as Report & (Event | (Welcome & { type: "welcome" }) | (Change & { type: "change" }));
      if (event.type === "close") {
        goodbye = event;
      } else if (event.type === "change") {
        void this.#follow(event);
      } else if (event.type !== "welcome" && (hasDrawn || !TRANSIENT_EVENTS.includes(event.type))) {
        this.#applyEvent(event, onScreen);
        this.#pendingEvents.push(event);
        if (this.#pendingEvents.length > MAX_PENDING_EVENTS) this.#pendingEvents.shift();
      }
    }
    if (hasDrawn) {
      for (const event of this.#pendingEvents.splice(0)) this.emit(event.type, event);
    }
    if (goodbye) this.#close(goodbye.reason, goodbye.message);
  }

  #awaitWelcome(): void {
    this.#welcomeTimer = setTimeout(() => this.#close("lost", "the server sent no welcome"), WELCOME_TIMEOUT_MS);
  }

  /** Fetches what a change needs. The core answers the server in a later step, and is then welcomed again. */
  async #follow({ level: hash, needed }: Change): Promise<void> {
    clearTimeout(this.#welcomeTimer);
    this.#change?.abort();
    this.#change = new AbortController();
    const { signal } = this.#change;
    this.#nextRoom = "awaited";
    const described = this.#fetcher.descriptor(this.room, signal).then((room) => {
      if (signal.aborted) return;
      this.#nextRoom = room;
      this.#stepUnlessDrawing();
    });
    try {
      const [level] = await Promise.all([needed && this.#fetcher.nextLevel(hash, signal), described]);
      if (signal.aborted) return;
      if (level) this.#core.input(level).call("level", REVISION);
      if (!this.game) this.#awaitWelcome();
      this.#stepUnlessDrawing();
    } catch (error) {
      if (signal.aborted) return;
      this.#close(error instanceof RangeError ? "incompatible" : "lost", `the room's next level: ${messageOf(error)}`);
    }
  }

  #receiveWelcome({ id, game, level, resumed, token, grace }: Welcome): void {
    const isFirst = !this.game;
    const levelChanged = level !== this.room.level;
    clearTimeout(this.#welcomeTimer);
    this.#change?.abort();
    if (typeof this.#nextRoom === "object") this.room = describing(this.#nextRoom, game.name, level);
    this.#nextRoom = undefined;
    this.id = id;
    this.game = game;
    this.#controls.setButtonNames(game.buttons);
    Object.assign(this.#seat, { token, grace });
    if (!isFirst) {
      this.#forgetMatch();
      this.#pendingEvents.push({ type: "game", game, levelChanged });
      return;
    }
    this.resumed = resumed;
    if (this.#tabKeepsSeat) forgetSeat(this.room);
    if (this.#tabKeepsSeat) watchSeat(this.room, this.#seat, this.#lifetime.signal);
    this.#onWelcome();
  }

  #forgetMatch(): void {
    this.#entities.clear();
    this.#roster.forgetFields();
    this.#state.clear();
    this.#bodiesAtShot.clear();
    this.#pendingEvents.length = 0;
  }

  /** Keeps what an event changes, and fills in what only the page knows. */
  #applyEvent(event: Event, onScreen: Frame | null): void {
    switch (event.type) {
      case "custom":
        event.text = decoder.decode(event.data);
        break;
      case "state":
        event.text = decoder.decode(event.data);
        if (event.text === "") this.#state.delete(event.key);
        else this.#state.set(event.key, event.text);
        break;
      case "judge":
        this.judge = event.judge;
        break;
      case "join":
        this.#names.set(event.id, event.name);
        event.fields = this.#roster.fieldsOf(event.id);
        break;
      case "leave":
        event.name = this.#names.get(event.id) ?? "";
        break;
      case "roster":
        event.players = this.#roster.setPlayers(event.players);
        break;
      case "shot":
        if (event.predicted) this.#bodiesAtShot.set(event.id % MAX_REMEMBERED_SHOTS, onScreen?.others ?? []);
        break;
      case "evidence": {
        const bodies = this.#bodiesAtShot.get(event.id % MAX_REMEMBERED_SHOTS);
        event.drawn = bodies?.find((body) => body.id === event.body) ?? null;
        break;
      }
    }
  }

  #close(reason: CloseReason, message: string): void {
    if (this.closed) return;
    this.closed = { reason, message };
    this.#frame = null;
    this.#lifetime.abort();
    this.#change?.abort();
    clearTimeout(this.#welcomeTimer);
    clearTimeout(this.#idleTimer);
    // Any other reason is the server's own, or leaves the seat to be held.
    if (reason === "left" || reason === "incompatible") this.#core.call("leave");
    if (this.#tabKeepsSeat && reason === "lost" && this.#seat.token) storeSeat(this.room, this.#seat);
    if (this.#tabKeepsSeat && reason === "bad_ticket") forgetSeat(this.room); // a good token needs no ticket
    this.#link.close();
    this.emit("close", this.closed);
    this.removeListeners();
  }
}
