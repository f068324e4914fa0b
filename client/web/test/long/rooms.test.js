// What the playground shows to a player whom the rules refuse.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { browserTest, launch, serve, shows, temporary, visit } from "../harness.js";

const GAME = `name = "club"
rules = { mode = "deathmatch", script = "rules.ts" }
weapon = [{ name = "rifle", interval = "100ms", damage = 10 }]
`;
const RULES = `import { type Candidate, Deathmatch, type Room } from "hindsight";
export default class Club extends Deathmatch {
  override admit(room: Room, who: Candidate) {
    return who.name + " is no member of " + room.roomName();
  }
}
`;

browserTest("the playground shows the rules' reason for a refusal, as text", async (t) => {
  const folder = await temporary(t);
  await writeFile(join(folder, "game.toml"), GAME);
  await writeFile(join(folder, "rules.ts"), RULES);
  const [browser, { room }] = await Promise.all([launch(t), serve(t, ["--game", join(folder, "game.toml")])]);
  const page = await visit(t, browser, new URL(`/?name=${encodeURIComponent("<b>Eve</b>")}`, room).href);
  page.setDefaultTimeout(60_000);
  await page.click("#play");
  await shows(page, "#reason", "Could not join (refused): <b>Eve</b> is no member of main");
});
