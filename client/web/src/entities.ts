import type { Entity, EntityChanges } from "./types.js";

/**
 * The room's entities. The core sends only those that have changed, so one at rest stays the same object from frame to
 * frame, and a frame in which none has changed shares the list of the one before.
 */
export class EntityTable {
  #list: Entity[] = [];
  #indexes = new Map<number, number>();
  // Whether a frame has #list, which must then be copied before it changes.
  #shared = false;
  // For each entity that has changed since the last takeChanges, what it was then, or null if it did not exist.
  #before = new Map<number, Entity | null>();
  // Those of an earlier match that the page was given, and has not seen removed.
  #ended: Entity[] = [];

  get(id: number): Entity | null {
    return this.#list[this.#indexes.get(id) ?? -1] ?? null;
  }

  /** Returns the entities, in a list that will not change. */
  list(): readonly Entity[] {
    this.#shared = true;
    return this.#list;
  }

  update(removed: number[], changed: Entity[]): void {
    if (this.#shared && removed.length + changed.length > 0) {
      this.#list = this.#list.slice();
      this.#shared = false;
    }
    for (const id of removed) this.#remove(id);
    for (const entity of changed) this.#put(entity);
  }

  /** Removes every entity. One that then comes with the same id is another, so it is added and not changed. */
  clear(): void {
    const ids = this.#list.map(({ id }) => id);
    this.update(ids, []);
    this.#ended = this.takeChanges().removed;
  }

  /** Returns what has changed since the last call, over however many updates. */
  takeChanges(): EntityChanges {
    const changes: EntityChanges = { added: [], changed: [], removed: this.#ended.splice(0) };
    for (const [id, before] of this.#before) {
      const now = this.get(id);
      if (now && before) changes.changed.push(now);
      else if (now) changes.added.push(now);
      else if (before) changes.removed.push(before);
    }
    this.#before.clear();
    return changes;
  }

  #put(entity: Entity): void {
    if (!this.#before.has(entity.id)) this.#before.set(entity.id, this.get(entity.id));
    const index = this.#indexes.get(entity.id) ?? this.#list.length;
    this.#list[index] = entity;
    this.#indexes.set(entity.id, index);
  }

  #remove(id: number): void {
    const index = this.#indexes.get(id);
    if (index === undefined) return;
    // One that came and went unseen is forgotten, so that a hidden tab keeps no more than the room holds.
    if (!this.#before.has(id)) this.#before.set(id, this.get(id));
    else if (this.#before.get(id) === null) this.#before.delete(id);

    this.#indexes.delete(id);
    const last = this.#list.pop();
    if (last && last.id !== id) {
      this.#list[index] = last;
      this.#indexes.set(last.id, index);
    }
  }
}
