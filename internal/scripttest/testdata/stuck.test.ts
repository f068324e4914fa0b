import { Fatal } from "hindsight";
import { test } from "hindsight/test";

test("^the rules failed: .*rules.ts:[34]:.* endless loop", (s) => {
  s.join().send("spin");
  s.run(1);
});
test("^the rules failed: .*rules.ts:[34]:.* endless loop", (s) => {
  const ann = s.join();
  s.do((room) => {
    room.setState("onKill", "spin");
    room.damage(null, ann.id, Fatal);
  });
});
test("passes", (s) => {
  s.join();
});
