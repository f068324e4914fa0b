// Runs in Chromium, bundled with three.js: records a character's poses in a real room, and measures its model against them.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { threeAxes as axes, connect, findRoom, modelUrl } from "../dist/index.js";
import { CharacterModel } from "../dist/three/index.js";

const FADE_SECONDS = 0.125;
const MOTIONS = ["idle", "walk", "run", "sprint", "back", "left", "right", "jump", "fall"];
const RELEASED = { forward: 0, right: 0, pitch: 0, jump: false, crouch: false, prone: false, leanLeft: false, leanRight: false };

const doing = (body, ...motions) => motions.includes(MOTIONS[body.animation?.motion ?? 0]);
const fading = ({ animation, crouch, prone }) => (animation?.age ?? 0) < FADE_SECONDS || crouch % 1 > 0 || prone % 1 > 0;

/** What the actor does, and how the watcher can tell. A rig with no strafe runs sideways. */
const ACTS = {
  idle: [{}, (b) => doing(b, "idle") && b.crouch === 0],
  run: [{ forward: 1 }, (b) => doing(b, "run")],
  back: [{ forward: -1 }, (b) => doing(b, "back")],
  left: [{ right: -1 }, (b) => doing(b, "left", "run")],
  right: [{ right: 1 }, (b) => doing(b, "right", "run")],
  jump: [{ jump: true }, (b) => doing(b, "jump", "fall")],
  "aim up": [{ pitch: 1 }, (b) => b.aim.pitch > 0.9 && b.grounded],
  "run, aim down": [{ pitch: -1, forward: 1 }, (b) => b.aim.pitch < -0.9 && doing(b, "run")],
  "lean left": [{ leanLeft: true }, (b) => b.lean === -1],
  "lean right": [{ leanRight: true }, (b) => b.lean === 1],
  crouch: [{ crouch: true }, (b) => b.crouch === 1 && doing(b, "idle")],
  "crouch walk": [{ crouch: true, forward: 1 }, (b) => b.crouch === 1 && !doing(b, "idle")],
  prone: [{ prone: true }, (b) => b.prone === 1 && doing(b, "idle")],
  crawl: [{ prone: true, forward: 1 }, (b) => b.prone === 1 && !doing(b, "idle")],
  "get up": [{}, (b) => b.crouch === 0],
};

const nextFrame = () => new Promise((resolve) => setTimeout(resolve, 1000 / 70)); // out of step with the ticks

/** Has an actor do each act for some steady frames, and returns its body as it and a watcher drew it throughout. */
async function record(room, framesEach) {
  const options = { core: "/dist/core.wasm", neutralOnBlur: false };
  const actor = await connect(room, options);
  const watcher = await connect(room, { ...options, spectator: true });
  const draw = async () => {
    for (;;) {
      await nextFrame();
      const self = actor.frame()?.self;
      const seen = watcher.frame()?.others.find(({ id }) => id === actor.id);
      if (actor.closed || watcher.closed) throw new Error((actor.closed ?? watcher.closed).message);
      if (self?.health > 0 && seen?.health > 0) return { self, seen };
    }
  };

  const poses = [];
  const examples = {};
  for (const [act, [input, shows]] of Object.entries(ACTS)) {
    // It makes for the middle of the yard, and so meets no wall.
    const { x, y } = (await draw()).self.position;
    const yaw = Math.atan2(-y, -x) - Math.atan2(-(input.right ?? 0), input.forward ?? 0);
    const moves = input.forward || input.right;
    actor.setInput({ ...RELEASED, ...input, yaw: moves && !input.prone ? yaw : undefined });
    const giveUpAt = performance.now() + 30_000;
    for (let steady = 0; steady < framesEach; ) {
      const { self, seen } = await draw();
      if (performance.now() > giveUpAt) throw new Error(`the watcher never saw "${act}": ${JSON.stringify(seen)}`);
      const shown = shows(seen) && !fading(seen);
      poses.push({ act, body: self }, { act, body: seen, shown });
      if (input.jump) actor.setInput({ jump: self.grounded && !actor.input.jump });
      if (!shown) continue;
      examples[act] = seen;
      steady += 1;
    }
  }
  actor.leave();
  return { client: watcher, poses, examples };
}

