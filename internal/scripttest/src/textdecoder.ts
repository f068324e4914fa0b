// The SDK's readers need a TextDecoder, which the runtime lacks.
import type { Host } from "./host.js";

declare const host: Host;

class UTF8Decoder {
  decode(bytes: Uint8Array): string {
    return host.decodeUTF8(bytes);
  }
}

declare global {
  var TextDecoder: new () => UTF8Decoder;
}

Object.assign(globalThis, { TextDecoder: UTF8Decoder });
