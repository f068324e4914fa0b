// These pass against the rules in either language:
//
//   hindsight game test script.toml
//   go run . game test
import { expect, test } from "hindsight/test";

const SUMMIT = { x: 0, y: 0, z: 1.5 };
const AT_THE_FOOT = { spawns: [{ x: 11, y: 0, z: 0 }] };

test("holding the hill alone scores and wins", AT_THE_FOOT, (s) => {
  const ann = s.join("ann");
  const bob = s.join("bob");
  bob.walkTo(SUMMIT);
  s.until("bob is king", () => ann.state("king") === String(bob.id));
  s.run(2.5);
  expect(ann.state("points")).toBe(`${bob.id}:2`);

  const end = s.until("the match is over", () => ann.events("matchEnd")[0]);
  expect(end.player).toBe(bob.id);
});

test("a contested hill scores for nobody", AT_THE_FOOT, (s) => {
  const ann = s.join("ann");
  const bob = s.join("bob");
  ann.walkTo(SUMMIT);
  bob.walkTo(SUMMIT);
  s.run(10);
  expect(ann.state("king")).toBe("contested");
  expect(ann.state("points")).toBe("");
});

test("only the king may taunt", AT_THE_FOOT, (s) => {
  const ann = s.join("ann");
  const bob = s.join("bob");
  s.do((room) => room.teleport(ann.id, SUMMIT));
  s.until("ann is king", () => ann.state("king") === String(ann.id));
  bob.send("taunt", "not for long");
  ann.send("taunt", "mine");
  s.run(1);
  expect(bob.received("taunt")).toEqual(["mine"]);
});