/** Makes up the fades between the standing acts at many moments, since a run of them meets only a few. */
function everyFade(examples) {
  const standing = ["idle", "run", "back", "left", "right", "jump"];
  const ahead = untwisted(examples.idle);
  const motionOf = (act) => examples[act].animation?.motion ?? 0;
  const poses = [];
  for (const from of standing) {
    for (const to of standing.filter((act) => act !== from)) {
      for (let moment = 0; moment < 24; moment++) {
        const age = (FADE_SECONDS * (1 + (moment % 3))) / 4;
        const animation = {
          motion: motionOf(to),
          previous: motionOf(from),
          stride: moment / 24,
          age,
          previousAge: age + moment / 10,
        };
        poses.push({ act: `${from} to ${to}`, body: { ...ahead, animation } });
      }
    }
  }
  return poses;
}

const inScene = (point) => new THREE.Vector3().copy(axes.vec(point));
const quaternionOf = ({ x, y, z, w }) => new THREE.Quaternion(x, y, z, w);
const placeOf = (bone) => bone.getWorldPosition(new THREE.Vector3());

/** Returns a pose with its legs under its aim, since no clip shows a twist. */
const untwisted = (body) => ({ ...body, facing: { x: 0, y: 0, z: Math.sin(body.aim.yaw / 2), w: Math.cos(body.aim.yaw / 2) } });

/** A model as an engine would play it that knew only the clips' names, times and weights. It shares no code with the helper. */
class PlainModel {
  constructor(gltf, character) {
    const { scale, rotation, offset } = character.model;
    this.gltf = gltf;
    this.model = clone(gltf.scene);
    this.model.scale.setScalar(scale);
    this.model.quaternion.copy(quaternionOf(rotation));
    this.model.position.copy(offset);
    this.body = new THREE.Group().add(this.model);
    this.world = new THREE.Group().add(this.body);
    this.world.setRotationFromMatrix(new THREE.Matrix4().set(0, -1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0, 0, 0, 1));
    this.joints = character.joints.map(({ name }) => this.model.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(name)));
    this.mixer = new THREE.AnimationMixer(this.model);
  }

  play(body, clips) {
    this.mixer.stopAllAction();
    for (const { name, time, weight } of clips) {
      const { duration, tracks } = THREE.AnimationClip.findByName(this.gltf.animations, name);
      Object.assign(this.mixer.clipAction(new THREE.AnimationClip(name, duration, tracks)).play(), { time, weight });
    }
    this.mixer.update(0);
    this.body.position.copy(body.position);
    this.body.rotation.z = body.aim.yaw;
    this.world.updateMatrixWorld(true);
  }
}

/** Returns for each hitbox how far its ends are from where the bones would carry them. */
function errorsOf(bones, kind, hitboxes, { joints }) {
  return hitboxes.map(({ a, b }, i) => {
    const index = kind.hitboxes[i].joint;
    const toJoint = quaternionOf(joints[index].rotation).invert();
    const boneTurn = bones[index].getWorldQuaternion(new THREE.Quaternion());
    const errorAt = (end) => {
      const inJoint = new THREE.Vector3().subVectors(end, joints[index].position).applyQuaternion(toJoint);
      return inJoint.applyQuaternion(boneTurn).add(placeOf(bones[index])).distanceTo(inScene(end));
    };
    return Math.max(errorAt(a), errorAt(b));
  });
}

/** The worst errors of one way to pose the bones, in metres, and where each was. */
class Worst {
  head = { metres: 0, poses: 0 };
  limbs = { metres: 0, poses: 0 };
  fade = { metres: 0, poses: 0 };
  acts = new Set();

