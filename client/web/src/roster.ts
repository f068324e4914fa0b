import type { Fields, Player, PlayerFields } from "./types.js";

const NO_FIELDS: Fields = Object.freeze({});

/** The players. Their scores come in events, and their fields with the core's steps. */
export class Roster {
  players: ReadonlyMap<number, Player> = new Map();
  readonly #fields = new Map<number, Fields>();

  setFields(changes: PlayerFields[]): void {
    for (const { id, fields } of changes) this.#fields.set(id, fields);
  }

  forgetFields(): void {
    this.#fields.clear();
  }

  fieldsOf(id: number): Fields {
    return this.#fields.get(id) ?? NO_FIELDS;
  }

  /** Replaces the players, and returns them with their fields. */
  setPlayers(rows: Omit<Player, "fields">[]): Player[] {
    const players = rows.map((row) => ({ ...row, fields: this.fieldsOf(row.id) }));
    this.players = new Map(players.map((player) => [player.id, player]));
    return players;
  }
}
