import type { Options } from "./client.js";
import { JoinError, messageOf } from "./errors.js";
import { REVISION } from "./generated/readers.js";
import type { Channel } from "./link/link.js";
import { download, isAddress } from "./room.js";
import { wasi } from "./wasi.js";

type CoreSource = NonNullable<Options["core"]>;

/** docs/webassembly.md has the arguments and answers of these. */
type Export =
  | "level"
  | "triangles"
  | "markup"
  | "shape"
  | "join"
  | "leave"
  | "receive"
  | "step"
  | "preview"
  | "newest"
  | "withheld"
  | "hitboxes"
  | "skeleton"
  | "custom"
  | "speak"
  | "follow"
  | "followNext"
  | "stopKillcam"
  | "setSmoothing"
  | "resetSmoothing"
  | "setSendPolicy"
  | "stats";

type Exports = Record<Export | "_initialize" | "revision" | "input", (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
};

export interface Report {
  type: string;
  message?: string;
  data?: Uint8Array;
}

// An answer of up to this many numbers, such as a frame, is copied to where the last one was.
const SMALL_ANSWER = 8192;

const decoder = new TextDecoder();
const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Compiles a core. One at an address is kept, so that a rejoin is quick. */
async function compile(source: CoreSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module && !isAddress(source)) return source;
  if (!isAddress(source)) return WebAssembly.compile(source);
  const address = String(source);
  const module = compiled.get(address) ?? download(address, "the core").then((bytes) => WebAssembly.compile(bytes));
  compiled.set(address, module);
  module.catch(() => compiled.delete(address));
  return module;
}

function revisionMismatch(ofCore: number | undefined): string {
  if (ofCore === undefined) return "the WebAssembly module is not a core: it has no revision";
  const cure = ofCore < REVISION ? "rebuild the core with this SDK's release of Hindsight" : "upgrade @hindsight/client";
  return `the core has revision ${ofCore} of the interface, and this SDK revision ${REVISION}: ${cure}`;
}

/** One instance of the WebAssembly core, which is one client. It is freed with this object. */
export class Core {
  /** What the core has reported, for its owner to take. */
  readonly reports: Report[] = [];
  send: (channel: Channel, payload: Uint8Array) => boolean = () => false;
  #exports!: Exports;
  #answer = new Float64Array();
  readonly #smallAnswers = new Float64Array(SMALL_ANSWER);
  #failure: string | undefined;

  static async start(source: CoreSource = new URL("./core.wasm", import.meta.url)): Promise<Core> {
    const core = new Core();
    try {
      const module = await compile(source);
      const instance = await WebAssembly.instantiate(module, core.#imports(module));
      core.#exports = instance.exports as Exports;
      core.#exports._initialize?.();
    } catch (cause) {
      if (cause instanceof JoinError) throw cause;
      const what = isAddress(source) ? source : "the option core";
      throw new JoinError("incompatible", `${what} is not a core: ${messageOf(cause)}`, { cause });
    }
    const revision = core.#exports.revision?.();
    if (revision !== REVISION) throw new JoinError("incompatible", revisionMismatch(revision));
    return core;
  }

  /** Puts bytes where the next call reads them. */
  input(...parts: Uint8Array[]): this {
    let address = this.#exports.input(parts.reduce((size, part) => size + part.length, 0));
    for (const part of parts) {
      this.#bytes(address, part.length).set(part);
      address += part.length;
    }
    return this;
  }

  /** Returns the call's answer, which lasts until the next call, or throws a RangeError with the reason why it did nothing. */
  call(name: Export, ...args: number[]): Float64Array {
    this.#failure = undefined;
    this.#exports[name](...args);
    if (this.#failure !== undefined) throw new RangeError(this.#failure);
    return this.#answer;
  }

  // Addresses arrive as signed numbers, and a view of memory lasts only until it grows.
  #bytes(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, size);
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    return {
      wasi_snapshot_preview1: wasi(module, () => new DataView(this.#exports.memory.buffer)),
      hindsight: {
        send: (channel: Channel, payload: number, size: number): boolean => this.send(channel, this.#bytes(payload, size)),
        answer: (numbers: number, count: number): void => {
          this.#answer = count > SMALL_ANSWER ? new Float64Array(count) : this.#smallAnswers.subarray(0, count);
          this.#answer.set(new Float64Array(this.#exports.memory.buffer, numbers >>> 0, count));
        },
        report: (text: number, textSize: number, data: number, dataSize: number): void => {
          const report: Report = JSON.parse(decoder.decode(this.#bytes(text, textSize)));
          if (report.type === "failure") this.#failure = report.message;
          else if (report.data === undefined) this.reports.push(report);
          else this.reports.push({ ...report, data: this.#bytes(data, dataSize).slice() });
        },
      },
    };
  }
}
