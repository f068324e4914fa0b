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

test("bots that fill seats, through a change of level", { game: "rotation.toml" }, (s) => {
  const ann = s.join();
  s.run(2);
  s.do((room) => room.changeLevel("floor"));
  s.join();
  s.run(2);
  console.log(ann.players);
});
