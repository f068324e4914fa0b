import type { Game } from "./types.js";

const decoder = new TextDecoder();

/** Reads the plain values of an answer of the core, front to back. generated/readers.ts reads records with it. */
export class Reader {
  readonly #numbers: Float64Array;
  #at = 0;

  /** The game gives names to the indexes in an answer. */
  constructor(
    numbers: Float64Array,
    readonly game?: Game,
  ) {
    this.#numbers = numbers;
  }

  number(): number {
    const value = this.#numbers[this.#at] ?? 0;
    this.#at += 1;
    return value;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  list<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.number(); left > 0; left--) items.push(item());
    return items;
  }

  floats(): Float32Array {
    const length = this.number();
    this.#at += length;
    return new Float32Array(this.#numbers.subarray(this.#at - length, this.#at));
  }

  bytes(): Uint8Array {
    return Uint8Array.from(this.list(() => this.number()));
  }

  text(): string {
    return decoder.decode(this.bytes());
  }
}
