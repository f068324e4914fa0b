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
  const followLink = (): boolean => {
    const number = /^#shot=(\d+)$/.exec(location.hash)?.[1];
    if (number) inspector.open(Number(number));
    return number !== undefined;
  };
  listenToKeys(inspector);
  addEventListener("hashchange", followLink);
  if (followLink()) return;
  const [first] = (await api.shots({}, { row: 0 })).rows;
  if (first) inspector.open(first.number);
  else inspector.timeline.stepTicks(0);
});