  add({ act, body }, clips, hitboxes, errors) {
    this.acts.add(act);
    const playing = clips
      .map(({ name, time, weight }) => `${weight.toFixed(2)} of ${name} at ${time.toFixed(3)} s`)
      .join(" and ");
    for (const group of fading(body) ? [this.fade] : [this.head, this.limbs]) group.poses += 1;
    errors.forEach((metres, i) => {
      const steady = hitboxes[i].part === "head" ? this.head : this.limbs;
      const group = fading(body) ? this.fade : steady;
      if (!(metres <= group.metres)) Object.assign(group, { metres, at: `${act}, ${hitboxes[i].part}, ${playing}` });
    });
  }

  summary() {
    return { head: this.head, limbs: this.limbs, fade: this.fade, acts: [...this.acts] };
  }
}

/** Returns, in rising order, how far outside every capsule each vertex of the skin is. */
function skinOutside(model, hitboxes) {
  const lines = hitboxes.map(({ a, b }) => new THREE.Line3(inScene(a), inScene(b).addScalar(1e-9)));
  const vertex = new THREE.Vector3();
  const nearest = new THREE.Vector3();
  const distances = [];
  model.traverse((mesh) => {
    if (!mesh.isSkinnedMesh) return;
    for (let i = 0; i < mesh.geometry.attributes.position.count; i++) {
      mesh.getVertexPosition(i, vertex).applyMatrix4(mesh.matrixWorld);
      const gaps = lines.map(
        (line, j) => line.closestPointToPoint(vertex, true, nearest).distanceTo(vertex) - hitboxes[j].radius,
      );
      distances.push(Math.max(0, Math.min(...gaps)));
    }
  });
  return distances.sort((a, b) => a - b);
}

/** Returns the figures of the act in which the skin fits worst, for each figure. */
function measureSkin(client, model, examples) {
  const worst = { median: { metres: 0 }, p95: { metres: 0 }, max: { metres: 0 } };
  for (const [act, body] of Object.entries(examples)) {
    model.pose(body);
    const distances = skinOutside(model.object, client.hitboxes(body));
    for (const [figure, share] of Object.entries({ median: 0.5, p95: 0.95, max: 1 })) {
      const metres = distances[Math.floor(share * (distances.length - 1))];
      if (!(metres <= worst[figure].metres)) worst[figure] = { metres, at: act };
    }
  }
  return worst;
}

/** Draws each act from ahead and to the right, with its hitboxes, and returns a PNG as a data URL. */
function picture(client, model, examples) {
  const columns = 5;
  const side = 320;
  const bodies = Object.entries(examples);
  const sheet = Object.assign(document.createElement("canvas"), {
    width: columns * side,
    height: Math.ceil(bodies.length / columns) * side,
  });
  const pen = sheet.getContext("2d");
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(side, side);
  renderer.setClearColor(0x30343c);
  const capsules = new THREE.Group();
  const floor = new THREE.GridHelper(2, 4);
  const scene = new THREE.Scene().add(model.object, capsules, floor, new THREE.HemisphereLight(0xffffff, 0x555555, 3));
  const camera = new THREE.PerspectiveCamera(30);
  bodies.forEach(([act, body], i) => {
    model.pose(body);
    capsules.clear().add(...client.hitboxes(body).map(capsuleMesh));
    const feet = inScene(body.position);
    const from = body.aim.yaw - 0.8;
    const middle = inScene({
      x: -0.5 * body.prone * Math.cos(body.aim.yaw),
      y: -0.5 * body.prone * Math.sin(body.aim.yaw),
      z: 0.9,
    });
    floor.position.copy(feet);
    camera.position.copy(inScene({ x: 4.5 * Math.cos(from), y: 4.5 * Math.sin(from), z: 1.5 }).add(feet));
    camera.lookAt(middle.add(feet));
    renderer.render(scene, camera);
    const left = (i % columns) * side;
    const top = Math.floor(i / columns) * side;
    pen.drawImage(renderer.domElement, left, top);
    pen.fillStyle = "white";
    pen.fillText(act, left + 8, top + 16);
  });
  return sheet.toDataURL();
}

