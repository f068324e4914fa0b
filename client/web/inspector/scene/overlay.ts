import { Group } from "three";
import { GhostMaterial, Hitboxes } from "../../playground/scene/hitboxes.js";
import { palette } from "../../playground/scene/palette.js";
import { Ghosts } from "../../playground/scene/targetposes.js";
import type { Scene, Shot } from "../api.js";
import { Dots, Lines } from "./lines.js";

const STRUCK = new GhostMaterial(palette.rewound, 0.6, 1);
const BLAST = new GhostMaterial(palette.blast, 0.05, 0.22);

/** What is drawn over the world: bullets and aims and, for an open shot, its evidence. */
export class Overlay extends Group {
  /** The target's hitboxes, which a camera in its eyes must hide. */
  readonly target = new Group();
  readonly #ghosts = new Ghosts();
  readonly #struck = new Hitboxes();
  readonly #blasts = new Hitboxes();
  readonly #aims = new Lines(palette.drawn, 1.5, { dashed: true });
  readonly #trails = new Lines(palette.tracer, 2.5);
  readonly #onward = new Lines(palette.tracer, 1.5, { dashed: true });
  readonly #inside = new Lines(palette.hazard, 6, { hiddenOpacity: 1 });
  readonly #entries = new Dots(palette.hazard, 8);
  readonly #bounces = new Dots(palette.glass, 10);
  readonly #sweep = new Lines(palette.blast, 2);
  readonly #cone = new Lines(palette.glass, 1.5);
  readonly #ends = new Dots(palette.tracer, 10);
  readonly #claimed = new Dots(palette.blast, 14);

  constructor() {
    super();
    this.#struck.renderOrder = 4; // over the three ghosts
    this.target.add(this.#ghosts, this.#struck);
    this.add(this.target, this.#blasts, this.#aims, this.#trails, this.#onward, this.#ends, this.#claimed);
    this.#inside.renderOrder += 1; // over the trail that it is part of
    this.add(this.#inside, this.#entries, this.#bounces, this.#sweep, this.#cone);
  }

  show({ trails, aims }: Scene, shot: Shot | null): void {
    const poses = shot?.exhibit ?? null;
    this.#aims.set(aims);
    this.#trails.set(trails);
    this.#onward.set(shot?.onward ?? []);
    this.#inside.set(shot?.inside ?? []);
    this.#entries.set(shot?.inside.flatMap((stretch) => stretch.slice(0, 1)) ?? []); // a thin wall is under a pixel
    this.#bounces.set(shot?.bounces ?? []);
    this.#sweep.set(shot?.sweep ?? []);
    this.#cone.set(shot?.cone ?? []);
    this.#ends.set(trails.flatMap((trail) => trail.slice(-1)));
    this.#claimed.set(shot?.claimed ? [shot.claimed] : []);
    // The trails have the whole path, so the ghosts' own line is given no length.
    this.#ghosts.show(poses && { ...poses, end: poses.origin });
    this.#ghosts.update(0);
    this.#struck.set(poses?.rewound.filter((_, i) => i === poses.struck) ?? [], () => STRUCK);
    const blasts = shot?.blasts.map(({ centre, radius }) => ({ part: "blast", a: centre, b: centre, radius }));
    this.#blasts.set(blasts ?? [], () => BLAST);
  }
}
