// A game in which two players start on either side of a wall, and what its tests do in a page.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serve, temporary } from "./harness.js";

// A floor, a wall along the X axis that ends at X = 10, and two spawns. The file is on the axes of three.js.
const LEVEL = [
  ...["v -20 0 -20", "v -20 0 20", "v 20 0 20", "v 20 0 -20", "f 1 2 3 4"],
  ...[0, 6].flatMap((up) => [`v -0.5 ${up} -10`, `v -0.5 ${up} 20`, `v 0.5 ${up} 20`, `v 0.5 ${up} -10`]),
  ...["f 5 6 10 9", "f 6 7 11 10", "f 7 8 12 11", "f 8 5 9 12", "f 9 10 11 12"],
  ...[-4, 4].flatMap((x, i) => [`o spawn_${i}`, `v ${x - 0.1} 0 0`, `v ${x + 0.1} 0 0`, `v ${x} 0.1 0`, "f -3 -2 -1"]),
].join("\n");

// Nobody respawns while a test runs.
const GAME = `name = "wall"
level = { file = "wall.obj" }
rules = { mode = "deathmatch", respawn_delay = "5m" }
net = { max_rewind = "2s", sight = true }
weapon = [{ name = "rifle", mode = "automatic", interval = "200ms", magazine = 1000, damage = 1000 }]
`;

export async function serveWall(t) {
  const folder = await temporary(t);
  await writeFile(join(folder, "wall.obj"), LEVEL);
  await writeFile(join(folder, "game.toml"), GAME);
  return serve(t, ["--game", join(folder, "game.toml")]);
}

/** Runs in a page of `players`: walks past the end of the wall, and shoots a player dead. */
export async function ambush(id) {
  me.act = ({ self: { position } }) => {
    const heading = Math.atan2(-position.y, 16 - position.x);
    const { yaw } = me.client.input;
    const pace = Math.min(1, Math.hypot(16 - position.x, position.y) / 2);
    const target = me.sees(id);
    me.client.setInput({ forward: pace * Math.cos(heading - yaw), right: -pace * Math.sin(heading - yaw) });
    me.client.setInput({ trigger: !!target && me.client.preview()?.target === id });
    if (target) me.aimAt(target);
  };
  await until(() => me.all("kill").length > 0);
  me.act = () => me.client.setInput({ forward: 0, right: 0, trigger: false });
}
