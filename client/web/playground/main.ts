// The front door: joins a room of the page's own origin, and comes back with the reason when the client closes.
import { type Client, type Events, JoinError, type Options } from "@hindsight/client";
import { Admin } from "./admin.js";
import { Lab } from "./hud/adminpanel.js";
import { element, messageOf, write } from "./hud/dom.js";
import { Entry } from "./joiner.js";
import { play } from "./play.js";
import { Stage } from "./scene/renderer.js";

const query = new URLSearchParams(location.search);
const roomName = query.get("room") || "main";
const lab = new Lab(new Admin(roomName));
// connect checks the transport's name.
const entry = new Entry(roomName, (query.get("transport") || "auto") as Options["transport"]);
const nameField = element("name", HTMLInputElement);
const button = element("play", HTMLButtonElement);
const name = (): string => nameField.value.trim() || nameField.placeholder;
let stage: Stage | undefined;
let joins = 0;

nameField.value = query.get("name") ?? "";
write("room", roomName);
button.disabled = false;
element("join").addEventListener("submit", (event) => {
  event.preventDefault();
  void join("Joining…", () => entry.enter(name()));
});
addEventListener("hashchange", arrive);
void arrive();

/** Goes straight back to a seat that is waiting, as after a reload. */
async function arrive(): Promise<void> {
  const before = joins;
  const { seated, obstacle } = await entry.look();
  if (button.disabled || joins !== before) return; // the player was quicker
  if (seated) await join("Rejoining…", () => entry.enter(name()));
  else write("reason", obstacle);
}

async function join(doing: string, enter: () => Promise<Client>): Promise<void> {
  let client: Client | undefined;
  joins++;
  button.disabled = true;
  write("play", doing);
  write("reason", "");
  try {
    stage ??= new Stage(element("view", HTMLCanvasElement));
    client = await enter();
    if (client.closed) throw new JoinError(client.closed.reason, client.closed.message);
    const { grace } = client;
    client.on("close", (close) => closed(close, grace));
    element("door").hidden = true;
    element("hud").hidden = false;
    nameField.blur();
    play(client, stage, lab);
  } catch (error) {
    client?.leave();
    showDoor("Try again", explain("Could not join", error instanceof JoinError ? error.reason : "", messageOf(error)));
  }
}

function closed({ reason, message }: Events["close"], grace: number): void {
  showDoor("Rejoin", reason === "left" ? "" : explain("Disconnected", reason, message));
  if (reason === "lost" && grace > 0) void join("Reconnecting…", () => entry.reenter(name(), grace));
}

function explain(what: string, reason: string, message: string): string {
  return `${what}${reason && ` (${reason.replaceAll("_", " ")})`}${message && `: ${message}`}`;
}

function showDoor(action: string, reason: string): void {
  element("hud").hidden = true;
  element("door").hidden = false;
  write("play", action);
  write("reason", reason);
  button.disabled = false;
  button.focus();
}
