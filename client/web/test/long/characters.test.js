// Public rigs that are not ours, from a folder beside the checkout.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { proveCharacter } from "../character.js";
import { browserTest, ROOT } from "../harness.js";

const RIGS = [
  {
    name: "quaternius",
    file: "quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
    skin: { median: 0.01, p95: 0.05, max: 0.15 },
    plainActs: ["idle", "run", "back", "jump", "crouch", "crouch walk"],
    rebaked: { why: "a loop with a gap of 2.3 cm was closed", clips: ["Jog_Fwd_Loop"], from: 0.68, metres: 0.05 },
  },
  {
    name: "rogue",
    file: "kaykit-rogue/Rogue.glb",
    skin: { median: 0.01, p95: 0.08, max: 0.15 }, // its hair stands out from a large head
    plainActs: ["idle", "run", "back", "left", "right"], // its jump is lowered, since the body does the rising
    rebaked: {
      why: "the root bone, which is baked into the hips, turns by 120° in a fade",
      clips: ["Running_Strafe_Left", "Running_Strafe_Right"],
      from: 0,
      metres: 0.15,
    },
  },
];

for (const { file, ...rig } of RIGS) {
  const path = join(ROOT, "../shared/characters", file);
  const prove = (t, changes) =>
    existsSync(path) ? proveCharacter(t, { ...rig, framesEach: 60, ...changes }) : t.skip(`there is no ${path}`);

  browserTest(`${file} is where its hitboxes are`, (t) => prove(t, { character: JSON.stringify(path), plainActs: [] }));

  // No clip of the file shows an aiming pose that is laid over a gait.
  const character = `{ file = ${JSON.stringify(path)}, clips = { aim = false } }`;
  browserTest(`${file} is there with no aiming pose too`, (t) => prove(t, { name: `${rig.name}-unarmed`, character }));
}
