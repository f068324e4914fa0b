// Comparing values, and showing them in messages.
import type { Vec3 } from "./client.js";

const MAX_DEPTH = 5;
const MAX_ITEMS = 30;

type Properties = Record<string, unknown>;

export function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

/** Writes a value as source code would have it. */
export function format(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Object.is(value, -0)) return "-0";
  if (!isObject(value) || value instanceof RegExp || value instanceof Error) return String(value);
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (depth === MAX_DEPTH) return "…";

  const items = itemsOf(value);
  if (items) return `[${listed(items, (item) => format(item, depth + 1))}]`;
  const properties = listed(Object.entries(value), ([key, item]) => `${key}: ${format(item, depth + 1)}`);
  return properties ? `{ ${properties} }` : "{}";
}

function listed<Item>(items: Item[], show: (item: Item) => string): string {
  const shown = items.slice(0, MAX_ITEMS).map(show);
  if (items.length > MAX_ITEMS) shown.push(`and ${items.length - MAX_ITEMS} more`);
  return shown.join(", ");
}

/** Compares contents. A property that is undefined counts as absent. With `partly`, `actual` may have further properties. */
export function equal(actual: unknown, expected: unknown, partly = false): boolean {
  if (actual === expected || Object.is(actual, expected)) return true;
  if (!isObject(actual) || !isObject(expected) || tagOf(actual) !== tagOf(expected)) return false;
  if (actual instanceof Date) return Number(actual) === Number(expected);
  if (actual instanceof RegExp || actual instanceof Error) return String(actual) === String(expected);

  const actualItems = itemsOf(actual);
  const expectedItems = itemsOf(expected);
  if (actualItems && expectedItems) {
    if (actualItems.length !== expectedItems.length) return false;
    if (actual instanceof Set || actual instanceof Map) return equalInAnyOrder(actualItems, expectedItems, partly);
    return expectedItems.every((item, i) => equal(actualItems[i], item, partly));
  }
  const keys = partly ? Object.keys(expected) : [...Object.keys(expected), ...Object.keys(actual)];
  return keys.every((key) => equal(actual[key], expected[key], partly));
}

function equalInAnyOrder(actual: unknown[], expected: unknown[], partly: boolean): boolean {
  const unmatched = [...actual];
  return expected.every((item) => {
    const match = unmatched.findIndex((other) => equal(other, item, partly));
    return match >= 0 && unmatched.splice(match, 1).length === 1;
  });
}

function isObject(value: unknown): value is Properties {
  return typeof value === "object" && value !== null;
}

function tagOf(value: object): string {
  return Object.prototype.toString.call(value);
}

/** Returns the items of an array, a typed array, a set or a map. */
export function itemsOf(value: unknown): unknown[] | null {
  if (value instanceof ArrayBuffer) return [...new Uint8Array(value)];
  return isObject(value) && Symbol.iterator in value ? [...(value as Iterable<unknown>)] : null;
}
