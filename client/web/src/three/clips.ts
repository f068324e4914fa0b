import { type AnimationAction, AnimationClip, AnimationMixer, type Object3D } from "three";
import type { PlayingClip } from "../types.js";

/** Shows a model's clips at given times and weights. Its mixer's clock never runs. */
export class ClipPlayer {
  readonly #mixer: AnimationMixer;
  readonly #clips: AnimationClip[];
  // An action has one time, so a clip that a pose has twice needs two.
  readonly #actions = new Map<string, AnimationAction[]>();
  readonly #shown: AnimationAction[] = [];

  constructor(model: Object3D, clips: AnimationClip[]) {
    this.#mixer = new AnimationMixer(model);
    this.#clips = clips;
  }

  /** The weight of a clip that the file lacks goes to the rest pose. */
  show(clips: PlayingClip[]): void {
    for (let action = this.#shown.pop(); action; action = this.#shown.pop()) action.enabled = false;
    for (const { name, time, weight } of clips) {
      const action = name === null ? null : this.#unusedAction(name);
      if (!action) continue;
      action.enabled = true;
      action.time = time;
      action.weight = weight;
      this.#shown.push(action);
    }
    this.#mixer.update(0);
  }

  #unusedAction(name: string): AnimationAction | null {
    const actions = this.#actions.get(name) ?? [];
    for (const action of actions) {
      if (!action.enabled) return action;
    }
    const clip = this.#clips.find((clip) => clip.name === name);
    if (!clip) return null;
    const action = this.#mixer.clipAction(new AnimationClip(name, clip.duration, clip.tracks)).play();
    this.#actions.set(name, [...actions, action]);
    return action;
  }
}
