import type { Client, Hitbox, Pose, Vec3 } from "@hindsight/client";
import { Vector3 } from "three";
import { drawCloseUp } from "../scene/closeup.js";
import type { Exhibit, Ghosts } from "../scene/targetposes.js";
import { claimsToShow, hasHit, nearEvidence, type Story } from "../shotreport.js";
import { element, make, write } from "./dom.js";
import { metres } from "./units.js";

const MAX_STORIES = 128;
// A burst tends to end in misses, which may not replace its hit for this many seconds.
const HIT_HOLD = 1.5;
// Metres of a projectile's line that the close-up draws on each side of the step that was tested.
const LINE_DRAWN = 5;

const distance = (a: Vec3, b: Vec3): number => new Vector3().copy(a).distanceTo(b);

/** Returns the exhibit of one step of a projectile, with its line drawn back and, if it missed, on toward its landing. */
function lengthen(step: Exhibit, landing: Vec3, missed: boolean): Exhibit {
  const way = new Vector3().copy(step.end).sub(step.origin);
  if (way.lengthSq() === 0) way.copy(landing).sub(step.end); // its target was gone before it had moved
  const along = (length: number): Vec3 => way.clone().setLength(length).add(step.end);
  return { ...step, origin: along(-LINE_DRAWN), end: along(missed ? Math.min(distance(step.end, landing), LINE_DRAWN) : 0) };
}

/** Gathers the server's word on the client's shots, and shows the last: in a panel, and as ghosts in the world. */
export class LastShot {
  readonly #stories = new Map<number, Story>();
  readonly #changed = new Set<Story>();
  #shown: Story = { claims: [] };
  #heldUntil = 0;

  constructor(
    readonly client: Client,
    readonly ghosts: Ghosts,
  ) {
    client.on("verdict", ({ id, origin }) => {
      this.#story(id).origin = origin;
    });
    client.on("landing", ({ shooter, id, point }) => {
      if (shooter === client.id) this.#story(id).landing = point;
    });
    client.on("evidence", (evidence) => {
      this.#story(evidence.id).evidence = evidence;
    });
    client.on("explanation", (explanation) => {
      const story = this.#story(explanation.id);
      if (explanation.claim) story.claims.push(explanation);
      else story.explanation = explanation;
      this.#changed.add(story);
    });
    this.#show();
  }

  toggle(): void {
    element("shot").toggleAttribute("hidden");
    this.ghosts.show(null);
    this.#show();
  }

  /** Call it after each frame's events. `time` is in seconds. */
  update(time: number): void {
    let stale = false;
    for (const story of this.#changed) {
      const held = time < this.#heldUntil && story !== this.#shown && !hasHit(story);
      if (!story.explanation || held) continue;
      if (hasHit(story)) this.#heldUntil = time + HIT_HOLD;
      this.#shown = story;
      stale = true;
    }
    this.#changed.clear();
    if (stale) this.#show();
  }

  #story(id: number): Story {
    const story = this.#stories.get(id) ?? { claims: [] };
    this.#stories.set(id, story);
    for (const oldest of this.#stories.keys()) {
      if (this.#stories.size <= MAX_STORIES) break;
      this.#stories.delete(oldest);
    }
    return story;
  }

  #show(): void {
    if (element("shot").hidden) return;
    this.#writeSentences(this.#shown);
    this.#writeKey(this.#shown);
    this.#draw(this.#shown);
  }

  #writeSentences(story: Story): void {
    write("sentence", story.explanation?.sentence ?? "Fire, and see what the server made of it.");
    const { shown, more } = claimsToShow(story);
    const lines = shown.map(({ finding, sentence }) => make("li", finding === "settled" ? "claim" : "claim doubted", sentence));
    if (more > 0) lines.push(make("li", "", more === 1 ? "And 1 more claim." : `And ${more} more claims.`));
    element("claims").replaceChildren(...lines);
  }

  #writeKey(story: Story): void {
    const evidence = nearEvidence(story);
    element("exhibit").hidden = !evidence;
    write("range", evidence && story.origin ? `at ${distance(story.origin, evidence.rewound.position).toFixed(0)} m` : "");
    if (!evidence) return;
    const apart = ({ position }: Pose): string => metres(distance(position, evidence.rewound.position));
    element("key-drawn").hidden = !evidence.drawn;
    element("key-present").hidden = !!story.landing;
    // A body moves on while a projectile flies, which is no error of the rewind.
    write("drawn-gap", evidence.drawn ? `${apart(evidence.drawn)} ${story.landing ? "away" : "off"}` : "");
    write("present-gap", `${apart(evidence.present)} away`);
  }

  #draw(story: Story): void {
    const { origin, landing, explanation } = story;
    const exhibit = this.#exhibit(story);
    const flew = exhibit && origin && landing;
    // A projectile is not drawn on through a body that was gone before it arrived.
    this.ghosts.show(flew ? { ...exhibit, origin, end: explanation?.finding === "gone" ? exhibit.end : landing } : exhibit);
    const closeUp = flew ? lengthen(exhibit, landing, explanation?.finding === "miss") : exhibit;
    drawCloseUp(element("along", HTMLCanvasElement), element("above", HTMLCanvasElement), closeUp);
  }

  #exhibit(story: Story): Exhibit | null {
    if (!story.explanation?.way) return null;
    const { way, hitbox } = story.explanation;
    const evidence = nearEvidence(story);
    const place = (pose?: Pose | null): Hitbox[] =>
      pose && evidence ? this.client.hitboxes({ ...pose, kind: evidence.kind }) : [];
    return {
      origin: way.from,
      end: way.to,
      struck: hitbox,
      drawn: place(evidence?.drawn),
      rewound: place(evidence?.rewound),
      // Only for a hitscan shot is this what a server with no rewind would have tested.
      present: story.landing ? [] : place(evidence?.present),
    };
  }
}
