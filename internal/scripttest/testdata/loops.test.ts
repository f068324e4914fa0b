import { test } from "hindsight/test";

test("HERE endless loop", (s) => {
  const ann = s.join();
  while (ann.state("phase") !== "over");
});
test("loops.test.ts:(8|9|10):.* endless loop", (s) => {
  s.do(() => {
    for (;;);
  });
});
test("endless loop", async (s) => {
  for (;;) {
    try {
      await s.do((room) => room.now());
    } catch {}
  }
});
test("passes", (s) => {
  s.run(1);
});
