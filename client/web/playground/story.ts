import type { Client, Events, Evidence, Verdict } from "@hindsight/client";
import { nameOf } from "./roster.js";

/** All that the server has said of one of the client's own shots. */
export interface Story {
  verdict?: Verdict;
  evidence?: Evidence;
  landing?: Events["landing"];
  /** The damage that came with a projectile's landing. */
  hit?: Events["hit"];
  rejection?: Events["rejection"];
}

/** A body that a bullet passed by more metres than this is not worth showing. */
export const NEAR = 3;

const CLAMPS: Record<Verdict["clamp"], string> = {
  none: "",
  future: ", as the shot named a view that it cannot have had yet",
  unsent: ", as the shot named a snapshot that was never sent",
  span: ", as the view bridged too long a gap",
  backwards: ", as the view was older than an earlier one",
  lag: ", all that this link's lag explains",
  rewind: ", which is the game's limit",
  unknown: ", clamped",
};

export function targetOf({ verdict, landing }: Story): number | null {
  return (landing ?? verdict)?.target ?? null;
}

/** Returns what became of a shot, in one sentence. */
export function tell(client: Client, verdict: Verdict, story: Story): string {
  if (verdict.refused) return `The server refused the shot: ${spaced(verdict.result)}`;
  if (story.rejection) return `The server rejected the client's claim: ${spaced(story.rejection.reason)}`;
  const rewind = verdict.rewind > 0 ? `rewound ${Math.round(1000 * verdict.rewind)}\u00a0ms` : "not rewound";
  return `${outcome(client, verdict, story)}; ${rewind}${CLAMPS[verdict.clamp]}`;
}

function outcome(client: Client, verdict: Verdict, story: Story): string {
  const { evidence, landing, hit } = story;
  const { result } = landing ?? verdict;
  const target = targetOf(story);
  if (result === "launched") return "Launched a projectile";
  const place = (body: number, hitbox: number | null): string => {
    const part = client.game.kinds[client.newest(body)?.kind ?? -1]?.hitboxes[hitbox ?? -1]?.part;
    return nameOf(client, body) + (part ? `'s ${part}` : "");
  };
  if (result === "deferred") {
    const claimed = verdict.predicted?.target ?? null;
    const claim = claimed === null ? "nothing" : place(claimed, verdict.predicted?.hitbox ?? null);
    if (landing) return `The client judges this projectile${hit ? `, which did ${hit.damage}` : ""}`;
    return `The client claimed ${claim}`;
  }
  if (hit)
    return `${hit.health === 0 ? "Killed" : "Hit"} ${place(hit.victim, hit.health === 0 ? null : hit.hitbox)} for ${hit.damage}`;
  if (target !== null) {
    const where = place(target, verdict.hitbox);
    if (result === "gone") return `Met ${where}, but that life was already over`;
    if (result === "spared") return `Met ${where}, and the rules spared it`;
    return `Hit ${where}${verdict.damage > 0 ? ` for ${verdict.damage}` : ""}${verdict.fatal ? ", a kill" : ""}`;
  }
  if (verdict.damage > 0) return `Stray pellets did ${verdict.damage}`;
  if (evidence && evidence.gap < NEAR) return `Missed ${nameOf(client, evidence.body)} by ${metres(evidence.gap)}`;
  return result === "wall" ? "Hit the level" : "Hit nothing";
}

export function metres(distance: number): string {
  return distance < 1 ? `${(100 * distance).toFixed(distance < 0.1 ? 1 : 0)} cm` : `${distance.toFixed(2)} m`;
}

function spaced(word: string): string {
  return word.replaceAll("_", " ");
}
