import type { Client, Hitbox, Pose, Vec3 } from "@hindsight/client";
import { Vector3 } from "three";
import { drawCloseUp } from "../scene/closeup.js";
import type { Ghosts, TargetPoses } from "../scene/targetposes.js";
import { claimsToShow, hasHit, nearEvidence, type ShotReport } from "../shotreport.js";
import { plain } from "../words.js";
import { createElement, element, setText } from "./dom.js";
import { formatMetres } from "./units.js";

const MAX_REPORTS = 128;
// A burst tends to end in misses, which may not replace its hit for this many seconds.
const HIT_HOLD_SECONDS = 1.5;
// Metres of a projectile's line that the close-up draws on each side of the step that was tested.
const LINE_DRAWN = 5;

const distance = (a: Vec3, b: Vec3): number => new Vector3().copy(a).distanceTo(b);

/** Returns the poses for one step of a projectile, with its line drawn back and, if it missed, on toward its landing. */
function lengthen(step: TargetPoses, landing: Vec3, missed: boolean): TargetPoses {
  const direction = new Vector3().copy(step.end).sub(step.origin);
  if (direction.lengthSq() === 0) direction.copy(landing).sub(step.end); // its target was gone before it had moved
  const along = (length: number): Vec3 => direction.clone().setLength(length).add(step.end);
  return { ...step, origin: along(-LINE_DRAWN), end: along(missed ? Math.min(distance(step.end, landing), LINE_DRAWN) : 0) };
}

/** Says how far off the body was that a shot met or passed, or else the entity that it met. */
function describeRange(report: ShotReport): string {
  const { origin, entity } = report;
  const body = nearEvidence(report)?.rewound.position;
  if (origin && entity && !hasHit(report)) return `${plain(entity.kind)} at ${distance(origin, entity.point).toFixed(0)} m`;
  return origin && body ? `at ${distance(origin, body).toFixed(0)} m` : "";
}

/** Collects the server's verdicts on the client's shots, and shows the last: in a panel, and as ghosts in the world. */
export class LastShot {
  readonly #reports = new Map<number, ShotReport>();
  readonly #changed = new Set<ShotReport>();
  #shown: ShotReport = { claims: [] };
  #heldUntil = 0;

  constructor(
    readonly client: Client,
    readonly ghosts: Ghosts,
  ) {
    client.on("verdict", ({ id, origin, entity, end }) => {
      this.#reportOf(id).origin = origin;
      this.#noteEntity(id, entity, end);
    });
    client.on("landing", ({ shooter, id, entity, point }) => {
      if (shooter !== client.id) return;
      this.#reportOf(id).landing = point;
      this.#noteEntity(id, entity, point);
    });
    client.on("evidence", (evidence) => {
      this.#reportOf(evidence.id).evidence = evidence;
    });
    client.on("explanation", (explanation) => {
      const report = this.#reportOf(explanation.id);
      if (explanation.claim) report.claims.push(explanation);
      else report.explanation = explanation;
      this.#changed.add(report);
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
    for (const report of this.#changed) {
      const held = time < this.#heldUntil && report !== this.#shown && !hasHit(report);
      if (!report.explanation || held) continue;
      if (hasHit(report)) this.#heldUntil = time + HIT_HOLD_SECONDS;
      this.#shown = report;
      stale = true;
    }
    this.#changed.clear();
    if (stale) this.#show();
  }

  #reportOf(id: number): ShotReport {
    const report = this.#reports.get(id) ?? { claims: [] };
    this.#reports.set(id, report);
    for (const oldest of this.#reports.keys()) {
      if (this.#reports.size <= MAX_REPORTS) break;
      this.#reports.delete(oldest);
    }
    return report;
  }

  #noteEntity(shot: number, entity: number | null, point: Vec3): void {
    const kind = this.client.entity(entity)?.kind;
    if (kind) this.#reportOf(shot).entity = { kind, point };
  }

  #show(): void {
    if (element("shot").hidden) return;
    this.#writeSentences(this.#shown);
    this.#writeKey(this.#shown);
    this.#draw(this.#shown);
  }

  #writeSentences(report: ShotReport): void {
    setText("sentence", report.explanation?.sentence ?? "Fire, and see what the server made of it.");
    const { shown, more } = claimsToShow(report);
    const lines = shown.map(({ finding, sentence }) =>
      createElement("li", finding === "settled" ? "claim" : "claim doubted", sentence),
    );
    if (more > 0) lines.push(createElement("li", "", more === 1 ? "And 1 more claim." : `And ${more} more claims.`));
    element("claims").replaceChildren(...lines);
  }

  #writeKey(report: ShotReport): void {
    const evidence = nearEvidence(report);
    element("target-poses").hidden = !evidence;
    setText("range", describeRange(report));
    if (!evidence) return;
    const apart = ({ position }: Pose): string => formatMetres(distance(position, evidence.rewound.position));
    element("key-drawn").hidden = !evidence.drawn;
    element("key-present").hidden = !!report.landing;
    // A body moves on while a projectile flies, which is no error of the rewind.
    setText("drawn-gap", evidence.drawn ? `${apart(evidence.drawn)} ${report.landing ? "away" : "off"}` : "");
    setText("present-gap", `${apart(evidence.present)} away`);
  }

  #draw(report: ShotReport): void {
    const { origin, landing, explanation } = report;
    const poses = this.#targetPoses(report);
    const flew = poses && origin && landing;
    const bounces = explanation?.segments.filter(({ effect }) => effect === "bounced").map(({ exit }) => exit);
    // A projectile is not drawn on through a body that was gone before it arrived.
    this.ghosts.show(flew ? { ...poses, origin, end: explanation?.finding === "gone" ? poses.end : landing } : poses, bounces);
    const closeUp = flew ? lengthen(poses, landing, explanation?.finding === "miss") : poses;
    drawCloseUp(element("along", HTMLCanvasElement), element("above", HTMLCanvasElement), closeUp);
  }

  #targetPoses(report: ShotReport): TargetPoses | null {
    if (!report.explanation?.way) return null;
    const { way, hitbox } = report.explanation;
    const evidence = nearEvidence(report);
    const place = (pose?: Pose | null): Hitbox[] =>
      pose && evidence ? this.client.hitboxes({ ...pose, kind: evidence.kind }) : [];
    return {
      origin: way.from,
      end: way.to,
      struck: hitbox,
      drawn: place(evidence?.drawn),
      rewound: place(evidence?.rewound),
      // Only for a hitscan shot is this what a server with no rewind would have tested.
      present: report.landing ? [] : place(evidence?.present),
    };
  }
}
