// "hindsight game test" runs this with real clients in virtual time, so it is quick and repeats exactly.
import { expect, test } from "hindsight/test";

test("players stay connected while bots fight", (s) => {
  const ann = s.join("Ann");
  s.addBots(3);
  s.run(10); // a test also fails if the rules throw
  expect(ann.lost).toBeNull();
});
