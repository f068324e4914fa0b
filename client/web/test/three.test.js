// CharacterModel on a rig with every awkwardness at once, and a client that says where its joints are.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Euler, Group, Matrix4, Quaternion, Scene, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { babylonAxes, threeAxes } from "../dist/index.js";
import { CharacterModel } from "../dist/three/index.js";
import { WEB } from "./harness.js";

globalThis.ProgressEvent ??= Event; // which three.js's loader makes

const turn = (x, y, z) => new Quaternion().setFromEuler(new Euler(x, y, z));
const plain = ({ x, y, z, w }) => ({ x, y, z, w });

// It is in centimetres, and has names that the loader changes, two hands of one name, and a finger with none.
const NODES = [
  { name: "Armature", scale: [0.01, 0.01, 0.01], rotation: turn(Math.PI / 2, 0, 0).toArray(), children: [1, 7] },
  { name: "mixamorig:Hips", translation: [0, 0, -100], children: [2] },
  { name: "twist.001", translation: [0, 0, -10], rotation: turn(0.3, 0.2, 0).toArray(), children: [3] },
  { name: "Bip01 Spine", translation: [0, 0, -20], children: [4, 5] },
  { name: "hand", translation: [40, 0, 0] },
  { name: "hand", translation: [-40, 0, 0], children: [6] },
  { translation: [0, 5, 0] },
  { name: "cape", translation: [0, 0, -150] },
];
const FINGER = 6;
const JOINT_NODES = [1, 3, 4, 5];

/** In its 2 s, Run carries the hips and the cape 3 m, and stretches the finger from 5 to 25 cm. */
async function loadRig() {
  const lists = [
    [0, 2],
    [0, 0, -100, 0, 300, -100],
    [0, 0, -150, 0, 300, -150],
    [0, 5, 0, 0, 25, 0],
  ];
  const bytes = Buffer.from(new Float32Array(lists.flat()).buffer);
  const accessor = (list, i) => ({
    bufferView: 0,
    byteOffset: 4 * lists.slice(0, i).flat().length,
    componentType: 5126,
    count: 2,
    type: list.length === 2 ? "SCALAR" : "VEC3",
  });
  const moved = [1, 7, FINGER];
  const file = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: NODES,
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: lists.map(accessor),
    animations: [
      {
        name: "Run",
        samplers: moved.map((_, i) => ({ input: 0, output: i + 1 })),
        channels: moved.map((node, sampler) => ({ sampler, target: { node, path: "translation" } })),
      },
    ],
  };
  return new GLTFLoader().parseAsync(JSON.stringify(file), "");
}

const SIZE = 0.9;
const JOINTS = JOINT_NODES.map((_, i) => ({
  position: { x: 10 + i / 5, y: -4 - i / 7, z: 1 + i / 3 },
  rotation: plain(turn(i, 0.5 - i, 2)),
}));
const BODY = { kind: 0, position: { x: 10, y: -4, z: 0 }, facing: plain(turn(0, 0, 1)), aim: { yaw: 0, pitch: 0 }, crouch: 0 };

/** A body says which clips this client gives for it. */
function clientOf(joints = JOINT_NODES.map((node) => ({ name: NODES[node].name, node }))) {
  const model = { scale: SIZE, rotation: { x: 0.5, y: 0.5, z: 0.5, w: 0.5 }, offset: { x: 0.1, y: 0, z: 0.05 } };
  return {
    game: {
      kinds: [
        { name: "hero", character: { joints, leftHand: null, rightHand: 3, model } },
        { name: "tank", character: null },
      ],
    },
    skeleton: ({ clips = [] }, into) => Object.assign(into, { clips, joints: JOINTS }),
  };
}

const running = (...layers) => ({ ...BODY, clips: layers.map(([time, weight]) => ({ name: "Run", time, weight })) });
const placeOf = (node) => new Vector3().setFromMatrixPosition(node.matrixWorld);

function near(got, want, what) {
  assert.ok(got.distanceTo(want) < 1e-5, `${what} is at ${got.toArray()}, and belongs at ${Object.values(want)}`);
}

/** Checks a point of each joint's frame, 10 cm or more along each axis, so that a wrong turn shows too. */
function assertJoints(model, toScene) {
  const inJoint = new Vector3(10, 20, 30);
  JOINTS.forEach(({ position, rotation }, i) => {
    const want = inJoint
      .clone()
      .multiplyScalar(0.01 * SIZE)
      .applyQuaternion(rotation)
      .add(position);
    near(inJoint.clone().applyMatrix4(model.joints[i].matrixWorld), toScene(want), `joint ${i}`);
  });
}

const file = await loadRig();

test("the bones go where the joints are, in each convention of axes", () => {
  for (const axes of [undefined, threeAxes, babylonAxes, null]) {
    const model = new CharacterModel(clientOf(), 0, file, { axes });
    model.pose(running([1, 1]));
    assertJoints(model, (v) => (axes === null ? v : (axes ?? threeAxes).vec(v)));
  }
});

test("a parent that is moved, turned and stretched changes nothing, unless the game is drawn in its frame", () => {
  const parent = new Group();
  const table = new Group().add(parent);
  const scene = new Scene().add(table);
  parent.position.set(1, 2, 3);
  parent.scale.set(2, 0.5, 3);
  table.rotation.set(0.4, 1, 2);
  table.scale.setScalar(0.1);
  for (const space of [undefined, table]) {
    const model = new CharacterModel(clientOf(), 0, file, { space });
    parent.add(model.object);
    model.pose(running([1, 1]));
    scene.updateMatrixWorld(); // as a renderer does
    assertJoints(model, (v) => new Vector3().copy(threeAxes.vec(v)).applyMatrix4(space?.matrixWorld ?? new Matrix4()));
  }
});

