// What the SDK makes of the core's entities, fields and states, and of a game's buttons.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Controls } from "../dist/controls.js";
import { toFields, toStateNames } from "../dist/convert.js";
import { EntityTable } from "../dist/entities.js";

const ids = (entities) => entities.map(({ id }) => id).sort((a, b) => a - b);

test("a list of entities never changes, and is shared while they do not", () => {
  const table = new EntityTable();
  const [one, two, three] = [1, 2, 3].map((id) => ({ id }));
  table.update([], [one, two, three]);
  const first = table.list();
  table.update([], []);
  assert.equal(table.list(), first);

  const moved = { id: 3, moved: true };
  table.update([1], [moved]);
  assert.deepEqual(first, [one, two, three]);
  assert.deepEqual(ids(table.list()), [2, 3]);
  assert.equal(table.get(1), null);
  assert.equal(table.get(2), two);
  assert.equal(table.get(3), moved);
});

test("the changes between two frames lead from one list to the next, whatever steps lie between", () => {
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const table = new EntityTable();
  const room = new Map();
  const scene = new Map();
  for (let step = 0; step < 3000; step++) {
    const id = random(12);
    if (random(3) === 0) {
      table.update([id], []);
      room.delete(id);
    } else {
      room.set(id, { id, step });
      table.update([], [room.get(id)]);
    }
    if (random(8) > 0) continue;

    const { added, changed, removed } = table.takeChanges();
    for (const entity of removed) assert.equal(scene.get(entity.id), entity);
    for (const entity of changed) assert.ok(scene.has(entity.id));
    for (const entity of added) assert.ok(!scene.has(entity.id));
    for (const { id } of removed) scene.delete(id);
    for (const entity of [...added, ...changed]) scene.set(entity.id, entity);
    assert.deepEqual(scene, room);
    assert.deepEqual(new Set(table.list()), new Set(room.values()));
  }
});

test("fields have names and types, and those that are not seen are absent", () => {
  const types = ["integer", "number", "flag", "choice", "body", "entity"];
  const fields = types.map((type) => ({ name: type, type, choices: ["home", "taken"] }));
  const game = { entityKinds: [{ fields }], playerFields: [{ name: "__proto__", type: "integer" }] };
  const read = (kind, ...values) => toFields({ kind, values }, { game });
  assert.deepEqual(read(0, -1, 0.5, 1, 1, 0, -1), {
    integer: -1,
    number: 0.5,
    flag: true,
    choice: "taken",
    body: 0,
    entity: null,
  });
  assert.deepEqual(read(0, null, null, 0, null, -1, null), { flag: false, body: null });
  assert.deepEqual(Object.entries(read(null, 7)), [["__proto__", 7]]);
});

test("a body's states are named by its own kind", () => {
  const game = { kinds: [{ states: [] }, { states: [{ name: "dash" }, { name: "slide" }, { name: "haste" }] }] };
  assert.deepEqual(toStateNames({ kind: 1, bits: 0b101 }, { game }), ["dash", "haste"]);
});

test("buttons go by the game's names, and each holds until it is set again", () => {
  const controls = new Controls();
  controls.buttonNames = ["dash", "use"];
  controls.set({ buttons: { use: true, jump: true } });
  controls.set({ buttons: { dash: true, use: undefined } });
  assert.deepEqual([controls.input.buttons, controls.input.jump], [0b11, true]);
  controls.set({ buttons: { use: false, dash: false, jump: false } });
  assert.deepEqual([controls.stepArguments(true, false)[5], controls.stepArguments(true, false)[5]], [0x301, 0]);
});

test("stances are stock buttons, and aim is the game's own if it has one", () => {
  const bitsOf = (buttonNames, change) => {
    const controls = new Controls();
    controls.buttonNames = buttonNames;
    controls.set(change);
    return controls.stepArguments(true, false)[5];
  };
  assert.equal(bitsOf([], { prone: true, leanRight: true, aim: true }), 32 | 128);
  assert.equal(bitsOf(["dash", "aim"], { aim: true, buttons: { lean_left: true } }), 0x200 | 64);
  assert.equal(bitsOf(["prone"], { buttons: { prone: true } }), 0x100);
});

test("a wrong button lists the right ones, and changes nothing", () => {
  const controls = new Controls();
  controls.buttonNames = ["dash"];
  assert.throws(() => controls.set({ forward: 1, buttons: { dash: true, Dash: true } }), {
    name: "RangeError",
    message:
      'the game has no button "Dash": its buttons are "dash", "jump", "crouch", "sprint", "reload", "prone", "lean_left", "lean_right"',
  });
  assert.deepEqual([controls.input.forward, controls.input.buttons], [0, 0]);
});
