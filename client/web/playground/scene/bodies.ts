import { type Body, type Hitbox, type Kind, threeAxes, type Vec3 } from "@hindsight/client";
import * as three from "three";
import { Gun, type GunSpec } from "./gun.js";
import { Hitboxes } from "./hitboxes.js";
import { palette } from "./palette.js";
import { toScene } from "./space.js";

/** A living body to draw. */
export interface DrawnBody {
  body: Pick<Body, "id" | "kind" | "weapon" | "position" | "aim" | "crouch" | "grounded" | "reloading"> &
    Partial<Pick<Body, "prone" | "lean">>;
  hitboxes: Hitbox[];
  side: "ally" | "enemy";
}

/** The parts of a game that bodies are drawn from. */
export interface BodySpecs {
  kinds: (Pick<Kind, "eye"> & Partial<Pick<Kind, "leanReach">>)[];
  weapons: (GunSpec & { muzzle: Vec3 })[];
}

interface BodyModel {
  root: three.Group;
  hitboxes: Hitboxes;
  gun: Gun;
  shadow: three.Mesh;
  hurtLeft: number;
}

const HURT_SECONDS = 0.07;
// Where a gun is held whose weapon shoots from the eye.
const GUN_OFFSET = { x: 0.68, y: -0.08, z: -0.26 };
// A knife or a grenade is held this many metres behind where a muzzle would be.
const HANDHELD_BACK = 0.35;
const DISC = new three.CircleGeometry(0.4, 20).rotateX(-Math.PI / 2).translate(0, 0.02, 0);
const SHADOW = new three.MeshBasicMaterial({ color: palette.edge, transparent: true, opacity: 0.35, depthWrite: false });
const HURT = new three.MeshBasicMaterial({ color: palette.hurt });
const SKINS = { ally: skin(palette.ally), enemy: skin(palette.enemy) };

function skin(colour: string): Record<"head" | "torso" | "limb", three.Material> {
  const shade = (toward: string, share: number): three.Material => {
    const color = new three.Color(colour).lerp(new three.Color(toward), share);
    return new three.MeshPhongMaterial({ color, emissive: color, emissiveIntensity: 0.22, shininess: 50, fog: false });
  };
  return { head: shade("#ffffff", 0.4), torso: shade("#ffffff", 0), limb: shade(palette.edge, 0.45) };
}

/** Returns where a body's eye is, in any stance. */
export function eyeOf(kind: BodySpecs["kinds"][number] | undefined, body: DrawnBody["body"]): Vec3 {
  const { position, aim, crouch, prone = 0, lean = 0 } = body;
  const { standing = 0, crouched = 0, prone: lying } = kind?.eye ?? {};
  const height = three.MathUtils.lerp(three.MathUtils.lerp(standing, crouched, crouch), lying ?? crouched, prone);
  const aside = lean * (kind?.leanReach ?? 0);
  return { x: position.x + aside * Math.sin(aim.yaw), y: position.y - aside * Math.cos(aim.yaw), z: position.z + height };
}

/** Returns the dark disc under a body, to be put at its feet. */
export function groundShadow(): three.Mesh {
  return new three.Mesh(DISC, SHADOW);
}

/** Draws bodies as their hitboxes: all that is seen of one, but for its gun, can be hit. */
export class Bodies extends three.Group {
  readonly #models = new Map<number, BodyModel>();

  constructor(readonly game: BodySpecs) {
    super();
  }

  /** Shows these bodies and no others. `seconds` have passed since the last call. */
  update(drawnBodies: readonly DrawnBody[], seconds: number): void {
    for (const model of this.#models.values()) model.root.visible = false;
    for (const { body, hitboxes, side } of drawnBodies) {
      const model = this.#models.get(body.id) ?? this.#createModel(body.id);
      const hurt = model.hurtLeft > 0;
      model.root.visible = true;
      model.hurtLeft -= seconds;
      model.hitboxes.set(hitboxes, ({ part }) =>
        hurt ? HURT : SKINS[side][part === "head" || part === "torso" ? part : "limb"],
      );
      model.shadow.visible = body.grounded;
      model.shadow.position.copy(toScene(body.position));
      this.#placeGun(model.gun, body, seconds);
    }
  }

  /** Flashes a body's gun, and returns where its muzzle is in the scene, if it is drawn. */
  fire(id: number): three.Vector3 | undefined {
    const muzzle = this.muzzleOf(id);
    if (muzzle) this.#models.get(id)?.gun.fire();
    return muzzle;
  }

  muzzleOf(id: number): three.Vector3 | undefined {
    const model = this.#models.get(id);
    return model?.root.visible ? model.gun.position.clone() : undefined;
  }

  hurt(id: number): void {
    const model = this.#models.get(id);
    if (model?.root.visible) model.hurtLeft = HURT_SECONDS;
  }

  #placeGun(gun: Gun, body: DrawnBody["body"], seconds: number): void {
    const weapon = this.game.weapons[body.weapon];
    gun.update(weapon, seconds);
    gun.quaternion.copy(threeAxes.aim(body.aim));
    gun.position.copy(toScene(weapon?.muzzle.x ? weapon.muzzle : GUN_OFFSET)).applyQuaternion(gun.quaternion);
    gun.position.add(toScene(eyeOf(this.game.kinds[body.kind], body)));
    if (gun.isHandheld) gun.translateZ(HANDHELD_BACK).holdByGrip();
    if (body.reloading) gun.rotateX(-0.4);
  }

  #createModel(id: number): BodyModel {
    const hitboxes = new Hitboxes();
    const gun = new Gun();
    const shadow = groundShadow();
    const model = { root: new three.Group().add(hitboxes, gun, shadow), hitboxes, gun, shadow, hurtLeft: 0 };
    this.#models.set(id, model);
    this.add(model.root);
    return model;
  }
}
