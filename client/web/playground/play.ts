import type { Client, Frame } from "@hindsight/client";
import { flagsIn, hasFlags } from "./ctf/flags.js";
import { Objective } from "./ctf/objective.js";
import { Abilities } from "./hud/abilities.js";
import type { AdminPanel } from "./hud/adminpanel.js";
import { Bearings } from "./hud/bearings.js";
import { Crosshair } from "./hud/crosshair.js";
import { element, flash, setText } from "./hud/dom.js";
import { NetGraph } from "./hud/graph.js";
import { Guide } from "./hud/guide.js";
import { showLabel } from "./hud/label.js";
import { LastShot } from "./hud/lastshot.js";
import { Match } from "./hud/match.js";
import { showScores } from "./hud/scores.js";
import { Spectate } from "./hud/spectate.js";
import { showPickupsTaken } from "./hud/taken.js";
import { Vitals } from "./hud/vitals.js";
import { Withheld } from "./hud/withheld.js";
import { InputDevices } from "./input.js";
import { showModels } from "./models.js";
import { isPlaying } from "./roster.js";
import type { Renderer } from "./scene/renderer.js";
import { World } from "./world.js";

const MAX_FRAME_SECONDS = 0.25;
// Between searches for what the crosshair is on.
const LABEL_SECONDS = 0.08;

function warn(message: string): void {
  setText("warning", message);
  flash(element("warning"), 12_000);
}

/** Plays a client on the page until it closes. */
export function play(client: Client, renderer: Renderer, adminPanel: AdminPanel): void {
  const lifetime = new AbortController();
  const level = client.level();
  const world = new World(client, level, renderer);
  const objective = hasFlags(client.game) ? new Objective(client) : null;
  const guide = new Guide(client, level);
  const abilities = new Abilities(client.game);
  const lastShot = new LastShot(client, world.ghosts);
  const match = new Match(client);
  const vitals = new Vitals(client.game);
  const crosshair = new Crosshair(client);
  const graph = new NetGraph(client);
  const spectate = new Spectate(client);
  const bearings = new Bearings(client);
  const withheld = new Withheld(client, adminPanel.admin, world.outlines);
  const shortcuts = {
    Space: () => spectate.skipKillcam(),
    ArrowLeft: () => spectate.step("previous"),
    ArrowRight: () => spectate.step("next"),
    KeyJ: () => withheld.toggle(),
    Enter: () => match.toggleReady(),
    KeyT: () => match.changeTeam(),
    KeyL: () => adminPanel.togglePreset(),
    KeyO: () => lastShot.toggle(),
    KeyK: () => world.toggleHitboxes(),
    KeyI: () => guide.toggle(),
    KeyH: () => element("help").toggleAttribute("hidden"),
  };
  const devices = new InputDevices(client.game, renderer.canvas, shortcuts, lifetime.signal);
  showScores(client);
  showPickupsTaken(client);
  element("hud").classList.toggle("ctf", !!objective);
  element("waypoints").replaceChildren();
  element("flags").hidden = true;
  adminPanel.attach(client);
  devices.capture();
  document.body.dataset.view = client.game.view;
  element("leave").addEventListener("click", () => client.leave(), { signal: lifetime.signal });

  client.on("spawn", ({ id, yaw }) => {
    if (id === client.id) devices.respawn(yaw);
  });
  client.on("warning", ({ message }) => warn(message));
  void showModels(client, world).then((problems) => problems.length > 0 && !client.closed && warn(problems.join(" ")));
  client.on("close", () => {
    lifetime.abort();
    world.release();
  });

  let frame: Frame | null = null;
  let before = performance.now() / 1000;
  let labelledAt = 0;
  const step = (): void => {
    if (client.closed) return;
    requestAnimationFrame(step);
    const time = performance.now() / 1000;
    const seconds = Math.min(time - before, MAX_FRAME_SECONDS);
    before = time;

    element("scores").hidden = !devices.isDown("Tab") && client.state("phase") !== "over";
    document.body.classList.toggle("aiming", devices.aiming);
    if (frame && client.game.view === "top-down") devices.aim = world.playerCamera.aimUnder(devices.pointer, frame);
    const input = devices.read(frame?.killcam ? undefined : frame?.arms);
    client.setInput(input);
    frame = client.frame();
    spectate.update(frame, seconds);
    if (!frame) return;

    document.body.classList.toggle("dead", !isPlaying(frame));
    lastShot.update(time);
    const flags = objective ? flagsIn(client, frame) : [];
    world.draw(frame, flags, devices.aim, seconds);
    devices.zoom = renderer.camera.zoom;
    document.body.dataset.within = world.lookAroundCamera() ?? "";
    const preview = isPlaying(frame) ? world.picker.withoutUnseen(client.preview()) : null;
    crosshair.showSpread(world.playerCamera.spreadRadius(frame, devices.pointer));
    crosshair.update(preview, devices.pointer, renderer.camera);
    if (time - labelledAt >= LABEL_SECONDS) {
      labelledAt = time;
      showLabel(client, preview && world.picker.pick(frame, preview, devices.pointer, renderer.camera));
    }
    objective?.update(flags, frame, renderer.camera);
    withheld.update(frame, renderer.camera);
    bearings.update(frame, renderer.camera, seconds);
    graph.update(time);
    if (frame.killcam) return; // whose clock and body are not the player's
    abilities.update(frame);
    match.update(frame);
    vitals.update(frame);
  };
  requestAnimationFrame(step);
}
