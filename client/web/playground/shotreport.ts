import type { Evidence, Explanation, Vec3 } from "@hindsight/client";

/** All that the server has said of one of the client's own shots. The page adds no words of its own. */
export interface ShotReport {
  explanation?: Explanation;
  /** Of the hits that the client claimed for it. */
  claims: Explanation[];
  evidence?: Evidence;
  /** Where its bullets left from. */
  origin?: Vec3;
  /** Where its projectile ended. A hitscan shot has none. */
  landing?: Vec3;
  /** The entity that it met: the name of its kind, and where. */
  entity?: { kind: string; point: Vec3 };
}

// A sentence says that a bullet missed a body only within this many metres, so one further off is not drawn.
const NEAR_METRES = 3;
const MAX_CLAIM_LINES = 2;

/** Returns the body to draw beside the sentence, if there is one. */
export function nearEvidence({ evidence }: ShotReport): Evidence | undefined {
  return evidence && evidence.gap <= NEAR_METRES ? evidence : undefined;
}

/** Whether either the server or the client found a hit. */
export function hasHit({ explanation, claims }: ShotReport): boolean {
  return explanation?.finding === "hit" || claims.length > 0;
}

/** Returns the claims to show, and how many are left out. Each pellet has its own, so those that went wrong come first. */
export function claimsToShow({ claims }: ShotReport): { shown: Explanation[]; more: number } {
  const sorted = claims.toSorted((a, b) => +(a.finding === "settled") - +(b.finding === "settled"));
  const distinct = sorted.filter(({ sentence }, i) => sorted.findIndex((claim) => claim.sentence === sentence) === i);
  const shown = distinct.slice(0, MAX_CLAIM_LINES);
  return { shown, more: claims.length - shown.length };
}
