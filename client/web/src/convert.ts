// The handier forms in which the SDK shows some of the core's answers. The tables of client/abi name them.
import type { ActiveStates, FieldSpec, FieldValues, OwnStates, Property, StateTimers } from "./generated/types.js";
import type { Reader } from "./reader.js";

/** The custom properties of an object in the level, by name. Each is text, and a list's items are joined by commas. */
export type Properties = Readonly<Record<string, string>>;

/** A number, a flag, the name of a choice, or the id of a body or an entity, which is null for none. */
export type FieldValue = number | boolean | string | null;

/** The fields of an entity or a player, by name. One that this client may not see is absent. */
export type Fields = Readonly<Record<string, FieldValue>>;

/** The name of one of `Game.entityKinds`. */
export type KindName = string;

/** The names of states, as `Kind.states` has them. */
export type StateNames = string[];

/** The timers of each state that the body's kind has, by name. */
export type States = Readonly<Record<string, StateTimers>>;

/** @internal */
export function toProperties(properties: Property[], _: Reader): Properties {
  return Object.fromEntries(properties.map(({ name, value }) => [name, value]));
}

/** @internal */
export function toKindName(kind: number, { game }: Reader): KindName {
  return game?.entityKinds[kind]?.name ?? "";
}

/** @internal */
export function toFields({ kind, values }: FieldValues, { game }: Reader): Fields {
  const specs = (kind === null ? game?.playerFields : game?.entityKinds[kind]?.fields) ?? [];
  const seen = specs.flatMap((spec, i) => {
    const value = values[i] ?? null;
    return value === null ? [] : [[spec.name, toFieldValue(spec, value)]];
  });
  return Object.fromEntries(seen);
}

function toFieldValue({ type, choices }: FieldSpec, value: number): FieldValue {
  switch (type) {
    case "flag":
      return value !== 0;
    case "choice":
      return choices[value] ?? "";
    case "body":
    case "entity":
      return value < 0 ? null : value;
    default:
      return value;
  }
}

/** @internal */
export function toStateNames({ kind, bits }: ActiveStates, { game }: Reader): StateNames {
  if (bits === 0) return [];
  const states = game?.kinds[kind]?.states ?? [];
  return states.filter((_, i) => bits & (1 << i)).map(({ name }) => name);
}

/** @internal */
export function toStates({ kind, timers }: OwnStates, { game }: Reader): States {
  const states = game?.kinds[kind]?.states ?? [];
  return Object.fromEntries(timers.map((timer, i) => [states[i]?.name, timer]));
}
