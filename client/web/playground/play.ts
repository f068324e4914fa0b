import type { Client, Frame } from "@hindsight/client";
import type { AdminPanel } from "./hud/adminpanel.js";
import { Crosshair } from "./hud/crosshair.js";
import { element, flash, setText } from "./hud/dom.js";
import { NetGraph } from "./hud/graph.js";
import { LastShot } from "./hud/lastshot.js";
import { Match } from "./hud/match.js";
import { showScores } from "./hud/scores.js";
import { Vitals } from "./hud/vitals.js";
import { InputDevices } from "./input.js";
import type { Renderer } from "./scene/renderer.js";
import { World } from "./world.js";

const MAX_FRAME_SECONDS = 0.25;

/** Plays a client on the page until it closes. */
export function play(client: Client, renderer: Renderer, adminPanel: AdminPanel): void {
  const lifetime = new AbortController();
  const world = new World(client, renderer);
  const lastShot = new LastShot(client, world.ghosts);
  const match = new Match(client);
  const vitals = new Vitals(client.game);
  const crosshair = new Crosshair(client);
  const graph = new NetGraph(client);
  const shortcuts = {
    Enter: () => match.toggleReady(),
    KeyT: () => match.changeTeam(),
    KeyL: () => adminPanel.togglePreset(),
    KeyO: () => lastShot.toggle(),
    KeyH: () => element("help").toggleAttribute("hidden"),
  };
  const devices = new InputDevices(client.game, renderer.canvas, shortcuts, lifetime.signal);
  showScores(client);
  adminPanel.attach(client);
  devices.capture();
  document.body.dataset.view = client.game.view;
  element("leave").addEventListener("click", () => client.leave(), { signal: lifetime.signal });

  client.on("spawn", ({ id, yaw }) => {
    if (id === client.id) devices.aim = { yaw, pitch: 0 };
  });
  client.on("warning", ({ message }) => {
    setText("warning", message);
    flash(element("warning"), 12_000);
  });
  client.on("close", () => {
    lifetime.abort();
    world.release();
  });

  let frame: Frame | null = null;
  let before = performance.now() / 1000;
  const step = (): void => {
    if (client.closed) return;
    requestAnimationFrame(step);
    const time = performance.now() / 1000;
    const seconds = Math.min(time - before, MAX_FRAME_SECONDS);
    before = time;

    element("scores").hidden = !devices.isDown("Tab") && client.state("phase") !== "over";
    document.body.classList.toggle("aiming", devices.aiming);
    if (frame && client.game.view === "top-down") devices.aim = world.playerCamera.aimUnder(devices.pointer, frame);
    const input = devices.read(frame?.arms.ammo.length ?? 1);
    client.setInput(input);
    frame = client.frame();
    if (!frame) return;

    lastShot.update(time);
    world.draw(frame, devices.aim, seconds);
    crosshair.update(frame.self.health > 0 ? client.preview() : null, devices.pointer, renderer.camera);
    match.update(frame);
    vitals.update(frame);
    graph.update(time);
  };
  requestAnimationFrame(step);
}
