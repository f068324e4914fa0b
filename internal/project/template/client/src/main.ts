// Joins a room, and then each frame sends the input and draws what the SDK returns.
import { quickPlay } from "@hindsight/client";
import { WebGLRenderer } from "three";
import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { drawStatus, say, showNews } from "./hud.js";
import { World } from "./world.js";

// For another server, set VITE_SERVER when you build, or add ?server=http://host:port to the page's address.
const query = new URLSearchParams(location.search);
const server = query.get("server") ?? import.meta.env.VITE_SERVER ?? "http://127.0.0.1:4433";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const renderer = new WebGLRenderer({ canvas, antialias: true });

const client = await quickPlay(server, { name: query.get("name") ?? "Player" }).catch((error: Error) => {
  say(error.message);
  throw error;
});

const camera = new Camera(client);
const controls = new Controls(client, canvas, camera);
let world = new World(client);
showNews(client);

// The server has reloaded the game or changed the level. The client stays connected, and has the new ones.
client.on("game", () => {
  world.dispose();
  world = new World(client);
});
client.on("shot", (shot) => world.addTracers(shot));
client.on("warning", ({ message }) => console.warn(message));

// A mode with a lobby waits until everyone is ready. This client has no lobby screen, so it always is.
client.on("state", ({ key, text }) => {
  if (key === "phase" && text === "lobby") client.send("ready", "1");
});

function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
}
addEventListener("resize", resize);
resize();

renderer.setAnimationLoop(() => {
  controls.update();
  const frame = client.frame();
  if (!frame) return;
  camera.update(frame);
  world.update(frame);
  drawStatus(client, frame);
  renderer.render(world.scene, camera.lens);
});