function capsuleMesh({ part, a, b, radius }) {
  const along = inScene(b).sub(inScene(a));
  const color = part === "head" ? "red" : "lime";
  const material = new THREE.MeshBasicMaterial({ color, wireframe: true, transparent: true, opacity: 0.3, depthTest: false });
  const mesh = new THREE.Mesh(new THREE.CapsuleGeometry(radius, along.length(), 3, 8), material);
  mesh.position.copy(inScene(a).addScaledVector(along, 0.5));
  if (along.length() > 0) mesh.quaternion.setFromUnitVectors(new THREE.Vector3(0, 1, 0), along.normalize());
  return mesh;
}

function measureHelper(client, model, poses) {
  const worst = new Worst();
  for (const { act, body } of poses) {
    const hitboxes = client.hitboxes(body);
    const skeleton = client.skeleton(body);
    model.pose(body);
    worst.add({ act, body }, skeleton.clips, hitboxes, errorsOf(model.joints, client.game.kinds[0], hitboxes, skeleton));
  }
  return worst.summary();
}

/** Measures the poses that the file's clips say all of: level, upright, and made of the clips of `plainActs`. */
function measurePlain(client, gltf, poses, { plainActs, rebaked }) {
  const kind = client.game.kinds[0];
  const model = new PlainModel(gltf, kind.character);
  const ofPlainActs = poses.filter(({ act, shown }) => shown && plainActs.includes(act));
  const unaltered = new Set(ofPlainActs.map(({ body }) => client.skeleton(body).clips[0].clip));
  const isRebaked = (clips) => rebaked?.clips.every((name) => clips.some((c) => c.name === name && c.time >= rebaked.from));
  const usual = new Worst();
  const apart = new Worst();
  for (const pose of poses) {
    const body = untwisted(pose.body);
    const skeleton = client.skeleton(body);
    if (body.aim.pitch !== 0 || body.lean !== 0 || !skeleton.clips.every(({ clip }) => unaltered.has(clip))) continue;
    const hitboxes = client.hitboxes(body);
    model.play(body, skeleton.clips);
    const worst = isRebaked(skeleton.clips) ? apart : usual;
    worst.add(pose, skeleton.clips, hitboxes, errorsOf(model.joints, kind, hitboxes, skeleton));
  }
  return { plain: usual.summary(), plainRebaked: apart.summary() };
}

/** Runs the samples of the guide, and returns how far each puts a bone from where a model that is posed here has it. */
async function measureSamples({ characterDrawer, jointMatrices }, { client, room, model, body }) {
  const scene = new THREE.Scene();
  const draw = await characterDrawer(client, room, scene);
  draw([body]);
  model.pose(body);
  const head = model.joints[client.game.kinds[0].character.head];
  const three = placeOf(scene.getObjectByName(head.name)).distanceTo(placeOf(head));
  draw([]);

  const offJoint = new THREE.Vector3(0.1, 0.2, 0.3);
  const errors = jointMatrices(client, body, axes).map((numbers, i) => {
    const bone = model.joints[i];
    const wanted = offJoint.clone().applyQuaternion(bone.getWorldQuaternion(new THREE.Quaternion())).add(placeOf(bone));
    return offJoint.clone().applyMatrix4(new THREE.Matrix4().fromArray(numbers)).distanceTo(wanted);
  });
  return { three, leftInScene: scene.children.length, joints: errors.length, other: Math.max(...errors) };
}

export async function measureCharacter(samples, { room, framesEach, drawn, ...plainOptions }) {
  const { models } = await findRoom(room);
  const gltf = await new GLTFLoader().loadAsync(modelUrl(room, models.kinds.actor));
  const { client, poses: recorded, examples } = await record(room, framesEach);
  const poses = [...recorded, ...everyFade(examples)];
  const model = new CharacterModel(client, 0, gltf);
  return {
    helper: measureHelper(client, model, poses),
    ...measurePlain(client, gltf, poses, plainOptions),
    skin: measureSkin(client, model, examples),
    hands: { left: model.hands.left?.parent.name, right: model.hands.right?.parent.name },
    samples: await measureSamples(samples, { client, room, model, body: examples["run, aim down"] }),
    png: drawn ? picture(client, model, examples) : null,
  };
}
