import { type Body, type Client, threeAxes } from "@hindsight/client";
import { type CharacterFile, CharacterModel } from "@hindsight/client/three";
import * as three from "three";
import { groundShadow } from "./bodies.js";
import { Gun } from "./gun.js";
import { meshesOf, type Paint, type PaintedMesh } from "./modelfile.js";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

/** The colours that a figure is drawn in: of its side, or of what has just happened to it. */
export type Tint = "ally" | "enemy" | "hurt" | "healed";

// From a wrist to the middle of the fist, in metres along the aim.
const FIST = 0.06;

/** The tinted materials of one character, which all its figures share. */
export class Wardrobe {
  readonly #tinted = new Map<string, Paint>();
  readonly #hasTeamMaterial: boolean;

  constructor(readonly file: CharacterFile) {
    this.#hasTeamMaterial = meshesOf(file.scene).some(({ material }) => isTeamMaterial(material));
  }

  get(source: Paint, tint: Tint): Paint {
    const key = `${tint} ${source.uuid}`;
    const material = this.#tinted.get(key) ?? this.#tint(source, tint);
    this.#tinted.set(key, material);
    return material;
  }

  release(): void {
    for (const material of this.#tinted.values()) material.dispose();
  }

  /** A texture keeps most of its own colours, so it also glows a little in the tint. */
  #tint(source: Paint, tint: Tint): Paint {
    const material = Object.assign(source.clone(), { fog: false });
    const colour = new three.Color(palette[tint]);
    const flashes = tint === "hurt" || tint === "healed";
    if (this.#hasTeamMaterial && !isTeamMaterial(source) && !flashes) return material;
    const share = source.map ? 0.45 : 0.85;
    material.color.lerp(colour, this.#hasTeamMaterial ? 1 : share);
    if (material instanceof three.MeshLambertMaterial && !material.emissiveMap) {
      material.emissive.add(colour.multiplyScalar(flashes ? 0.5 : 0.14));
    }
    return material;
  }
}

function isTeamMaterial({ name }: Paint): boolean {
  return /team/i.test(name);
}

/** One body as its character's model, with its weapon in its right hand. */
export class Figure extends three.Group {
  readonly gun = new Gun();
  readonly model: CharacterModel;
  readonly #shadow = groundShadow();
  readonly #paints: Map<PaintedMesh, Paint>;
  readonly #grip: three.Object3D | null;
  #tint: Tint | null = null;

  constructor(
    readonly client: Pick<Client, "game" | "skeleton">,
    kind: number,
    readonly wardrobe: Wardrobe,
  ) {
    super();
    this.model = new CharacterModel(client, kind, wardrobe.file);
    const meshes = meshesOf(this.model.object);
    this.#paints = new Map(meshes.map((mesh) => [mesh, mesh.material]));
    this.#grip = this.model.node("Grip");
    shareSkeletons(meshes);
    hideProps(this.model, meshes);
    this.add(this.model.object, this.gun, this.#shadow);
  }

  update(body: Body, tint: Tint, seconds: number): void {
    this.model.pose(body);
    if (tint !== this.#tint) {
      for (const [mesh, paint] of this.#paints) mesh.material = this.wardrobe.get(paint, tint);
    }
    this.#tint = tint;
    this.#shadow.visible = body.grounded && body.health > 0 && body.prone < 0.5;
    this.#shadow.position.copy(toScene(body.position));
    this.#placeGun(body, seconds);
  }

  release(): void {
    this.removeFromParent();
    for (const mesh of this.#paints.keys()) {
      if (mesh instanceof three.SkinnedMesh) mesh.skeleton.dispose();
    }
  }

  /** It points along the aim, since rigs do not agree on which way a hand holds one. */
  #placeGun(body: Body, seconds: number): void {
    const { gun } = this;
    const hand = this.#grip ?? this.model.hands.right;
    gun.visible = !!hand && body.health > 0;
    gun.update(this.client.game.weapons[body.weapon], seconds);
    hand?.getWorldPosition(gun.position);
    gun.quaternion.copy(threeAxes.aim(body.aim));
    if (!this.#grip) gun.translateZ(-FIST);
    if (body.reloading) gun.rotateX(-0.4);
    gun.holdByGrip();
  }
}

/** A clone gives each mesh a skeleton of its own, and each of those costs an upload in every frame. */
function shareSkeletons(meshes: readonly three.Mesh[]): void {
  const skinned = meshes.filter((mesh) => mesh instanceof three.SkinnedMesh);
  for (const mesh of skinned) {
    const first = skinned.find(({ skeleton }) => skeleton.boneInverses === mesh.skeleton.boneInverses);
    mesh.skeleton = first?.skeleton ?? mesh.skeleton;
  }
}

/** Many rigs come with every weapon in their hands at once. In one with no skin, a rigid mesh is the hand itself. */
function hideProps({ hands }: CharacterModel, meshes: readonly three.Mesh[]): void {
  if (!meshes.some((mesh) => mesh instanceof three.SkinnedMesh)) return;
  const sockets = [hands.left, hands.right].flatMap((holder) => holder?.parent?.children ?? []);
  for (const mesh of sockets.flatMap(meshesOf)) mesh.visible = mesh instanceof three.SkinnedMesh;
}