test("the file's own scene and a game's clone of it work too", async () => {
  const own = await loadRig();
  for (const object of [clone(own.scene).add(new Group()), own.scene]) {
    const model = new CharacterModel(clientOf(), 0, own, { object });
    model.pose(running([1, 1]));
    assert.equal(model.object, object);
    assertJoints(model, threeAxes.vec);
    assert.equal(model.joints[3].children[0].position.y, 15);
  }
});

test("of two nodes of one name the index decides, and otherwise the name does", () => {
  const { joints } = new CharacterModel(clientOf(), 0, file);
  assert.deepEqual([joints[2].position.x, joints[3].position.x], [40, -40]);
  const renumbered = new CharacterModel(clientOf([{ name: "Bip01 Spine", node: FINGER }]), 0, file);
  assert.equal(renumbered.joints[0], renumbered.node("Bip01 Spine"));
  assert.equal(renumbered.joints[0].name, "Bip01_Spine");
});

test("the clips move the other bones, by their times and weights alone", () => {
  const model = new CharacterModel(clientOf(), 0, file);
  const fingerIn = (body) => {
    model.pose(body);
    return model.joints[3].children[0].position.y;
  };
  assert.equal(fingerIn(running([2, 1])), 25);
  assert.equal(fingerIn(running([0.5, 1])), 10);
  assert.equal(fingerIn(running([2, 0.25], [1, 0.75])), 17.5);
  assert.equal(fingerIn({ ...BODY, clips: [{ name: null, time: 0, weight: 0.5 }, ...running([2, 0.5]).clips] }), 15);
  assert.equal(fingerIn({ ...BODY, clips: [{ name: "Absent", time: 1, weight: 1 }] }), 5);
});

test("root motion carries no bone away, however often a pose is shown", () => {
  const model = new CharacterModel(clientOf(), 0, file);
  model.pose(running([0, 1]));
  const cape = placeOf(model.node("cape"));
  assert.ok(Math.abs(cape.distanceTo(placeOf(model.joints[0])) - 0.5 * SIZE) < 1e-5);
  for (const time of [2, 2, 2, 1]) {
    model.pose(running([time, 1]));
    near(placeOf(model.node("cape")), cape, "the cape");
  }
});

test("a hand holds what is measured in metres", () => {
  const model = new CharacterModel(clientOf(), 0, file);
  const muzzle = new Group().translateX(0.7);
  model.hands.right.add(muzzle);
  model.pose(running([1, 1]));
  const { position, rotation } = JOINTS[3];
  near(placeOf(muzzle), threeAxes.vec(new Vector3(0.7, 0, 0).applyQuaternion(rotation).add(position)), "the muzzle");
  assert.equal(model.hands.left, null);
});

test("a mirrored armature has the joints' rotations, and holds a weapon that is not mirrored", async () => {
  for (const [name, scale] of [
    ["Armature", [-1, 1, 1]],
    ["Armature", [1, 1, -1]],
    ["Bip01_Spine", [1, -1, 1]],
  ]) {
    const mirrored = await loadRig();
    mirrored.scene.getObjectByName(name).scale.multiply(new Vector3(...scale));
    const model = new CharacterModel(clientOf(), 0, mirrored, { axes: null });
    model.pose(running([1, 1]));
    JOINTS.forEach(({ position, rotation }, i) => {
      const got = model.joints[i].getWorldQuaternion(new Quaternion());
      near(placeOf(model.joints[i]), position, `joint ${i}`);
      near(new Vector3(1, 2, 3).applyQuaternion(got), new Vector3(1, 2, 3).applyQuaternion(rotation), `a point of joint ${i}`);
    });
    const { position, rotation } = JOINTS[3];
    const muzzle = new Vector3(1, 2, 3).applyMatrix4(model.hands.right.matrixWorld);
    near(muzzle, new Vector3(1, 2, 3).applyQuaternion(rotation).add(position), "the muzzle");
  }
});

test("a mistake is named", () => {
  assert.throws(() => new CharacterModel(clientOf(), 1, file), /tank has no character/);
  assert.throws(() => new CharacterModel(clientOf(), 0, file.scene), /all that GLTFLoader gave/);
  assert.throws(() => new CharacterModel(clientOf([{ name: "pelvis", node: 1 }]), 0, file), /no node "pelvis"/);
  assert.throws(() => new CharacterModel(clientOf(), 0, file).pose({ ...BODY, kind: 1 }), /of kind 1/);
});

test("nothing else in the package imports three.js", async () => {
  const names = await readdir(join(WEB, "dist"), { recursive: true });
  const others = names.filter((name) => /\.[jt]s$/.test(name) && !name.startsWith("three"));
  assert.ok(others.includes("index.js"));
  for (const name of others) assert.doesNotMatch(await readFile(join(WEB, "dist", name), "utf8"), /from "[./]*three\b/, name);
});

test("a model outlasts a change of game only if its character does", () => {
  const client = clientOf();
  const model = new CharacterModel(client, 0, file);
  const scene = new Scene().add(model.object);
  client.game = clientOf().game;
  model.pose(BODY);
  for (const game of [clientOf([]).game, { kinds: [] }]) {
    client.game = game;
    assert.equal(model.current, false);
    assert.throws(() => model.pose(BODY), /make another/);
  }
  model.dispose();
  assert.deepEqual(scene.children, []);
});
