// The menu: joins a room of the page's own origin, and comes back with the reason when the client closes.
import { type Client, type Events, JoinError, type Options } from "@hindsight/client";
import { Admin } from "./admin.js";
import { AdminPanel } from "./hud/adminpanel.js";
import { element, messageOf, setText } from "./hud/dom.js";
import { showProblems } from "./hud/problems.js";
import { Joiner } from "./joiner.js";
import { play } from "./play.js";
import { Renderer } from "./scene/renderer.js";

const query = new URLSearchParams(location.search);
// connect checks the transport's name.
const transport = (query.get("transport") || "auto") as Options["transport"];
const joiner = new Joiner({ room: query.get("room"), game: query.get("game") }, transport);
const adminPanel = new AdminPanel(new Admin(joiner.roomName));
const nameField = element("name", HTMLInputElement);
const button = element("play", HTMLButtonElement);
const watchButton = element("watch", HTMLButtonElement);
const name = (): string => nameField.value.trim() || nameField.placeholder;
let renderer: Renderer | undefined;
let joins = 0;

nameField.value = query.get("name") ?? "";
setText("room", joiner.label);
button.disabled = false;
watchButton.disabled = false;
element("join").addEventListener("submit", (event) => {
  event.preventDefault();
  joiner.spectator = event.submitter === watchButton;
  void join("Joining…", () => joiner.join(name()));
});
addEventListener("hashchange", resumeIfSeated);
void resumeIfSeated();
void showProblems(adminPanel.admin);

/** Goes straight back to a seat that is waiting, as after a reload. */
async function resumeIfSeated(): Promise<void> {
  const before = joins;
  const { resumable, problem } = await joiner.check();
  if (button.disabled || joins !== before) return; // the player was quicker
  if (resumable) await join("Rejoining…", () => joiner.join(name()));
  else setText("reason", problem);
}

async function join(label: string, connect: () => Promise<Client>): Promise<void> {
  let client: Client | undefined;
  joins += 1;
  button.disabled = true;
  watchButton.disabled = true;
  setText("play", label);
  setText("reason", "");
  try {
    renderer ??= new Renderer(element("view", HTMLCanvasElement));
    client = await connect();
    if (client.closed) throw new JoinError(client.closed.reason, client.closed.message);
    adminPanel.admin.room = joiner.roomName;
    setText("room", joiner.label);
    const { grace } = client;
    client.on("close", (close) => onClose(close, grace));
    element("menu").hidden = true;
    element("hud").hidden = false;
    nameField.blur();
    play(client, renderer, adminPanel);
  } catch (error) {
    client?.leave();
    showMenu("Try again", explain("Could not join", error instanceof JoinError ? error.reason : "", messageOf(error)));
  }
}

function onClose({ reason, message }: Events["close"], grace: number): void {
  showMenu("Rejoin", reason === "left" ? "" : explain("Disconnected", reason, message));
  if (reason === "lost" && grace > 0) void join("Reconnecting…", () => joiner.rejoin(name(), grace));
}

function explain(what: string, reason: string, message: string): string {
  return `${what}${reason && ` (${reason.replaceAll("_", " ")})`}${message && `: ${message}`}`;
}

function showMenu(action: string, reason: string): void {
  element("hud").hidden = true;
  element("menu").hidden = false;
  setText("play", action);
  setText("reason", reason);
  button.disabled = false;
  watchButton.disabled = false;
  button.focus();
}
