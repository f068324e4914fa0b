import { Group, Matrix4, type Object3D, Quaternion, type SkinnedMesh, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { type Axes, threeAxes } from "../axes.js";
import type { Client } from "../client.js";
import type { Character, PosedBody, Quat, Skeleton, Vec3 } from "../types.js";
import { ClipPlayer } from "./clips.js";
import { JointSetter } from "./joints.js";
import { type CharacterFile, NodeFinder } from "./nodes.js";

/** How a `CharacterModel` fits into a scene. */
export interface CharacterModelOptions {
  /** The model to pose: the file's scene, or a `SkeletonUtils.clone` of it that is at rest. By default a new clone. */
  object?: Object3D;
  /** How the scene has the game's points: by default `threeAxes`, and with null as they are, with Z up. */
  axes?: Pick<Axes, "vec"> | null;
  /** The object in whose frame the game is drawn, if that is not the scene's, as for a map on a table. */
  space?: Object3D;
}

const matrix = new Matrix4();
const toFile = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

/** One body's three.js model, whose bones are where the server has its hitboxes. It has no clock: a pose says all. */
export class CharacterModel {
  /** Add it to the scene, under any parent. `pose` sets its position, rotation and scale. */
  readonly object: Object3D;
  /** Each moves with a hand, and measures in metres whatever the file does: add a weapon to it. Null if there is no such hand. */
  readonly hands: { readonly left: Object3D | null; readonly right: Object3D | null };
  /** The node of each of `Character.joints`. */
  readonly joints: readonly Object3D[];
  /** An index into `Game.kinds`. */
  readonly kind: number;

  readonly #client: Pick<Client, "game" | "skeleton">;
  #character: Character;
  readonly #nodes: NodeFinder;
  readonly #clips: ClipPlayer;
  readonly #jointSetter: JointSetter;
  readonly #fileToBody: Matrix4;
  readonly #axes: Matrix4;
  readonly #space: Object3D | undefined;
  readonly #skeleton: Skeleton = { clips: [], joints: [] };

  /** It throws a RangeError if the kind has no character, or the file lacks one of its joints. */
  constructor(client: Pick<Client, "game" | "skeleton">, kind: number, file: CharacterFile, options: CharacterModelOptions = {}) {
    const character = client.game.kinds[kind]?.character;
    if (!character) throw new RangeError(`the kind of body ${client.game.kinds[kind]?.name ?? kind} has no character`);
    if (!file?.scene) throw new TypeError("the file must be all that GLTFLoader gave, with its scene and animations");
    this.kind = kind;
    this.object = options.object ?? clone(file.scene);
    this.#client = client;
    this.#character = character;
    this.#nodes = new NodeFinder(file, this.object);
    const joints = character.joints.map((joint) => this.#nodes.joint(joint));
    this.joints = joints;
    this.#clips = new ClipPlayer(this.object, file.animations);
    this.#jointSetter = new JointSetter(this.object, joints);
    this.#fileToBody = transform(new Matrix4(), character.model.offset, character.model.rotation, character.model.scale);
    this.#axes = matrixOfAxes(options.axes === undefined ? threeAxes : options.axes);
    this.#space = options.space;
    this.hands = { left: this.#holder(joints[character.leftHand ?? -1]), right: this.#holder(joints[character.rightHand ?? -1]) };

    // A skinned mesh keeps the bounds of its first pose, which a prone body leaves.
    this.object.traverse((node) => {
      if ((node as SkinnedMesh).isSkinnedMesh) node.frustumCulled = false;
    });
    // Under a parent that is stretched, only a matrix can say where the model goes.
    this.object.matrixAutoUpdate = false;
  }

  /** Whether its kind still has its character. After a `game` event that may be false: then make another model. */
  get current(): boolean {
    const character = this.#client.game.kinds[this.kind]?.character;
    if (character === this.#character) return true;
    if (!character || JSON.stringify(character) !== JSON.stringify(this.#character)) return false;
    this.#character = character;
    return true;
  }

  /** Takes the model out of its scene, and frees its bones on the GPU. The file's meshes and textures are shared, and stay. */
  dispose(): void {
    this.object.removeFromParent().traverse((node) => {
      if ((node as SkinnedMesh).isSkinnedMesh) (node as SkinnedMesh).skeleton.dispose();
    });
  }

  /** Places and poses the model as a body of a frame, or any other pose, has it. Call it after the parents have moved. */
  pose(body: Omit<PosedBody, "kind"> & { kind?: number }): void {
    if (body.kind !== undefined && body.kind !== this.kind) {
      throw new RangeError(`the body is of kind ${body.kind}, and this model of kind ${this.kind}: make another for it`);
    }
    if (!this.current) throw new RangeError("the game has changed, and this model's character with it: make another");
    this.#client.skeleton(body.kind === undefined ? { ...body, kind: this.kind } : (body as PosedBody), this.#skeleton);
    const toWorld = transform(this.object.matrix, body.position, body.facing, 1).multiply(this.#fileToBody);
    toFile.copy(toWorld).invert();
    this.#jointSetter.restore();
    this.#clips.show(this.#skeleton.clips);
    this.#jointSetter.set(this.#skeleton.joints, toFile);
    this.#moveIntoParent();
  }

  /** Finds any node of the model by its name in the file, which `GLTFLoader` may have changed. */
  node(name: string): Object3D | null {
    return this.#nodes.named(name);
  }

  /** Takes the object's matrix from the game's world to its parent's frame. */
  #moveIntoParent(): void {
    const { object } = this;
    object.matrix.premultiply(this.#axes);
    if (this.#space) {
      this.#space.updateWorldMatrix(true, false);
      object.matrix.premultiply(this.#space.matrixWorld);
    }
    if (object.parent) {
      object.parent.updateWorldMatrix(true, false);
      object.matrix.premultiply(matrix.copy(object.parent.matrixWorld).invert());
    }
    object.matrix.decompose(object.position, object.quaternion, object.scale);
    object.updateMatrixWorld(true);
  }

  #holder(hand: Object3D | undefined): Object3D | null {
    if (!hand) return null;
    const holder = new Group();
    matrix.identity();
    for (let node: Object3D | null = hand; node && node !== this.object; node = node.parent) {
      node.updateMatrix();
      matrix.premultiply(node.matrix);
    }
    matrix.decompose(position, rotation, scale);
    holder.scale.setScalar(1 / this.#character.model.scale).divide(scale);
    hand.add(holder);
    return holder;
  }
}

function transform(target: Matrix4, offset: Vec3, { x, y, z, w }: Quat, size: number): Matrix4 {
  return target.compose(position.copy(offset), rotation.set(x, y, z, w), scale.setScalar(size));
}

function matrixOfAxes(axes: Pick<Axes, "vec"> | null): Matrix4 {
  if (!axes) return new Matrix4();
  const image = (x: number, y: number, z: number): Vector3 => new Vector3().copy(axes.vec({ x, y, z }));
  return new Matrix4().makeBasis(image(1, 0, 0), image(0, 1, 0), image(0, 0, 1));
}
