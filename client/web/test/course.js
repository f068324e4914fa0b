// A game with one lane for each thing that a client must predict, in a room that is full of entities.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { serve, temporary } from "./harness.js";

export const ENTITIES = 4096;
const COINS = ENTITIES - 4; // besides the door, the crate, the kit and the flag

const GAME = `name = "course"
level = { file = "course.obj" }
rules = { mode = "deathmatch" }
net = { max_rewind = "2s" }
surface = [{ match = "glass", blocks = ["bodies", "shots"] }]
volume = [{ match = "pad", launch = [0, 0, 8] }, { match = "ladder", climb = 3 }]
marker = [{ match = "flag", properties = { team = 2, state = "dropped", heat = 0.5, code = 7 } }]

[players]
fields = { captures = "0..99", code = { type = "3..9", seen_by = "owner" } }

[[body]]
name = "runner"
health = 100000

[[body.state]]
name = "dash"
on = "dash"
lasts = "200ms"
cooldown = "500ms"
impulse = [18, 0, 0]

[[weapon]]
name = "launcher"
interval = "1s"
magazine = 1000
damage = 10
projectile = { speed = 25, lifetime = "2s" }
splash = { radius = 3, damage = 1, push = 10 }

[[weapon]]
name = "rifle"
interval = "100ms"
magazine = 1000
damage = 10

[[loadout]]
name = "light"
weapons = ["launcher"]

[[entity]]
name = "coin"
at = "coin*"

[[entity]]
name = "flag"
at = "flag"
size = [1, 1, 2]
fields = { state = ["home", "dropped"], lit = "flag", heat = "0.0..1.0", holder = "body", code = { type = "0..9", seen_by = "team" } }

[[entity]]
name = "crate"
shape = "crate"
blocks = ["bodies", "shots"]
health = 100000

[[pickup]]
name = "kit"
at = "kit"
gives = { weapon = "rifle", armour = 50, speed = 0.5, lasts = "5m" }
respawn = "1h"

[[door]]
name = "door"
shape = "door"
travel = [30, 0, 0]
move = "1m"
opens = ["near"]
reach = 4
`;

/** Returns the level as OBJ, from points on the world's axes. */
function level() {
  const vertex = (x, y, z) => `v ${-y} ${z} ${-x}`;
  const point = (name, ...at) => [`o ${name}`, vertex(...at), "p -1"];
  const faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "3 7 8 4", "1 5 7 3", "2 4 8 6"];
  const box = (name, xs, ys, zs) => [
    `o ${name}`,
    ...zs.flatMap((z) => ys.flatMap((y) => xs.map((x) => vertex(x, y, z)))),
    ...faces.map((face) => `f ${face.replaceAll(/\d/g, (corner) => corner - 9)}`),
  ];
  return [
    box("floor", [-50, 50], [-50, 50], [-1, 0]),
    point("spawn", 0, 0, 0),
    box("pad", [-1, 1], [3, 5], [0, 0.3]),
    box("wall", [2, 3], [7, 9], [0, 12]),
    box("ladder", [1.5, 2], [7, 9], [0, 12]),
    box("door", [2, 2.5], [14, 18], [0, 3]),
    box("glass", [-20, -19], [-5, 5], [0, 3]),
    box("crate", [-9, -7], [19, 21], [0, 3]),
    point("kit", -2, 20, 0),
    point("flag", -10, 10, 0),
    ...Array.from({ length: COINS }, (_, i) => point(`coin${i}`, -45 + (i % 64) / 4, -45 + Math.floor(i / 64) / 4, 0)),
  ]
    .flat()
    .join("\n");
}

export async function serveCourse(t) {
  const folder = await temporary(t);
  await writeFile(join(folder, "course.obj"), level());
  await writeFile(join(folder, "game.toml"), GAME);
  return serve(t, ["--game", join(folder, "game.toml")]);
}
