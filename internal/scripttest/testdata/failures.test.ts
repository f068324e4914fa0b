// @ts-nocheck
// Each name is the pattern of the test's failure. HERE stands for the last line of its body.
import { expect, test } from "hindsight/test";

function check(value) {
  expect(value, "the score").toEqual({ red: 2 });
}

test('HERE expected "playing" to be "over"$', (s) => {
  expect(s.join().state("phase")).toBe("over");
});
test("test.ts:6:.* the score: expected { red: 1 } to equal { red: 2 }.*in check .*test.ts:13:", () => {
  check({ red: 1 });
});
test("HERE expected 1 not to be 1", async (s) => {
  expect((await s.join().id) + 1).not.toBe(1);
});
test("HERE TypeError: Cannot read", (s) => {
  expect(s.join().sees(9).position);
});
test("HERE gave up waiting until s.time < 0", (s) => {
  s.until(() => s.time < 0);
});
test("HERE room.create: ", (s) => {
  s.do((room) => room.create("dragon", { x: 0, y: 0, z: 0 }));
});
test("^the rules failed: testdata/rules.ts:11:.* as asked.*HERE the test stopped here", (s) => {
  s.join().send("throw");
  s.until("never", () => false);
});
test("^the rules failed: testdata/rules.ts:11:", (s) => {
  s.join().send("throw");
  expect(() => s.run(1)).toThrow();
});
test("HERE the function of do must not play", (s) => {
  s.do(() => s.run(1));
});
test("HERE the function of do has the room already", (s) => {
  s.do(() => s.do(() => {}));
});
test("eachFrame must not play", (s) => {
  const ann = s.join();
  ann.eachFrame = () => s.run(1);
  s.run(1);
});
test("HERE TypeError: the condition of until must not be async", (s) => {
  s.until("it", async () => false);
});
test("awaits something that never happens", async () => {
  await new Promise(() => {});
});
test("HERE the test has played for over 5 seconds", { limit: 5 }, (s) => {
  for (;;) s.run(1);
});
test("HERE the link's rtt is 100, and must be from 0 to 2 seconds", (s) => {
  s.link = { rtt: 100 };
});
test('HERE the link: unknown field "ping"', (s) => {
  s.join({ link: { ping: 1 } });
});
test('HERE TypeError: join has no "team"', (s) => {
  s.join({ team: 1 });
});
test("HERE TypeError: the seconds to run must be a number", (s) => {
  s.run("2s");
});
test("HERE TypeError: the place to walk to must be like", (s) => {
  s.join().walkTo([1, 2, 0]);
});
test('HERE there is no button "fly"', (s) => {
  s.join().press("fly");
});
test('HERE there is no type of event "taunt"', (s) => {
  s.join().events("taunt");
});
test('HERE body 1 has no part "tail"', {
  spawns: [
    { x: -25, y: 7, z: 0 },
    { x: -17, y: 7, z: 0 },
  ],
}, (s) => {
  s.join().shoot(s.join(), "tail");
});
test('failures.test.ts:\\d+:\\d+: .*"points"', { params: { points: 3 } }, () => {});
test("missing.toml", { game: "missing.toml" }, () => {});
test("^starting the server: .*Spawns", { spawns: [] }, () => {});
test("endless recursion", (s) => {
  s.do(function again() {
    return again() + 1;
  });
});
test("passes", (s) => {
  s.join();
});
