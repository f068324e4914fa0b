// Draws everything with plain shapes. Put your own models here, exactly where the frame has them: that is where shots hit.
import { threeAxes as axes, type Body, type Client, type Frame, type Shot, type Vec3 } from "@hindsight/client";
import * as THREE from "three";

const SKY = "#9cc2e5";
/** By team, from 0 for none. */
const TEAM_COLOURS = ["#f08a24", "#e0443c", "#3478e5"];
const TRACER_MS = 60;
const UP = new THREE.Vector3(0, 1, 0);

/** The scene of one game on one level. */
export class World {
  readonly scene = new THREE.Scene();
  readonly #client: Client;
  /** What a frame has, by a key. Whatever the next frame lacks is removed. */
  readonly #meshes = new Map<string, THREE.Mesh>();
  readonly #drawn = new Set<string>();
  #tracers: { from: Vec3; to: Vec3; until: number }[] = [];

  constructor(client: Client) {
    this.#client = client;
    const sun = new THREE.DirectionalLight("white", 1.4);
    sun.position.set(2, 4, 1);
    this.scene.background = new THREE.Color(SKY);
    this.scene.fog = new THREE.Fog(SKY, 10, 200);
    this.scene.add(sun, new THREE.HemisphereLight("white", "#9098a8", 1.8));

    for (const { triangles, blocks } of client.level().surfaces) {
      if (blocks.bodies && !blocks.shots && !blocks.sight) continue; // an invisible wall
      const mesh = newMesh(geometryOf(triangles), "#b4bcc6");
      const edges = new THREE.LineSegments(new THREE.EdgesGeometry(mesh.geometry, 30));
      edges.material = new THREE.LineBasicMaterial({ color: "#4d5661" });
      if (blocks.shots && !blocks.sight) mesh.material.setValues({ transparent: true, opacity: 0.3 }); // glass
      this.scene.add(mesh, edges);
    }
  }

  /** Shows where the bullets of a hitscan shot went. Projectiles are in each frame instead. */
  addTracers({ origin, ends }: Shot): void {
    const from = { ...origin, z: origin.z - 0.3 }; // below the eye, so that the shooter sees it too
    for (const to of ends) this.#tracers.push({ from, to, until: performance.now() + TRACER_MS });
  }

  update(frame: Frame): void {
    this.#drawn.clear();
    const bodies = this.#client.game.view === "first" ? frame.others : [frame.self, ...frame.others];
    for (const body of bodies) {
      if (body.health > 0) this.#drawBody(body);
    }
    for (const entity of frame.entities) {
      if (!entity.active || entity.hidden) continue;
      const shape = (): THREE.BufferGeometry => geometryOf(this.#client.shape(entity));
      const mesh = this.#draw(`entity ${entity.id} ${entity.kind}`, TEAM_COLOURS[entity.team], shape);
      mesh.position.copy(axes.vec(entity.position));
      mesh.quaternion.copy(axes.quat(entity.facing));
    }
    for (const [i, { min, max }] of frame.covers.entries()) {
      const box = new THREE.Box3().setFromPoints([point(min), point(max)]);
      const mesh = this.#draw(`cover ${i}`, "#6b7785", () => new THREE.BoxGeometry());
      box.getCenter(mesh.position);
      box.getSize(mesh.scale);
    }
    for (const [i, { position }] of frame.projectiles.entries()) {
      this.#draw(`projectile ${i}`, "yellow", () => new THREE.SphereGeometry(0.1)).position.copy(axes.vec(position));
    }
    this.#tracers = this.#tracers.filter(({ until }) => until > performance.now());
    for (const [i, { from, to }] of this.#tracers.entries()) this.#drawCapsule(`tracer ${i}`, "yellow", from, to, 0.004);

    for (const [key, mesh] of this.#meshes) {
      if (this.#drawn.has(key)) continue;
      free(mesh.removeFromParent());
      this.#meshes.delete(key);
    }
  }

  /** Frees what the scene holds on the GPU. */
  dispose(): void {
    this.scene.traverse(free);
  }

  /** A body is drawn as the hitboxes that the server tests. */
  #drawBody(body: Body): void {
    for (const [i, { a, b, radius }] of this.#client.hitboxes(body).entries()) {
      this.#drawCapsule(`body ${body.id} ${i}`, TEAM_COLOURS[body.team], a, b, radius);
    }
  }

  #drawCapsule(key: string, colour: string | undefined, a: Vec3, b: Vec3, radius: number): void {
    const along = point(b).sub(point(a));
    const length = along.length();
    const shape = (): THREE.BufferGeometry => new THREE.CapsuleGeometry(radius, length);
    const mesh = this.#draw(`${key} ${radius} ${length.toFixed(2)}`, colour, shape);
    mesh.position.lerpVectors(point(a), point(b), 0.5);
    if (length > 0) mesh.quaternion.setFromUnitVectors(UP, along.normalize());
  }

  /** Returns the mesh that has a key, and makes it if the last frame had none. */
  #draw(key: string, colour: string | undefined, shape: () => THREE.BufferGeometry): THREE.Mesh {
    const id = `${key} ${colour}`;
    this.#drawn.add(id);
    let mesh = this.#meshes.get(id);
    if (!mesh) {
      mesh = newMesh(shape(), colour ?? "white");
      this.#meshes.set(id, mesh);
      this.scene.add(mesh);
    }
    return mesh;
  }
}

function point(position: Vec3): THREE.Vector3 {
  return new THREE.Vector3().copy(axes.vec(position));
}

function geometryOf(triangles: Float32Array): THREE.BufferGeometry {
  return new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(axes.triangles(triangles), 3));
}

function newMesh(geometry: THREE.BufferGeometry, color: string): THREE.Mesh<THREE.BufferGeometry, THREE.Material> {
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color, flatShading: true }));
}

function free(object: THREE.Object3D): void {
  if (object instanceof THREE.Mesh || object instanceof THREE.LineSegments) {
    object.geometry.dispose();
    object.material.dispose();
  }
}
