import type { Client, Frame, Vec3 } from "@hindsight/client";
import { type Camera, Vector3 } from "three";
import { addLine, createElement, element, setText } from "../hud/dom.js";
import { showWaypoints, type Waypoint } from "../hud/waypoints.js";
import { isPlaying, isSpectator, nameOf, sideOfTeam } from "../roster.js";
import { POLE_HEIGHT } from "../scene/flag.js";
import type { TeamFlag } from "./flags.js";

const NEWS_LINES = 2;
const NEWS_MS = 4500;

/** Tells the player the score, each flag's state, what has happened and where to go. */
export class Objective {
  constructor(readonly client: Client) {
    element("news").replaceChildren();
    client.on("custom", ({ name, text }) => {
      if (name === "flag") this.#announce(text);
    });
  }

  update(flags: readonly TeamFlag[], frame: Frame, camera: Camera): void {
    const { client } = this;
    // A player of neither team has two enemies.
    const [own, other] = flags.toSorted((a, b) => a.side.localeCompare(b.side) || a.entity.team - b.entity.team);
    element("flags").hidden = !own || !other;
    if (!own || !other) return;

    const scores = client.state("score").split(" ");
    for (const [slot, flag] of Object.entries({ own, other })) {
      element(`${slot}-flag`).dataset.state = flag.state;
      setText(`${slot}-flag-name`, this.#nameOfFlag(flag.entity.team).replace("the ", ""));
      setText(`${slot}-flag-state`, this.#describeState(flag));
      setText(`${slot}-score`, scores[flag.entity.team - 1] || "0");
    }

    const playing = isPlaying(frame) && own.side === "ally" && !["between", "over"].includes(client.state("phase"));
    const { order, waypoints } = playing ? this.#advise(own, other, frame.self.position) : { order: "", waypoints: [] };
    setText("order", order);
    showWaypoints("waypoints", waypoints, camera);
  }

  #nameOfFlag(team: number): string {
    if (isSpectator(this.client)) return `team ${team}'s flag`;
    return sideOfTeam(this.client, team) === "ally" ? "your flag" : "the enemy flag";
  }

  #describeState({ state, entity: { carrier } }: TeamFlag): string {
    if (carrier === null) return state === "home" ? "at home" : "dropped";
    return carrier === this.client.id ? "you have it" : `${nameOf(this.client, carrier)} has it`;
  }

  #advise(own: TeamFlag, other: TeamFlag, feet: Vec3): { order: string; waypoints: Waypoint[] } {
    const mark = (at: Vec3, side: TeamFlag["side"], text: string, urgent: boolean): Waypoint => ({
      at: { ...at, z: at.z + POLE_HEIGHT + 0.6 },
      text: `${text} ${Math.round(new Vector3().copy(at).distanceTo(feet))} m`,
      className: `${side} ${urgent ? "urgent" : "quiet"}`,
    });
    const carrying = other.entity.carrier === this.client.id;
    const ownText = { home: carrying ? "Capture" : "Defend", carried: "Chase", dropped: "Return" }[own.state];
    const waypoints = [];
    if (!own.entity.hidden) waypoints.push(mark(own.entity.position, "ally", ownText, carrying || own.state !== "home"));
    if (carrying && own.state !== "home" && own.base) waypoints.push(mark(own.base, "ally", "Base", false));
    if (!carrying && !other.entity.hidden) {
      const escort = other.state === "carried";
      waypoints.push(mark(other.entity.position, "enemy", escort ? "Escort" : "Take", !escort));
    }
    return { order: this.#order(own, other), waypoints };
  }

  #order(own: TeamFlag, other: TeamFlag): string {
    const { carrier } = other.entity;
    if (carrier === this.client.id) {
      return own.state === "home" ? "Bring it to your own flag" : "Stay alive: you can score once your flag is home";
    }
    if (own.state === "dropped") return "Touch your flag to return it";
    if (own.state === "carried") return "Stop whoever has your flag";
    return carrier === null ? "Take the enemy flag" : `Cover ${nameOf(this.client, carrier)} on the way home`;
  }

  /** The event has what happened, the flag's team, and who did it if anyone did. */
  #announce(event: string): void {
    const { client } = this;
    const [, what, team, by] = /^(taken|dropped|returned|captured) (\d+)(?: (\d+))?$/.exec(event) ?? [];
    if (!what) return;
    const ours = sideOfTeam(client, Number(team)) === "ally";
    const flag = this.#nameOfFlag(Number(team));
    const who = Number(by) === client.id ? "You" : nameOf(client, Number(by));
    const text = by
      ? `${who} ${what === "taken" ? "took" : what} ${flag}`
      : `${flag[0]?.toUpperCase()}${flag.slice(1)} was ${what}`;
    const good = ours === (what === "dropped" || what === "returned");
    addLine("news", createElement("li", `${good ? "ally" : "enemy"} ${what}`, text), NEWS_LINES, NEWS_MS);
  }
}
