import { expect, type Matchers, test } from "hindsight/test";

const origin = { x: 0, y: 0, z: 0 };
const fails = () => JSON.parse("{");

// Each has a check, a value that passes it and one that does not.
const cases: [(matchers: Matchers<unknown>) => void, unknown, unknown][] = [
  [(m) => m.toBe(1), 1, "1"],
  [(m) => m.toBe(origin), origin, { ...origin }],
  [(m) => m.toEqual({ a: [1, { b: 2 }] }), { a: [1, { b: 2 }], c: undefined }, { a: [1, { b: 2, c: 3 }] }],
  [(m) => m.toEqual([]), [], {}],
  [(m) => m.toEqual([1, 2]), [1, 2], [1, 2, 3]],
  [(m) => m.toEqual(new Set([1, 2])), new Set([2, 1]), new Set([1, 3])],
  [(m) => m.toEqual(new Map([[1, 2]])), new Map([[1, 2]]), new Map([[1, 3]])],
  [(m) => m.toEqual(new Date(1)), new Date(1), new Date(2)],
  [(m) => m.toMatchObject({ a: { b: 1 } }), { a: { b: 1, c: 2 }, d: 3 }, { a: { c: 2 } }],
  [(m) => m.toBeTruthy(), "0", ""],
  [(m) => m.toBeFalsy(), 0, []],
  [(m) => m.toBeNull(), null, undefined],
  [(m) => m.toBeUndefined(), undefined, null],
  [(m) => m.toBeDefined(), null, undefined],
  [(m) => m.toBeGreaterThan(1), 2, 1],
  [(m) => m.toBeGreaterThanOrEqual(1), 1, Number.NaN],
  [(m) => m.toBeLessThan(1), 0, 1],
  [(m) => m.toBeLessThanOrEqual(1), 1, 2],
  [(m) => m.toBeCloseTo(0.3), 0.1 + 0.2, 0.31],
  [(m) => m.toBeNear(origin, 2), { x: 1, y: 1, z: 1 }, { x: 0, y: 0, z: 2.1 }],
  [(m) => m.toContain("b"), "abc", ["abc"]],
  [(m) => m.toContainEqual(origin), [{ ...origin }], [{ x: 0 }]],
  [(m) => m.toHaveLength(2), [1, 2], "abc"],
  [(m) => m.toMatch(/^a/g), "ab", "ba"],
  [(m) => m.toThrow(), fails, () => {}],
  [(m) => m.toThrow("place"), () => expect(origin).toBeNear(null as never), fails],
];

function throws(call: () => void): boolean {
  try {
    call();
    return false;
  } catch {
    return true;
  }
}

test("each passes and fails, and not turns that round", () => {
  for (const [check, good, bad] of cases) {
    const outcomes = [expect(good), expect(bad), expect(good).not, expect(bad).not].map((m) => throws(() => check(m)));
    if (String(outcomes) !== "false,true,true,false") throw new Error(`${check} threw ${outcomes}`);
  }
});

test("a value of the wrong type fails under not too", () => {
  if (!throws(() => expect("3").not.toBeGreaterThan(5))) throw new Error("a string passed for a number");
  if (!throws(() => expect(undefined).not.toContain(1))) throw new Error("undefined passed for an array");
});
