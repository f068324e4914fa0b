import type { Client, Frame, Killcam } from "@hindsight/client";
import { isSpectator, nameOf, sideOf } from "../roster.js";
import { plain } from "../words.js";
import { element, fill, setText } from "./dom.js";

// Seconds for which the dead face their killer, before they follow a teammate.
const DEATH_CAM_SECONDS = 3;
// Between requests to follow somebody, while there is nobody to follow.
const RETRY_SECONDS = 1;

/** What a player without a living body watches: the killcam, and then another player. */
export class Spectate {
  #frame: Frame | null = null;
  #followIn = 0;

  constructor(readonly client: Client) {
    element("killcam").hidden = true;
    element("following").hidden = true;
    client.on("kill", ({ victim }) => {
      if (victim === client.id) this.#followIn = DEATH_CAM_SECONDS;
    });
  }

  skipKillcam(): void {
    if (this.#frame?.killcam) this.client.stopKillcam();
  }

  /** Switches to the next player or the one before, unless the player is alive or watching its killcam. */
  step(direction: "next" | "previous"): void {
    if (!this.#frame || !mayFollow(this.#frame)) return;
    if (direction === "next") this.client.followNext();
    else this.client.followPrevious();
  }

  /** `frame` is null until the first snapshots have come, which for a spectator who watches late can take a while. */
  update(frame: Frame | null, seconds: number): void {
    this.#frame = frame;
    this.#showKillcam(frame?.killcam ?? null);
    this.#showFollowing(frame);
    this.#followIn -= seconds;
    if (!frame || !mayFollow(frame) || frame.following !== null || this.#followIn > 0) return;
    this.#followIn = RETRY_SECONDS;
    this.client.followNext();
  }

  #showKillcam(killcam: Killcam | null): void {
    element("killcam").hidden = !killcam;
    document.body.classList.toggle("killcam", !!killcam);
    if (!killcam) return;
    element("killcam").classList.toggle("fatal", killcam.fatal);
    setText("killcam-name", killcam.name || nameOf(this.client, killcam.killer));
    setText("killcam-weapon", plain(this.client.game.weapons[killcam.weapon ?? -1]?.name ?? ""));
    setText("killcam-sentence", killcam.sentence);
    fill("killcam-bar", killcam.progress);
  }

  #showFollowing(frame: Frame | null): void {
    const { client } = this;
    const followed = frame && !frame.killcam ? frame.following : null;
    element("following").hidden = followed === null && !isSpectator(client);
    element("following-keys").hidden = followed === null;
    document.body.classList.toggle("following", followed !== null);
    element("following-name").className = followed === null ? "" : `name ${sideOf(client, followed)}`;
    setText("following-name", followed === null ? "" : nameOf(client, followed));
    setText("following-delay", frame?.delay ? `${Math.round(frame.delay)} s late` : "");
    if (followed !== null) setText("following-what", "Following");
    else setText("following-what", frame ? "Nobody to follow yet" : "Waiting for the match, which may be shown late");
  }
}

function mayFollow({ self, killcam }: Frame): boolean {
  return !killcam && self.health === 0;
}
