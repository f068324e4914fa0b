import type { Client, Events, Frame } from "@hindsight/client";
import { hasFlags } from "../ctf/flags.js";
import { isSpectator, nameOf } from "../roster.js";
import { element, setText } from "./dom.js";

/** The match's phase and clock, and the banner that says what the player is waiting for. */
export class Match {
  #outcome = "";
  #death = "";

  constructor(readonly client: Client) {
    client.on("matchEnd", (end) => {
      this.#outcome = this.#winner(end, "the match");
    });
    client.on("custom", ({ name, text }) => {
      if (name === "round") this.#outcome = this.#winner({ team: Number(text), player: null }, "the round");
    });
    client.on("state", ({ key, text }) => {
      if (key === "phase" && text === "playing") this.#outcome = "";
    });
    client.on("kill", ({ killer, victim }) => {
      if (victim !== client.id) return;
      this.#death = killer === null || killer === victim ? "You died" : `Killed by ${nameOf(client, killer)}`;
    });
  }

  toggleReady(): void {
    this.client.send("ready", this.#ready() ? "0" : "1");
  }

  changeTeam(): void {
    this.client.send("team", this.client.players.get(this.client.id)?.team === 1 ? "2" : "1");
  }

  update(frame: Frame): void {
    const { client } = this;
    const until = client.state("until");
    const left = Math.max(0, Math.ceil(Number(until) / client.game.tickRate - frame.viewTime));
    const wave = client.state("wave");
    const score = client.state("score");
    setText("game", client.game.name);
    setText("clock", until && `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    setText("phase", client.state("phase"));
    setText("standing", wave ? `wave ${wave.replace(" ", " of ")}` : score.replace(" ", " : "));
    const [title, detail] = this.#banner(frame.self.health > 0, left);
    setText("banner-title", title);
    setText("banner-detail", detail);
    element("banner").hidden = title === "";
  }

  #banner(alive: boolean, left: number): [title: string, detail: string] {
    const rounds = this.client.state("score") !== "";
    const outForRound = rounds && !hasFlags(this.client.game);
    switch (this.client.state("phase")) {
      case "lobby":
        return this.#ready() ? ["Ready", "Waiting for the others"] : ["Lobby", "Press Enter when ready, or T to change team"];
      case "countdown":
        return [`Starting in ${left}`, ""];
      case "between":
        return rounds ? [this.#outcome || "Round over", `Next round in ${left}`] : [`Next wave in ${left}`, ""];
      case "over":
        return [this.#outcome || "Match over", `Next match in ${left}`];
      default:
        if (alive || isSpectator(this.client)) return ["", ""];
        return [this.#death || "Watching", outForRound ? "You play in the next round" : "Respawning"];
    }
  }

  #ready(): boolean {
    return this.client.state("ready").split(" ").includes(String(this.client.id));
  }

  #winner({ team, player }: Events["matchEnd"], what: string): string {
    if (player !== null) return `${nameOf(this.client, player)} wins ${what}`;
    if (team === 0) return "A draw";
    if (isSpectator(this.client)) return `Team ${team} wins ${what}`;
    return `Your team ${team === this.client.players.get(this.client.id)?.team ? "wins" : "loses"} ${what}`;
  }
}
