// The inspector: one recording, as `hindsight replay view` serves it.
import { createElement, element, setText } from "../playground/hud/dom.js";
import { api } from "./api.js";
import { Inspector } from "./inspector.js";
import { runJob } from "./jobs.js";
import { listenToKeys } from "./keys.js";

void runJob(async () => {
  const [match, triangles] = await Promise.all([api.match(), api.level()]);
  const started = `${match.started.slice(0, 19).replace("T", " ")} UTC`;
  document.title = `${match.room}, ${started} · Hindsight`;
  setText("about", `${match.game.name} · room ${match.room} · ${started} · ${match.game.tickRate} Hz`);
  element("warnings").append(...match.warnings.map((warning) => createElement("li", "", warning)));

  const inspector = new Inspector(match, triangles);
  listenToKeys(inspector);
  addEventListener("hashchange", () => {
    const linked = linkedShot();
    if (linked !== undefined) inspector.open(linked);
  });
  const shot = linkedShot() ?? (await firstShot());
  if (shot !== undefined) inspector.open(shot);
  else inspector.timeline.stepTicks(0);
});

/** Returns the number of the shot that the address names. */
function linkedShot(): number | undefined {
  const digits = /^#shot=(\d+)$/.exec(location.hash)?.[1];
  return digits ? Number(digits) : undefined;
}

async function firstShot(): Promise<number | undefined> {
  const { rows } = await api.shots({}, { row: 0 });
  return rows[0]?.number;
}
