import { Fatal } from "hindsight";
import { describe, expect, test } from "hindsight/test";

const spawns = [
  { x: -25, y: 7, z: 0 },
  { x: -17, y: 7, z: 0 },
];
let testsRun = 0;

describe("players", () => {
  test("shoot", { spawns }, (s) => {
    const ann = s.join("ann");
    const bob = s.join({ name: "böb" });
    expect(ann.shoot(bob)).toMatchObject({ result: "hit", target: bob.id, damage: 22, fatal: false });
    ann.shoot(bob.id, "head");
    expect(ann.shoot(bob, "head").fatal).toBe(true);
    expect(s.until(() => bob.events("kill")[0])).toMatchObject({ killer: ann.id, victim: bob.id });
    s.until(() => !bob.alive);
    expect(ann.players).toMatchObject([
      { name: "ann", kills: 1 },
      { name: "böb", deaths: 1 },
    ]);
    expect(ann.events("shot")).toHaveLength(3);
  });

  test("walk", { spawns }, (s) => {
    const ann = s.join();
    ann.walkTo({ x: -22, y: 9, z: 0 });
    expect(ann.arrived).toBe(false);
    s.until(() => ann.arrived);
    s.run(0.5);
    expect(s.do((room) => room.position(ann.id))).toBeNear({ x: -22, y: 9, z: 0 });
    expect(ann.position).toBeNear({ x: -22, y: 9, z: 0 });
  });

  test("hold controls and press buttons", { spawns }, (s) => {
    const ann = s.join();
    const { x } = ann.position;
    ann.setInput({ forward: 1, yaw: 0, trigger: true });
    ann.press("crouch");
    s.run(0.5);
    expect(ann.position.x).toBeGreaterThan(x + 0.5);
    expect(ann.frame.self.crouch).toBe(1);
    expect(ann.events("verdict").length).toBeGreaterThan(2);
    ann.release("crouch");
    ann.tap("dash");
    expect(ann.frame.self.states).toEqual(["dash"]);
  });

  test("act in each frame", { spawns }, (s) => {
    s.frameRate = 30;
    const ann = s.join();
    const bob = s.join();
    let aimed = 0;
    ann.eachFrame = () => {
      aimed += Number(ann.aimAt(bob, "head"));
    };
    s.until(() => ann.sees(bob));
    aimed = 0;
    s.run(1);
    expect(aimed).toBe(30);
  });

  test("see entities and fields", { spawns: spawns.slice(0, 1) }, (s) => {
    const ann = s.join();
    const crate = s.until(() => ann.nearest("crate"));
    expect(crate).toMatchObject({ kind: "crate", position: { x: -21 }, fields: { label: "plain" } });
    s.do((room) => {
      room.setField(crate.id, "label", "marked");
      room.setPlayerField(ann.id, "coins", 7);
    });
    s.until(() => ann.entity(crate.id)?.fields.label === "marked" && ann.fields.coins === 7);
    expect(ann.shootAt({ ...crate.position, z: 0.5 }).entity).toBe(crate.id);
    s.until(() => ann.entity(crate.id) === null);
  });

  test("send and receive, with parameters", { params: { greeting: "héllo" } }, (s) => {
    const ann = s.join();
    ann.send("greet", "wörld");
    s.until(() => ann.received("greeting").length);
    expect(ann.received("greeting")).toEqual(["héllo wörld"]);
    expect(ann.state("phase")).toBe("playing");
  });

  test("leave, are kicked and resume", (s) => {
    const ann = s.join({ name: "ann", resumable: true });
    const bob = s.join("bob");
    const watcher = s.join({ spectator: true });
    watcher.follow(bob);
    s.until(() => watcher.frame.following === bob.id);
    bob.leave();
    expect(s.until(() => ann.events("leave")[0])).toEqual({ id: bob.id, name: "bob" });
    ann.disconnect();
    s.until(() => s.do((room) => room.away()).length);
    const back = s.join({ resume: ann });
    expect(back.id).toBe(ann.id);
    s.do((room) => room.kick(back.id, "enough"));
    expect(s.until(() => back.lost)).toContain("enough");
    expect(back.events("close")).toMatchObject([{ reason: "kicked" }]);
  });

  test("have links of their own", (s) => {
    const near = s.join({ link: {} });
    s.link = { rtt: 0.2, loss: 0.1 };
    const far = s.join();
    s.run(2);
    expect(near.stats.rtt.max).toBeLessThan(0.1);
    expect(near.stats.lost).toBe(0);
    expect(far.stats.rtt.sum / far.stats.rtt.count).toBeGreaterThan(0.2);
    expect(far.stats.lost).toBeGreaterThan(0);
  });
});

test("may be async, and time is virtual", async (s) => {
  const ann = await s.join();
  const before = s.time;
  await s.do((room) => room.damage(null, ann.id, Fatal));
  await s.run(3);
  expect(s.time - before).toBeCloseTo(3);
  expect(Date.now() / 1000).toBeCloseTo(s.time, 1);
  expect(ann.events("spawn")).toHaveLength(2);
});

test("may expect errors of the rules", { allowErrors: true }, (s) => {
  s.join().send("throw");
  s.run(1);
  expect(s.errors).toHaveLength(1);
  expect(s.errors[0]).toMatch(/rules\.ts:11:\d+: as asked/);
});

test("may play another game", { game: "other.toml" }, (s) => {
  expect(s.join().game.name).toBe("other");
});

test("follows a change of level, among bots that give way", { game: "rotation.toml" }, (s) => {
  const ann = s.join();
  s.until(() => ann.players.filter(({ bot }) => bot).length === 2);
  s.do((room) => room.changeLevel("floor"));
  s.until(() => ann.changes === 1 && ann.alive);
  ann.walkTo({ x: 3, y: 3, z: 0 });
  s.until(() => ann.arrived);
  expect([s.join().lost, s.join().lost]).toEqual([null, null]);
  expect(s.join().events("close")).toMatchObject([{ reason: "room_full" }]);
});

for (const name of ["starts afresh", "and again"]) {
  test(name, (s) => {
    testsRun += 1;
    expect(testsRun).toBe(1);
    expect(s.join().id).toBe(0);
  });
}
