import { test } from "hindsight/test";

test("a skirmish", (s) => {
  console.log("the test rolls", Math.random());
  s.link = "mobile";
  const ann = s.join();
  ann.send("roll");
  ann.setInput({ trigger: true, yaw: Math.random() });
  s.addBots(3);
  s.run(3);
  console.log(ann.position, s.stopBots(), s.digest);
});
