import { setText } from "../playground/hud/dom.js";
import { api, type Match, type Place } from "./api.js";
import { coalesced, nextFrame, runJob } from "./jobs.js";
import { showDetails } from "./panels/details.js";
import { ShotList } from "./panels/list.js";
import { Timeline } from "./panels/timeline.js";
import { Viewer } from "./scene/viewer.js";

/** Keeps the timeline, the list, the details, the scene and the address at one place in the recording. */
export class Inspector {
  readonly viewer: Viewer;
  readonly timeline: Timeline;
  readonly #list: ShotList;
  readonly #refresh = coalesced(() => this.#show());
  #place: Place = { at: 0 };
  #steps = Promise.resolve();

  constructor(match: Match, triangles: Float32Array) {
    this.viewer = new Viewer(match, triangles);
    this.timeline = new Timeline(match, (at) => this.#go({ at }));
    this.#list = new ShotList(match.players, (number) => this.open(number));
  }

  open(shot: number): void {
    this.timeline.pause();
    this.#go({ shot });
  }

  /** Opens the shot that the list has before or after this place. Each step starts where the one before it ended. */
  step(direction: "previous" | "next"): void {
    const earlier = this.#steps;
    this.#steps = runJob(async () => {
      await earlier;
      const listing = await this.#list.around(this.#place);
      const number = listing[direction];
      if (number) this.open(number);
    });
  }

  #go(place: Place): void {
    this.#place = place;
    setText("problem", "");
    const hash = "shot" in place ? `#shot=${place.shot}` : "";
    if (location.hash !== hash) history.replaceState(null, "", hash || location.pathname);
    this.#refresh();
  }

  async #show(): Promise<void> {
    const place = this.#place;
    if ("at" in place) {
      const scene = await api.scene(place.at);
      this.viewer.showMatch(scene, this.timeline.playing);
      showDetails(null);
      this.#list.follow(place);
      await nextFrame();
      return;
    }
    try {
      const shot = await api.shot(place.shot);
      if (place !== this.#place) return;
      this.timeline.set(shot.seconds);
      this.viewer.showShot(shot);
      showDetails(shot);
      this.#list.follow(place);
    } catch (error) {
      if (place === this.#place) this.timeline.stepTicks(0);
      throw error;
    }
  }
}
