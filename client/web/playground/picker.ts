import { type Client, type Entity, type Frame, type Preview, type Surface, threeAxes, type Volume } from "@hindsight/client";
import { type Camera, Matrix4, Quaternion, Ray, Raycaster, type Vector2, Vector3 } from "three";
import { drawnBox } from "./scene/entities.js";
import type { Markup } from "./scene/markup.js";
import { toScene } from "./scene/space.js";
import type { Volumes } from "./scene/volumes.js";
import { kindNamed } from "./words.js";

/** What the crosshair is on, if that is not a body or plain level. */
export type Picked = { entity: Entity } | { volume: Volume } | { surface: Surface };

// Metres within which an entity or a volume has a label, and a surface.
const RANGE = 40;
const SURFACE_RANGE = 10;
// The surface that ends a shot is this near to its end, in metres.
const MARGIN = 0.1;

/** Finds what the player is looking at. The SDK's preview knows what stops a shot, and this adds what does not. */
export class Picker {
  readonly #caster = new Raycaster();

  constructor(
    readonly client: Client,
    readonly markup: Markup,
    readonly volumes: Volumes,
  ) {}

  /** Takes from a preview a target that is behind a thin wall, which the crosshair must not give away. */
  withoutUnseen(preview: Preview | null): Preview | null {
    if (!preview || preview.target === null) return preview;
    const faces = this.markup.thinFacesBetween(toScene(preview.origin), toScene(preview.end));
    return faces.some(({ opaque }) => opaque) ? { ...preview, target: null, hitbox: null } : preview;
  }

  pick(frame: Frame, preview: Preview, pointer: Vector2, camera: Camera): Picked | null {
    if (preview.target !== null) return null;
    const struck = this.client.entity(preview.entity);
    if (struck) return { entity: struck };

    const caster = this.#caster;
    const topDown = this.client.game.view === "top-down";
    caster.setFromCamera(pointer, camera);
    caster.far = topDown ? Infinity : Math.min(toScene(preview.end).distanceTo(caster.ray.origin) + MARGIN, RANGE);
    const found = [this.#pickEntity(frame), this.volumes.pick(caster)].filter((hit) => hit !== null);
    caster.far = Math.min(caster.far, SURFACE_RANGE);
    return found.sort((a, b) => a.distance - b.distance)[0] ?? this.markup.pick(caster);
  }

  #pickEntity({ entities, self }: Frame): { entity: Entity; distance: number } | null {
    const { ray, far } = this.#caster;
    const origin = threeAxes.from(ray.origin);
    const worldRay = new Ray(new Vector3().copy(origin), new Vector3().copy(threeAxes.from(ray.direction)));
    const point = new Vector3();
    let nearest = null;
    for (const entity of entities) {
      // Most are ruled out by a sphere, which is quick.
      const radius = 1.5 + point.copy(entity.box.min).length() + point.copy(entity.box.max).length();
      if (worldRay.distanceSqToPoint(point.copy(entity.position)) > radius ** 2) continue;
      if (worldRay.origin.distanceTo(point) - radius > (nearest?.distance ?? far)) continue;
      if (entity.hidden || entity.carrier === self.id) continue;
      const distance = this.#distanceTo(entity);
      if (distance < (nearest?.distance ?? far)) nearest = { entity, distance };
    }
    return nearest;
  }

  /** Returns how far along the ray an entity's box is, or Infinity if the ray misses it or starts in it. */
  #distanceTo(entity: Entity): number {
    const turn = new Quaternion().copy(threeAxes.quat(entity.facing));
    const placement = new Matrix4().makeRotationFromQuaternion(turn).setPosition(toScene(entity.position));
    const ray = this.#caster.ray.clone().applyMatrix4(placement.invert());
    const box = drawnBox(entity, kindNamed(this.client.game, entity.kind));
    const point = box.containsPoint(ray.origin) ? null : ray.intersectBox(box, new Vector3());
    return point?.distanceTo(ray.origin) ?? Infinity;
  }
}
