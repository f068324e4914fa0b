// What one client has received, in the forms that the SDK gives a page.
import "./textdecoder.js";
import { readStep, readTotals } from "../../../client/web/src/generated/readers.js";
import { Reader } from "../../../client/web/src/reader.js";
import type * as api from "./api.js";
import type { Events, Game, InternalEvents, Player, Step, Totals, Welcome } from "./client.js";
import type { HostEvent, HostPlayer } from "./host.js";

type AllEvents = Events & InternalEvents;
type Frame = api.Player["frame"];

const decoder = new TextDecoder();

/** One frame. Its entities and fields take long to read, so they are read only when they are asked for. */
interface Drawn {
  count: number;
  frame: Frame;
  whole: () => Step;
}

export class Received {
  readonly #host: HostPlayer;
  readonly #events = new Map<string, unknown[]>();
  readonly #names = new Map<number, string>();
  #drawn: Drawn | null = null;

  constructor(host: HostPlayer) {
    this.#host = host;
  }

  events<Type extends keyof AllEvents>(type: Type): readonly AllEvents[Type][] {
    for (const event of this.#host.takeEvents()) this.#add(event);
    return (this.#events.get(type) ?? []) as AllEvents[Type][];
  }

  welcome(): Welcome {
    const welcome = this.events("welcome").at(-1);
    if (!welcome) throw new Error(`the player never joined: ${this.#host.lost()}`);
    return welcome;
  }

  frame(): Frame {
    return this.#latest().frame;
  }

  players(): Player[] {
    const rows = this.events("roster").at(-1)?.players ?? [];
    const { playerFields } = this.#latest().whole();
    return rows.map((row) => ({ ...row, fields: playerFields.find(({ id }) => id === row.id)?.fields ?? {} }));
  }

  totals(): Totals {
    return readTotals(new Reader(new Float64Array(this.#host.totals())));
  }

  /** Between two levels a client has no frame, and then the last one stands. */
  #latest(): Drawn {
    const count = this.#host.frames();
    if (this.#drawn?.count !== count) this.#drawn = this.#read(count) ?? this.#drawn;
    if (!this.#drawn) throw new Error(`the player has no frame: ${this.#host.lost() || "it is waiting for a level"}`);
    return this.#drawn;
  }

  #read(count: number): Drawn | null {
    const bare = this.#host.step(false);
    if (bare.byteLength === 0) return null;
    const { game } = this.welcome();
    const withEntities = this.#host.step(true);
    let step: Step | undefined;
    const whole = (): Step => {
      step ??= stepOf(withEntities, game);
      return step;
    };
    const entities = { enumerable: true, get: () => whole().changedEntities };
    return { count, whole, frame: Object.defineProperty(stepOf(bare, game).frame, "entities", entities) as Frame };
  }

  /** Keeps an event, with the fields that the SDK adds. */
  #add({ json, data }: HostEvent): void {
    const { type, ...event } = JSON.parse(json);
    if ("data" in event) event.data = new Uint8Array(data);
    if (type === "custom" || type === "state") event.text = decoder.decode(event.data);
    if (type === "join") this.#names.set(event.id, event.name);
    if (type === "join") event.fields = {};
    if (type === "leave") event.name = this.#names.get(event.id) ?? "";

    const earlier = this.#events.get(type);
    if (earlier) earlier.push(event);
    else this.#events.set(type, [event]);
  }
}

function stepOf(numbers: ArrayBuffer, game: Game): Step {
  return readStep(new Reader(new Float64Array(numbers), game));
}
