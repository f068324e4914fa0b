import { type Client, modelUrl } from "@hindsight/client";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { route } from "./address.js";
import { messageOf } from "./hud/dom.js";
import { keepOnlyModels, loadModel } from "./scene/modelfile.js";
import { plain } from "./words.js";
import type { World } from "./world.js";

/**
 * Gives a world the models that its server offers, each as it arrives. Play goes on meanwhile, and after a failure, with
 * what the core itself has. It returns a sentence for each that cannot be shown.
 */
export async function showModels(client: Client, world: World): Promise<string[]> {
  const { name: room, models = {} } = client.room;
  const addressOf = (hash: string): string => modelUrl(route(`rooms/${encodeURIComponent(room)}`), hash);
  keepOnlyModels([models.level ?? [], Object.values(models.kinds ?? {})].flat().map(addressOf));
  const show = async (hash: string, use: (file: GLTF) => void, failure: string): Promise<string[]> => {
    try {
      const file = await loadModel(addressOf(hash));
      if (!client.closed) use(file);
      return [];
    } catch (error) {
      return [`${failure}: ${messageOf(error)}`];
    }
  };

  const levelFailure = "The textured level did not load, so this is its collision mesh";
  const level = models.level ? show(models.level, ({ scene }) => world.showTextures(scene), levelFailure) : [];
  const hashes = new Map(Object.entries(models.kinds ?? {}));
  const characters = client.game.kinds.map(({ name, character }, kind) => {
    const hash = hashes.get(name);
    const instead = `so each ${plain(name)} is drawn as its hitboxes`;
    if (!character) return [];
    if (!hash) return [`The server does not offer its model, ${instead}.`];
    return show(hash, (file) => world.figures.dress(kind, file), `Its model did not load, ${instead}`);
  });
  return (await Promise.all([level, ...characters])).flat();
}
