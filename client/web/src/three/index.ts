// The only entry of the package that imports three.js.
export { CharacterModel, type CharacterModelOptions } from "./model.js";
export type { CharacterFile } from "./nodes.js";
