import type { Client } from "@hindsight/client";
import { GameView } from "./gameview.js";
import type { AdminPanel } from "./hud/adminpanel.js";
import { element } from "./hud/dom.js";
import { NetGraph } from "./hud/graph.js";
import { InputDevices } from "./input.js";
import type { Renderer } from "./scene/renderer.js";
import type { World } from "./world.js";

const MAX_FRAME_SECONDS = 0.25;

/** Plays a client on the page until it closes, through every change of its game or level. */
export function play(client: Client, renderer: Renderer, adminPanel: AdminPanel): void {
  const lifetime = new AbortController();
  const graph = new NetGraph(client);
  const shortcuts: Record<string, () => void> = {
    KeyL: () => adminPanel.togglePreset(),
    KeyH: () => element("help").toggleAttribute("hidden"),
  };
  const onKey = (code: string): void => (shortcuts[code] ?? view.shortcuts[code])?.();
  const devices = new InputDevices(client.game, renderer.canvas, onKey, lifetime.signal);
  const makeView = (): GameView => new GameView(client, renderer, adminPanel.admin, devices);
  let view = makeView();
  // The world that was drawn last. It is released once the next has been drawn, which then need not compile the shaders again.
  let drawn: World | undefined;

  adminPanel.attach(client);
  devices.capture();
  element("leave").addEventListener("click", () => client.leave(), { signal: lifetime.signal });
  const releaseUndrawn = (): void => {
    if (view.world !== drawn) view.world.release();
  };
  client.on("game", () => {
    view.close();
    releaseUndrawn();
    devices.setGame(client.game);
    view = makeView();
  });
  client.on("close", () => {
    lifetime.abort();
    view.close();
    releaseUndrawn();
    drawn?.release();
  });

  let before = performance.now() / 1000;
  const step = (): void => {
    if (client.closed) return;
    requestAnimationFrame(step);
    const time = performance.now() / 1000;
    const seconds = Math.min(time - before, MAX_FRAME_SECONDS);
    before = time;

    view.sendInput();
    const frame = client.frame(); // which may replace the view
    view.draw(frame, time, seconds);
    if (!frame) return;
    graph.update(time);
    if (drawn !== view.world) drawn?.release();
    drawn = view.world;
  };
  requestAnimationFrame(step);
}
