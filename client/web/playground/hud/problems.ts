import { route } from "../address.js";
import type { Admin } from "../admin.js";
import { createElement, element } from "./dom.js";

const POLL_MS = 300;
const SLOW_POLL_MS = 2000;

/** An entry of `GET /problems`. */
interface Problem {
  game: string;
  /** Only for an error at run time. */
  room?: string;
  error: string;
  count: number;
}

/** Shows a broken edit, and the errors of the room's rules, for as long as the server has them. It never returns. */
export async function showProblems(admin: Admin): Promise<never> {
  let offered = true;
  let shown = "";
  for (;;) {
    let problems: Problem[] = [];
    let answered = false;
    try {
      const response = await ask(admin, offered);
      offered &&= response?.status !== 204;
      answered = response?.status === 200;
      if (response && answered) ({ problems } = await response.json());
    } catch {
      // The server is away, which the menu says.
    }
    const own = problems.filter(({ room }) => !room || room === admin.room);
    if (JSON.stringify(own) !== shown) element("problems").replaceChildren(...own.map(describe));
    shown = JSON.stringify(own);
    await new Promise((resolve) => setTimeout(resolve, offered && answered && !document.hidden ? POLL_MS : SLOW_POLL_MS));
  }
}

/** A server that others can reach tells its problems only to an admin. */
async function ask(admin: Admin, offered: boolean): Promise<Response | null> {
  if (offered) return fetch(route("problems"), { mode: "same-origin" });
  return admin.unlocked ? admin.problems() : null;
}

function describe({ game, room, error, count }: Problem): HTMLElement {
  const times = count > 1 ? `, ${count} times` : "";
  const title = room ? `The rules have failed${times}` : `Not reloaded, so the last good version of “${game}” plays on`;
  return createElement("li", "panel", createElement("b", "problem", title), createElement("pre", "", error));
}
