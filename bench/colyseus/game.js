// Reads the game that package bench/internal/colyseus has written, and indexes its level.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";

export function loadGame(folder) {
  const game = JSON.parse(readFileSync(join(folder, "game.json"), "utf8"));
  game.bodyWalls = loadWalls(join(folder, "bodies.f32"));
  game.shotWalls = game.shotsDiffer ? loadWalls(join(folder, "shots.f32")) : game.bodyWalls;
  return game;
}

function loadWalls(file) {
  const corners = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(corners, 3));
  return new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 2 });
}

/** Returns how far a ray goes before it meets a wall, and reach if it meets none. */
export function castRay(walls, ray, reach) {
  return walls.raycastFirst(ray, DoubleSide, 0, reach)?.distance ?? reach;
}

const line = new Ray();

/** Reports whether no wall is between two points. */
export function isClear(walls, from, to) {
  const distance = from.distanceTo(to);
  line.origin.copy(from);
  line.direction.subVectors(to, from).normalize();
  return castRay(walls, line, distance) === distance;
}
