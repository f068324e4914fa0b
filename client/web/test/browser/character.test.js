import { FIGURE, proveCharacter } from "../character.js";
import { browserTest, LONG } from "../harness.js";

browserTest("the built-in figure is where its hitboxes are", (t) => proveCharacter(t, { ...FIGURE, framesEach: LONG ? 60 : 4 }));
