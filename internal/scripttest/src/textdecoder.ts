// The SDK's readers need a TextDecoder, which the runtime lacks.
declare function decodeUTF8(bytes: Uint8Array): string;

class UTF8Decoder {
  decode(bytes: Uint8Array): string {
    return decodeUTF8(bytes);
  }
}

Object.assign(globalThis, { TextDecoder: UTF8Decoder });
