import type { Client, Entity, Frame, Game, Vec3 } from "@hindsight/client";
import { sideOfTeam } from "../roster.js";
import { kindNamed } from "../words.js";

/** The kinds of entity that capture the flag draws itself. */
export const FLAG_KINDS = ["flag", "base"];

/** One team's flag, as a frame shows it. */
export interface TeamFlag {
  entity: Entity;
  side: "ally" | "enemy";
  state: "home" | "carried" | "dropped";
  /** Where it belongs, if the game says. */
  base: Vec3 | undefined;
}

/** Whether a game has flags that can be at home, carried and dropped, as those of `ctf` do. */
export function hasFlags(game: Game): boolean {
  const state = kindNamed(game, "flag")?.fields.find(({ name }) => name === "state");
  return ["home", "carried", "dropped"].every((choice) => state?.choices.includes(choice));
}

export function flagsIn(client: Client, { entities }: Frame): TeamFlag[] {
  return entities
    .filter(({ kind }) => kind === "flag")
    .map((entity) => {
      const resting = entity.fields.state === "home" ? "home" : "dropped";
      return {
        entity,
        side: sideOfTeam(client, entity.team),
        state: entity.carrier === null ? resting : "carried",
        base: entities.find(({ kind, team }) => kind === "base" && team === entity.team)?.position,
      };
    });
}
