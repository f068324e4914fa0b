import { Emitter } from "../emitter.js";
import { DATAGRAM, EVENT, type Link } from "../link/link.js";
import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import type { CloseReason, Connection, Events, Options } from "./connection.js";
import { encode, type Frag, Reassembler, split } from "./fragments.js";
import { FrameTimer } from "./frames.js";
import { Inbox } from "./inbox.js";
import type { ClientEvent, ClientState, ServerEvent, ServerState, Unit } from "./messages.js";

// Events that wait for the first listener. The oldest gives way.
const MAX_WAITING = 4096;

const decoder = new TextDecoder();

/** Speaks the dialect over a link. */
export class Session extends Emitter<Events> implements Connection {
  closed: Events["close"] | null = null;

  #id: string;
  readonly #link: Link;
  readonly #inbox: Inbox;
  readonly #reassembler = new Reassembler();
  readonly #sent = { upd: 0, voice: 0, messages: 0 };
  #waiting: (() => void)[] | null = [];
  readonly #frames = new FrameTimer();
  #view: number | undefined;
  /** The page has named a view itself, so it may not draw what `poses` returns. */
  #ownViews = false;
  /** The `fid` of the last shot. */
  #fired: number | undefined;

  constructor(
    readonly room: Descriptor,
    link: Link,
    { id, name, ticket, seat, gm, tickRate = 60, delayMs = 100 }: Options,
  ) {
    super();
    this.#id = id;
    this.#link = link;
    const state = (message: ServerState): void => this.emit("state", message);
    const event = (message: ServerEvent): void => this.#emitOrQueue(() => this.emit("event", message));
    this.#inbox = new Inbox({ state, event }, tickRate, delayMs);
    link.listen(
      (_, payload) => {
        if (!this.closed) this.#receive(decoder.decode(payload));
        if (this.closed) this.#inbox.clear(); // a listener may have closed it halfway through the message
      },
      () => this.#close("lost", "the connection was lost"),
    );
    link.send(EVENT, encode({ t: "hello", id, gm, name: name?.slice(0, 256), ticket, seat }));
  }

  get id(): string {
    return this.#id;
  }

  get transport(): Transport {
    return this.#link.transport;
  }

  override on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    if (this.#waiting) queueMicrotask(() => this.#stopWaiting()); // by when the page has added its other listeners
    return super.on(type, listener);
  }

  sendState(message: ClientState): boolean {
    if (this.closed) return false;
    const kind = message.t === "voice" ? "voice" : "upd";
    this.#sent[kind] += 1;
    this.#sent.messages += 1;
    const added = kind === "upd" ? { drawn: this.#ownViews ? undefined : this.#view, fired: this.#fired } : {};
    for (const datagram of split({ ...added, ...message, seq: this.#sent[kind] }, this.#sent.messages)) {
      const sent = this.#link.send(DATAGRAM, datagram);
      if (!sent) return false;
    }
    return true;
  }

  sendEvent(message: ClientEvent): boolean {
    if (this.closed) return false;
    if (message.t === "hello" || message.t === "pong") return true;
    if (message.t !== "fire" && message.t !== "fireRocket") return this.#link.send(EVENT, encode(message));
    const ownView = message.view !== undefined && message.view !== null;
    const added = ownView || this.#view === undefined ? {} : { view: this.#view, frameMs: this.#frames.interval() };
    const bytes = encode({ ...message, ...added });
    this.#ownViews ||= ownView;
    this.#fired = message.fid;
    return this.#link.send(EVENT, bytes);
  }

  poses(): Unit[] {
    if (this.closed) return [];
    const { units, tick } = this.#inbox.draw();
    this.#frames.record(performance.now());
    this.#view = tick;
    return units.filter((unit) => unit.id !== this.id);
  }

  leave(): void {
    this.#close("left", "the client left the room");
  }

  #receive(text: string, reassembled = false): void {
    const message = parse(text);
    if (!message) return;
    switch (message.t) {
      case "sync":
        this.#inbox.sync(message);
        break;
      case "voice":
        this.#inbox.voice(message);
        break;
      case "frag": {
        if (reassembled) return; // fragments do not nest
        const whole = this.#reassembler.add(message);
        if (whole) this.#receive(whole, true);
        break;
      }
      default:
        this.#receiveEvent(message);
    }
  }

  #receiveEvent(event: ServerEvent): void {
    // Before the page hears of it, whose time would count against the ping gate.
    if (event.t === "ping") this.#link.send(EVENT, encode({ t: "pong", ts: event.ts }));
    if (event.t === "team") this.#id = event.id ?? this.#id;
    // Before too, so that a page which answers a kick by closing does not replace the reason.
    if (event.t === "kick") this.closed = { reason: event.reason, message: event.msg };
    if (event.t === "modeMismatch") this.closed = { reason: event.t, message: modeMismatchMessage(event.host, event.mine) };
    const goodbye = this.closed;
    this.#inbox.event(event);
    if (goodbye) this.#end(goodbye);
  }

  #emitOrQueue(emit: () => void): void {
    if (!this.#waiting) {
      emit();
      return;
    }
    this.#waiting.push(emit);
    if (this.#waiting.length > MAX_WAITING) this.#waiting.shift();
  }

  #stopWaiting(): void {
    const waiting = this.#waiting ?? [];
    this.#waiting = null;
    for (const emit of waiting) emit();
  }

  #close(reason: CloseReason, message: string): void {
    if (!this.closed) this.#end({ reason, message });
  }

  #end(goodbye: Events["close"]): void {
    this.closed = goodbye;
    this.#inbox.clear();
    this.#link.close();
    this.#emitOrQueue(() => {
      this.emit("close", goodbye);
      this.removeListeners();
    });
  }
}

export function modeMismatchMessage(host: string, mine: string): string {
  return `the room plays ${host}, not ${mine}`;
}

/** Returns nothing for what is not a message. The server is trusted with the fields. */
function parse(text: string): ServerState | ServerEvent | Frag | undefined {
  try {
    const message: ServerState | ServerEvent | Frag | null = JSON.parse(text);
    return typeof message?.t === "string" ? message : undefined;
  } catch {
    return undefined;
  }
}
