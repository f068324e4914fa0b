import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { JointPose } from "../types.js";

/** A joint's node, or a node above one. */
interface Link {
  node: Object3D;
  parent: Link | null;
  /** An index into the joints, or -1. */
  joint: number;
  /** From the node's frame to the file's. */
  inFile: Matrix4;
  /** As the clips left the node. */
  played: { position: Vector3; quaternion: Quaternion };
}

const IDENTITY = new Matrix4();
const ONE = new Vector3(1, 1, 1);

const matrix = new Matrix4();
const mirror = new Matrix4();
const wanted = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();

/**
 * Puts a model's nodes where the server has its joints. It works in the file's frame, so it does not matter how the model
 * is placed. Scales stay as they are.
 */
export class JointSetter {
  /** Each after its parent. */
  readonly #links: Link[] = [];
  /** From a child of the model down to the first joint. */
  readonly #trunk: Link[] = [];

  constructor(model: Object3D, joints: Object3D[]) {
    const linkOf = (node: Object3D | null): Link | null => {
      if (!node || node === model) return null;
      const known = this.#links.find((link) => link.node === node);
      if (known) return known;
      const played = { position: node.position.clone(), quaternion: node.quaternion.clone() };
      const link = { node, parent: linkOf(node.parent), joint: joints.indexOf(node), inFile: new Matrix4(), played };
      this.#links.push(link);
      return link;
    };
    for (const joint of joints) linkOf(joint);
    for (let link = linkOf(joints[0] ?? null); link; link = link.parent) this.#trunk.unshift(link);
  }

  /** Undoes `set`. A mixer writes only what has changed since it last wrote, so it must find the nodes as it left them. */
  restore(): void {
    for (const { node, played } of this.#links) {
      node.position.copy(played.position);
      node.quaternion.copy(played.quaternion);
    }
  }

  /** `toFile` takes the world to the file's frame. */
  set(joints: JointPose[], toFile: Matrix4): void {
    for (const { node, played } of this.#links) {
      played.position.copy(node.position);
      played.quaternion.copy(node.quaternion);
    }
    if (joints[0]) this.#moveTrunk(joints[0], toFile);
    for (const link of this.#links) {
      const joint = joints[link.joint];
      if (joint) place(link, matrixOf(joint, toFile));
      follow(link);
    }
  }

  /** Moves the whole rig until its first joint is right. That takes root motion out of the bones beside the joints too. */
  #moveTrunk(first: JointPose, toFile: Matrix4): void {
    const top = this.#trunk[0];
    const bottom = this.#trunk.at(-1);
    if (!top || !bottom) return;
    for (const link of this.#trunk) follow(link);
    bottom.inFile.decompose(position, rotation, scale);
    matrix.compose(position, rotation, ONE).invert().multiply(top.inFile);
    matrixOf(first, toFile).decompose(position, rotation, scale);
    place(top, wanted.compose(position, rotation, ONE).multiply(matrix));
  }
}

/** Returns a joint in the file's frame, until the next call. */
function matrixOf(joint: JointPose, toFile: Matrix4): Matrix4 {
  const { x, y, z, w } = joint.rotation;
  return wanted.compose(position.copy(joint.position), rotation.set(x, y, z, w), ONE).premultiply(toFile);
}

/** Gives a node the position and rotation of a matrix in the file's frame. */
function place({ node, parent }: Link, inFile: Matrix4): void {
  const parentInFile = parent?.inFile ?? IDENTITY;
  inFile.decompose(node.position, node.quaternion, scale);
  node.position.applyMatrix4(matrix.copy(parentInFile).invert());
  parentInFile.decompose(position, rotation, scale);
  node.quaternion.premultiply(rotation.invert()).normalize();
  const { x, y, z } = node.scale;
  if (Math.min(scale.x, x, y, z) < 0) allowForMirrors(node, Math.sign(scale.x));
}

/** A frame that mirrors has the rotation that it would have with its X reversed, as in `decompose`. */
function allowForMirrors(node: Object3D, parentSign: number): void {
  const y = Math.sign(node.scale.y);
  const z = Math.sign(node.scale.z);
  matrix.makeRotationFromQuaternion(node.quaternion).scale(scale.set(parentSign * y * z, y, z));
  node.quaternion.setFromRotationMatrix(matrix.premultiply(mirror.makeScale(parentSign, 1, 1)));
}

/** Brings a link up to date with its node and its parent. */
function follow({ node, parent, inFile }: Link): void {
  node.updateMatrix();
  inFile.multiplyMatrices(parent?.inFile ?? IDENTITY, node.matrix);
}
