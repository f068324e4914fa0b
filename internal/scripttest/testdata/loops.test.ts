import { test } from "hindsight/test";

test("HERE endless loop", (s) => {
  const ann = s.join();
  while (ann.state("phase") !== "over") console.log("spin");
});
test("loops.test.ts:(8|9|10):.* endless loop", (s) => {
  s.do(() => {
    for (;;) console.log("spin");
  });
});
test("endless loop", async (s) => {
  for (;;) {
    try {
      console.log("spin");
      await s.do((room) => room.now());
    } catch {}
  }
});
test("passes", (s) => {
  s.run(1);
});
