/** One piece of a message that is too large for a datagram. */
export interface Frag {
  t: "frag";
  id: number;
  i: number;
  n: number;
  d: string;
}

const MAX_DATAGRAM = 1000;
const MAX_MESSAGE = 4096;
const MAX_PIECES = 16;
// Messages whose pieces are remembered. One more pushes out the oldest.
const MAX_PARTIAL = 16;

const encoder = new TextEncoder();

/** It throws a RangeError for a message that the server would drop for its size. */
export function encode<Message extends { t: string }>(message: Message): Uint8Array {
  const bytes = encoder.encode(JSON.stringify(message));
  if (bytes.length > MAX_MESSAGE) throw new RangeError(`a ${message.t} of ${bytes.length} bytes is over ${MAX_MESSAGE}`);
  return bytes;
}

/** Returns the datagrams that carry a message: itself if it fits one, and otherwise its pieces under the id. */
export function split<Message extends { t: string }>(message: Message, id: number): Uint8Array[] {
  const whole = encode(message);
  if (whole.length <= MAX_DATAGRAM) return [whole];
  const piece = (d: string, i: number, n: number): Uint8Array => encode<Frag>({ t: "frag", id, i, n, d });
  const capacity = MAX_DATAGRAM - piece("", MAX_PIECES, MAX_PIECES).length;
  const texts = [""];
  let used = 0;
  for (const character of JSON.stringify(message)) {
    const size = sizeInString(character);
    if (used + size > capacity) {
      texts.push("");
      used = 0;
    }
    texts[texts.length - 1] += character;
    used += size;
  }
  return texts.map((text, i) => piece(text, i, texts.length));
}

/** The bytes that a character of JSON text takes inside a JSON string. Such text has no control characters. */
function sizeInString(character: string): number {
  if (character === '"' || character === "\\") return 2;
  return character < "\x80" ? 1 : encoder.encode(character).length;
}

/** Puts the server's pieces together. */
export class Reassembler {
  readonly #partial = new Map<string, Map<number, string>>();

  /** Takes in a piece, and returns its message's text if that is now whole: once, however often the pieces come. */
  add({ id, i, n, d }: Frag): string | undefined {
    if (!Number.isInteger(i) || i < 0 || i >= n || n > MAX_PIECES) return;
    const key = `${id}/${n}`;
    const texts = this.#partial.get(key) ?? new Map<number, string>();
    if (texts.has(i)) return;
    texts.set(i, d);
    this.#partial.set(key, texts);
    const [oldest = ""] = this.#partial.keys();
    if (this.#partial.size > MAX_PARTIAL) this.#partial.delete(oldest);
    return texts.size === n ? Array.from({ length: n }, (_, index) => texts.get(index)).join("") : undefined;
  }
}
