// The front door: joins a room of the page's own origin, and comes back with the reason when the client closes.
import { type Client, connect, findRoom, JoinError, type Options } from "@hindsight/client";
import { Admin } from "./admin.js";
import { element, messageOf, write } from "./hud/dom.js";
import { Lab } from "./hud/lab.js";
import { play } from "./play.js";
import { Stage } from "./scene/stage.js";

const query = new URLSearchParams(location.search);
const roomName = query.get("room") || "main";
const lab = new Lab(new Admin(roomName));
const nameField = element("name", HTMLInputElement);
const button = element("play", HTMLButtonElement);
let stage: Stage | undefined;

nameField.value = query.get("name") ?? "";
write("room", roomName);
button.disabled = false;
element("join").addEventListener("submit", (event) => {
  event.preventDefault();
  void join();
});

async function join(): Promise<void> {
  let client: Client | undefined;
  button.disabled = true;
  write("play", "Joining…");
  write("reason", "");
  try {
    stage ??= new Stage(element("view", HTMLCanvasElement));
    client = await enter();
    if (client.closed) throw new JoinError(client.closed.reason, client.closed.message);
    client.on("close", ({ reason, message }) =>
      showDoor("Rejoin", reason === "left" ? "" : explain("Disconnected", reason, message)),
    );
    element("door").hidden = true;
    element("hud").hidden = false;
    nameField.blur();
    play(client, stage, lab);
  } catch (error) {
    client?.leave();
    showDoor("Try again", explain("Could not join", error instanceof JoinError ? error.reason : "", messageOf(error)));
  }
}

async function enter(): Promise<Client> {
  const address = `${location.origin}/rooms/${encodeURIComponent(roomName)}`;
  const { dialect, gm } = await findRoom(address);
  if (dialect === "legacy") {
    const advice = "Serve deathmatch, teams or coop to play here.";
    throw new Error(`this room plays ${gm} in the legacy dialect, which needs that game's own client. ${advice}`);
  }
  // connect checks the transport's name.
  const transport = (query.get("transport") || "auto") as Options["transport"];
  return connect(address, { name: nameField.value.trim() || nameField.placeholder, evidence: true, transport });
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
