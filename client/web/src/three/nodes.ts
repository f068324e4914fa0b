import { type AnimationClip, type Object3D, PropertyBinding } from "three";
import type { JointSpec } from "../types.js";

/** What `GLTFLoader` gives. It is only read, so one serves every body. */
export interface CharacterFile {
  scene: Object3D;
  animations: AnimationClip[];
  /** Tells nodes apart that have the same name, or none. */
  parser?: { associations: ReadonlyMap<object, { nodes?: number }> };
}

/** Finds the nodes of a file in its scene, or in a clone of that. */
export class NodeFinder {
  readonly #byIndex = new Map<number, Object3D>();
  readonly #objects: Object3D[] = [];

  constructor(file: CharacterFile, model: Object3D) {
    this.#pair(file, file.scene, model);
    model.traverse((object) => this.#objects.push(object));
  }

  /** Finds a node by its name in the file, or else by the one that `GLTFLoader` made of that. */
  named(name: string): Object3D | null {
    if (name === "") return null;
    const renamed = PropertyBinding.sanitizeNodeName(name);
    return this.#objects.find((o) => o.userData.name === name) ?? this.#objects.find((o) => o.name === renamed) ?? null;
  }

  /** The name outranks the index, since a tool that compresses a file may number its nodes anew. */
  joint({ name, node }: JointSpec): Object3D {
    const indexed = this.#byIndex.get(node);
    if (indexed?.userData.name === name) return indexed;
    const found = this.named(name) ?? (indexed?.userData.name === undefined ? indexed : null);
    if (!found) throw new RangeError(`the model has no node ${JSON.stringify(name)}: load the file that the game names`);
    return found;
  }

  /** Walks a scene and its clone together. What a game has added to the clone comes after the file's own children. */
  #pair(file: CharacterFile, original: Object3D, copy: Object3D): void {
    const index = file.parser?.associations.get(original)?.nodes;
    if (index !== undefined) this.#byIndex.set(index, copy);
    // A track names a nameless node by its uuid, which a clone does not share.
    if (copy !== original) copy.name ||= original.uuid;
    original.children.forEach((child, i) => {
      const childCopy = copy.children[i];
      if (childCopy) this.#pair(file, child, childCopy);
    });
  }
}
