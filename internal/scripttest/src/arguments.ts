// Nothing checks a test's types before it runs, so these check its arguments.
import type { Vec3 } from "./client.js";
import { format } from "./values.js";

export function checkNumber(what: string, value: unknown, least: number, most: number): number {
  if (typeof value !== "number" || !(value >= least && value <= most)) {
    throw new TypeError(`${what} must be a number from ${least} to ${most}, and is ${format(value)}`);
  }
  return value;
}

export function checkText(what: string, value: unknown): string {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string, and is ${format(value)}`);
  return value;
}

export function checkFunction<Value>(what: string, value: Value | undefined): Value {
  if (typeof value !== "function") throw new TypeError(`${what} must be a function, and is ${format(value)}`);
  return value;
}

export function checkPlace(what: string, value: unknown): Vec3 {
  const { x, y, z } = (value ?? {}) as Vec3;
  if (![x, y, z].every((metres) => Number.isFinite(metres))) {
    throw new TypeError(`${what} must be like { x: 1, y: 2, z: 0 }, and is ${format(value)}`);
  }
  return { x, y, z };
}

/** Refuses a key that is not one of some, which is likely a typo. */
export function checkKeys<Value>(what: string, value: Value, known: readonly (keyof Value & string)[]): Value {
  if (typeof value !== "object" || value === null) throw new TypeError(`${what} must be an object, and is ${format(value)}`);
  const unknown = Object.keys(value).find((key) => !known.some((name) => name === key));
  if (unknown !== undefined) throw new TypeError(`${what} has no ${format(unknown)}: there are ${known.join(", ")}`);
  return value;
}

/** Is for a callback whose result counts at once. A promise would count as true, and hide a failure. */
export function checkNotPromise<Value>(what: string, result: Value): Value {
  if (result instanceof Promise) throw new TypeError(`${what} must not be async`);
  return result;
}
