import type { Client, Frame } from "@hindsight/client";
import type { Admin } from "./admin.js";
import { closedBy } from "./closedby.js";
import { flagsIn, hasFlags } from "./ctf/flags.js";
import { Objective } from "./ctf/objective.js";
import { Abilities } from "./hud/abilities.js";
import { Bearings } from "./hud/bearings.js";
import { Crosshair } from "./hud/crosshair.js";
import { element, flash, setText } from "./hud/dom.js";
import { Guide } from "./hud/guide.js";
import { showLabel } from "./hud/label.js";
import { LastShot } from "./hud/lastshot.js";
import { Match } from "./hud/match.js";
import { showScores } from "./hud/scores.js";
import { Spectate } from "./hud/spectate.js";
import { showPickupsTaken } from "./hud/taken.js";
import { Vitals } from "./hud/vitals.js";
import { Withheld } from "./hud/withheld.js";
import type { InputDevices } from "./input.js";
import { showModels } from "./models.js";
import { isPlaying } from "./roster.js";
import type { Renderer } from "./scene/renderer.js";
import { World } from "./world.js";

// Between searches for what the crosshair is on.
const LABEL_SECONDS = 0.08;

function warn(message: string): void {
  setText("warning", message);
  flash(element("warning"), 12_000);
}

/** All that the page shows of one game on one level. */
export class GameView {
  readonly client: Client;
  readonly world: World;
  /** By key code. */
  readonly shortcuts: Record<string, () => void> = {
    Space: () => this.#spectate.skipKillcam(),
    ArrowLeft: () => this.#spectate.step("previous"),
    ArrowRight: () => this.#spectate.step("next"),
    KeyJ: () => this.#withheld.toggle(),
    Enter: () => this.#match.toggleReady(),
    KeyT: () => this.#match.changeTeam(),
    KeyO: () => this.#lastShot.toggle(),
    KeyK: () => this.world.toggleHitboxes(),
    KeyI: () => this.#guide.toggle(),
  };
  readonly #lifetime = new AbortController();
  readonly #objective: Objective | null;
  readonly #guide: Guide;
  readonly #abilities: Abilities;
  readonly #lastShot: LastShot;
  readonly #match: Match;
  readonly #vitals: Vitals;
  readonly #crosshair: Crosshair;
  readonly #spectate: Spectate;
  readonly #bearings: Bearings;
  readonly #withheld: Withheld;
  #frame: Frame | null = null;
  #labelledAt = 0;

  constructor(
    session: Client,
    renderer: Renderer,
    admin: Admin,
    readonly devices: InputDevices,
  ) {
    const client = closedBy(this.#lifetime.signal, session);
    this.client = client;
    const level = client.level();
    const world = new World(client, level, renderer);
    this.world = world;
    this.#objective = hasFlags(client.game) ? new Objective(client) : null;
    this.#guide = new Guide(client, level);
    this.#abilities = new Abilities(client.game);
    this.#lastShot = new LastShot(client, world.ghosts);
    this.#match = new Match(client);
    this.#vitals = new Vitals(client.game);
    this.#crosshair = new Crosshair(client);
    this.#spectate = new Spectate(client);
    this.#bearings = new Bearings(client);
    this.#withheld = new Withheld(client, admin, world.outlines);
    showScores(client);
    showPickupsTaken(client);
    element("hud").classList.toggle("ctf", !!this.#objective);
    for (const id of ["waypoints", "news", "order"]) element(id).replaceChildren();
    element("flags").hidden = true;
    document.body.dataset.view = client.game.view;

    client.on("spawn", ({ id, yaw }) => {
      if (id === client.id) devices.respawn(yaw);
    });
    client.on("warning", ({ message }) => warn(message));
    void showModels(client, world).then((problems) => problems.length > 0 && !client.closed && warn(problems.join(" ")));
  }

  /** Stops listening, and leaves the picture. The world is still to be released. */
  close(): void {
    this.#lifetime.abort();
    this.world.leave();
  }

  /** Gives the client the player's input, which is aimed at the last frame. */
  sendInput(): void {
    const { client, devices } = this;
    const frame = this.#frame;
    element("scores").hidden = !devices.isDown("Tab") && client.state("phase") !== "over";
    document.body.classList.toggle("aiming", devices.aiming);
    if (frame && client.game.view === "top-down") devices.aim = this.world.playerCamera.aimUnder(devices.pointer, frame);
    client.setInput(devices.read(frame?.killcam ? undefined : frame?.arms));
  }

  /** `seconds` have passed since the last call, and `time` is in seconds too. */
  draw(frame: Frame | null, time: number, seconds: number): void {
    const { client, world, devices } = this;
    const { camera } = world.renderer;
    this.#frame = frame;
    this.#spectate.update(frame, seconds);
    if (!frame) return;

    document.body.classList.toggle("dead", !isPlaying(frame));
    this.#lastShot.update(time);
    const flags = this.#objective ? flagsIn(client, frame) : [];
    world.draw(frame, flags, devices.aim, seconds);
    devices.zoom = camera.zoom;
    document.body.dataset.within = world.lookAroundCamera() ?? "";
    const preview = isPlaying(frame) ? world.picker.withoutUnseen(client.preview()) : null;
    this.#crosshair.showSpread(world.playerCamera.spreadRadius(frame, devices.pointer));
    this.#crosshair.update(preview, devices.pointer, camera);
    if (time - this.#labelledAt >= LABEL_SECONDS) {
      this.#labelledAt = time;
      showLabel(client, preview && world.picker.pick(frame, preview, devices.pointer, camera));
    }
    this.#objective?.update(flags, frame, camera);
    this.#withheld.update(frame, camera);
    this.#bearings.update(frame, camera, seconds);
    if (frame.killcam) return; // whose clock and body are not the player's
    this.#abilities.update(frame);
    this.#match.update(frame);
    this.#vitals.update(frame);
  }
}
