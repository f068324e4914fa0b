// The handier forms in which the SDK shows some of the core's answers. The tables of client/abi name them.
import type { Property } from "./generated/types.js";
import type { Reader } from "./reader.js";

/** The custom properties of an object in the level, by name. Each is text, and a list's items are joined by commas. */
export type Properties = Readonly<Record<string, string>>;

/** @internal */
export function toProperties(properties: Property[], _: Reader): Properties {
  return Object.fromEntries(properties.map(({ name, value }) => [name, value]));
}
