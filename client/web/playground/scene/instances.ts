import * as three from "three";

const FIRST_CAPACITY = 4;

/** One copy of a shape. */
export interface Instance {
  matrix: three.Matrix4;
  colour: three.Color;
  /** The share of its health that it has lost. */
  damage: number;
  /** The time on the scene's clock. */
  hitAt: number;
}

/** Any number of copies of one shape, by id, in one draw call. Those that do not change cost no work in a frame. */
export class Instances extends three.Group {
  readonly #ids: number[] = [];
  readonly #copies = new Map<number, { index: number; instance: Instance }>();
  #mesh: three.InstancedMesh;

  /** It takes over the geometry, and gives it the attribute `status`: damage and the time of the last hit. */
  constructor(
    readonly geometry: three.BufferGeometry,
    readonly material: three.Material,
  ) {
    super();
    this.#mesh = this.#allocate(FIRST_CAPACITY);
  }

  set(id: number, instance: Instance): void {
    const index = this.#copies.get(id)?.index ?? this.#ids.push(id) - 1;
    this.#copies.set(id, { index, instance });
    if (index < this.#mesh.instanceMatrix.count) {
      this.#write(index, instance);
      return;
    }
    this.release();
    this.#mesh = this.#allocate(2 * index);
    for (const copy of this.#copies.values()) this.#write(copy.index, copy.instance);
  }

  delete(id: number): void {
    const gone = this.#copies.get(id);
    if (!gone) return;
    const lastId = this.#ids.pop() ?? id;
    const last = this.#copies.get(lastId) ?? gone;
    this.#copies.delete(id);
    if (last !== gone) {
      last.index = gone.index;
      this.#ids[gone.index] = lastId;
    }
    this.#write(last.index, last.instance);
  }

  release(): void {
    this.#mesh.removeFromParent().dispose();
    this.geometry.dispose();
  }

  #write(index: number, { matrix, colour, damage, hitAt }: Instance): void {
    const mesh = this.#mesh;
    const status = this.geometry.getAttribute("status");
    mesh.setMatrixAt(index, matrix);
    mesh.setColorAt(index, colour);
    status.setXY(index, damage, hitAt);
    for (const attribute of [mesh.instanceMatrix, mesh.instanceColor, status]) {
      if (attribute) attribute.needsUpdate = true;
    }
    mesh.count = this.#ids.length;
    this.visible = mesh.count > 0;
  }

  #allocate(capacity: number): three.InstancedMesh {
    this.geometry.setAttribute("status", new three.InstancedBufferAttribute(new Float32Array(2 * capacity), 2));
    const mesh = new three.InstancedMesh(this.geometry, this.material, capacity);
    mesh.count = 0;
    mesh.receiveShadow = true;
    mesh.frustumCulled = false; // its bounds would have to be found again with every change
    this.add(mesh);
    return mesh;
  }
}
