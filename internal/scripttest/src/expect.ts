import type * as api from "./api.js";
import { checkFunction, checkPlace } from "./arguments.js";
import type { Vec3 } from "./client.js";
import { distance, equal, format, itemsOf } from "./values.js";

export function expect<T>(actual: T, what?: string): api.Matchers<T> & { not: api.Matchers<T> } {
  return Object.assign(new Matchers(actual, true, what), { not: new Matchers(actual, false, what) });
}

class Matchers<T> implements api.Matchers<T> {
  readonly #actual: T;
  readonly #wanted: boolean;
  readonly #prefix: string;

  constructor(actual: T, wanted: boolean, what?: string) {
    this.#actual = actual;
    this.#wanted = wanted;
    this.#prefix = what ? `${what}: ` : "";
  }

  toBe(expected: T): void {
    const same = Object.is(this.#actual, expected);
    const hint = !same && typeof expected === "object" && equal(this.#actual, expected) ? ": toEqual compares contents" : "";
    this.#check(same, () => `be ${format(expected)}${hint}`);
  }

  toEqual(expected: unknown): void {
    this.#check(equal(this.#actual, expected), () => `equal ${format(expected)}`);
  }

  toMatchObject(expected: object): void {
    this.#check(equal(this.#actual, expected, true), () => `match ${format(expected)}`);
  }

  toBeTruthy(): void {
    this.#check(Boolean(this.#actual), () => "be truthy");
  }

  toBeFalsy(): void {
    this.#check(!this.#actual, () => "be falsy");
  }

  toBeNull(): void {
    this.#check(this.#actual === null, () => "be null");
  }

  toBeUndefined(): void {
    this.#check(this.#actual === undefined, () => "be undefined");
  }

  toBeDefined(): void {
    this.#check(this.#actual !== undefined, () => "be defined");
  }

  toBeGreaterThan(limit: number): void {
    this.#check(this.#number() > limit, () => `be greater than ${format(limit)}`);
  }

  toBeGreaterThanOrEqual(limit: number): void {
    this.#check(this.#number() >= limit, () => `be at least ${format(limit)}`);
  }

  toBeLessThan(limit: number): void {
    this.#check(this.#number() < limit, () => `be less than ${format(limit)}`);
  }

  toBeLessThanOrEqual(limit: number): void {
    this.#check(this.#number() <= limit, () => `be at most ${format(limit)}`);
  }

  toBeCloseTo(expected: number, digits = 2): void {
    const tolerance = 10 ** -digits / 2;
    const close = this.#number() === expected || Math.abs(this.#number() - expected) < tolerance;
    this.#check(close, () => `be within ${tolerance} of ${format(expected)}`);
  }

  toBeNear(place: Vec3, metres = 0.5): void {
    const apart = distance(checkPlace("the value of toBeNear", this.#actual), checkPlace("the place", place));
    this.#check(apart <= metres, () => `be within ${metres} m of ${format(place)}, and it is ${apart.toFixed(2)} m away`);
  }

  toContain(item: unknown): void {
    const actual = this.#actual;
    const found = typeof actual === "string" ? actual.includes(String(item)) : this.#items().includes(item);
    this.#check(found, () => `contain ${format(item)}`);
  }

  toContainEqual(item: unknown): void {
    const found = this.#items().some((other) => equal(other, item));
    this.#check(found, () => `contain ${format(item)}`);
  }

  toHaveLength(length: number): void {
    const actual = typeof this.#actual === "string" ? this.#actual.length : this.#items().length;
    this.#check(actual === length, () => `have the length ${format(length)}, and it has ${actual}`);
  }

  toMatch(pattern: string | RegExp): void {
    if (typeof this.#actual !== "string") throw this.#wrongType("a string");
    this.#check(matches(this.#actual, pattern), () => `match ${format(pattern)}`);
  }

  toThrow(pattern: string | RegExp = ""): void {
    const message = thrownBy(checkFunction("the value of toThrow", this.#actual as () => unknown));
    const outcome = message === null ? "it returned" : `it threw ${format(message)}`;
    const asked = pattern === "" ? "throw" : `throw ${format(pattern)}`;
    this.#check(message !== null && matches(message, pattern), () => `${asked}, and ${outcome}`);
  }

  #check(holds: boolean, claim: () => string): void {
    if (holds === this.#wanted) return;
    throw new Error(`${this.#prefix}expected ${format(this.#actual)} ${this.#wanted ? "to" : "not to"} ${claim()}`);
  }

  // A value of the wrong type fails under `not` too.
  #number(): number {
    if (typeof this.#actual !== "number") throw this.#wrongType("a number");
    return this.#actual;
  }

  #items(): unknown[] {
    const items = itemsOf(this.#actual);
    if (!items) throw this.#wrongType("an array");
    return items;
  }

  #wrongType(type: string): Error {
    return new Error(`${this.#prefix}expected ${type}, and got ${format(this.#actual)}`);
  }
}

function matches(text: string, pattern: string | RegExp): boolean {
  return typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0;
}

function thrownBy(call: () => unknown): string | null {
  try {
    call();
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}
