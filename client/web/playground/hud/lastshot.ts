import type { Client, Events, Pose, Verdict } from "@hindsight/client";
import { drawCloseUp } from "../scene/closeup.js";
import type { Exhibit, Ghosts } from "../scene/exhibit.js";
import { toScene } from "../scene/space.js";
import { metres, NEAR, type Story, targetOf, tell } from "../story.js";
import { element, write } from "./dom.js";

const MAX_STORIES = 64;
// A burst tends to end in misses, which may not replace its hit for this many seconds.
const HIT_HOLD = 1.5;

/** Gathers the server's word on the client's shots, and shows the last: in a panel, and as ghosts in the world. */
export class LastShot {
  readonly #stories = new Map<number, Story>();
  readonly #news = new Set<Story>();
  #hits: Events["hit"][] = [];
  #shown: Story | null = null;
  #heldUntil = 0;

  constructor(
    readonly client: Client,
    readonly ghosts: Ghosts,
  ) {
    client.on("verdict", (verdict) => this.#learn(verdict.id, { verdict }));
    client.on("evidence", (evidence) => this.#learn(evidence.id, { evidence }));
    client.on("rejection", (rejection) => this.#learn(rejection.id, { rejection }));
    client.on("landing", (landing) => landing.shooter === client.id && this.#learn(landing.id, { landing }));
    client.on("hit", (hit) => hit.attacker === client.id && hit.victim !== client.id && this.#hits.push(hit));
    write("sentence", "Fire, and see what the server made of it.");
    this.#draw(null, {});
  }

  toggle(): void {
    element("shot").toggleAttribute("hidden");
    this.ghosts.show(null);
    if (this.#shown?.verdict) this.#show(this.#shown.verdict, this.#shown);
  }

  /** Call it after each frame's events. `time` is in seconds. */
  update(time: number): void {
    let latest: Story | undefined;
    for (const story of this.#news) {
      // A hit names no shot, but comes in the same tick as the landing that caused it.
      if (story.landing) story.hit ??= this.#hits.find(({ victim }) => victim === (story.landing?.target ?? victim));
      const landed = targetOf(story) !== null || story.hit !== undefined;
      if (!story.verdict || (!landed && story !== this.#shown && time < this.#heldUntil)) continue;
      if (landed) this.#heldUntil = time + HIT_HOLD;
      latest = this.#shown = story;
    }
    this.#news.clear();
    this.#hits = [];
    if (latest?.verdict) this.#show(latest.verdict, latest);
  }

  #learn(id: number, news: Story): void {
    const story = Object.assign(this.#stories.get(id) ?? {}, news);
    this.#stories.set(id, story);
    this.#news.add(story);
    for (const oldest of this.#stories.keys()) {
      if (this.#stories.size <= MAX_STORIES) break;
      this.#stories.delete(oldest);
    }
  }

  #show(verdict: Verdict, story: Story): void {
    if (element("shot").hidden) return;
    const evidence = story.evidence && story.evidence.gap < NEAR ? story.evidence : undefined;
    const place = (pose?: Pose | null) => (pose && evidence ? this.client.hitboxes({ ...pose, kind: evidence.kind }) : []);
    const exhibit: Exhibit = {
      origin: verdict.origin,
      end: story.landing?.point ?? verdict.end,
      struck: story.hit?.hitbox ?? verdict.hitbox,
      drawn: place(evidence?.drawn),
      rewound: place(evidence?.rewound),
      present: place(evidence?.present),
    };
    write("sentence", tell(this.client, verdict, story));
    this.#draw(verdict.refused ? null : exhibit, { evidence });
  }

  #draw(exhibit: Exhibit | null, { evidence }: Story): void {
    const apart = (pose: Pose | null | undefined, word: string): string =>
      pose && evidence ? `${metres(toScene(pose.position).distanceTo(toScene(evidence.rewound.position)))} ${word}` : "";
    write("drawn-gap", apart(evidence?.drawn, "off"));
    write("present-gap", apart(evidence?.present, "away"));
    write(
      "range",
      exhibit && evidence ? `at ${toScene(exhibit.origin).distanceTo(toScene(evidence.rewound.position)).toFixed(0)} m` : "",
    );
    element("exhibit").hidden = !evidence;
    this.ghosts.show(exhibit);
    drawCloseUp(element("along", HTMLCanvasElement), element("above", HTMLCanvasElement), exhibit);
  }
}
