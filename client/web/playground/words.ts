// What the page calls the things of a game, from what the SDK says of them.
import type { Blocks, Client, Contents, EntityKind, FieldSpec, Fields, FieldValue, Game, Volume } from "@hindsight/client";
import { nameOf } from "./roster.js";

// A volume that does this much damage in a second is meant to kill at once.
const FATAL_DAMAGE = 1e6;
// Ammo for more weapons than this would make a caption as wide as the view.
const MAX_AMMO_IN_CAPTION = 2;

/** Makes a name from a game file fit to read. */
export function plain(name: string): string {
  return name.replaceAll("_", " ");
}

export function kindNamed(game: Game, name: string): EntityKind | undefined {
  return game.entityKinds.find((kind) => kind.name === name);
}

export function describeContents(game: Game, gives: Contents): string {
  const weapon = (index: number): string => plain(game.weapons[index]?.name ?? "weapon");
  const parts = [
    ...gives.weapons.map(weapon),
    gives.health > 0 && `+${gives.health} health`,
    gives.overheal > 0 && `+${gives.overheal} overheal`,
    gives.armour > 0 && `+${gives.armour} armour`,
    ...gives.ammo.map((rounds) => `+${rounds.count} ${weapon(rounds.weapon)} ammo`),
    gives.state !== null && plain(gives.state),
    gives.speed !== 1 && describeSpeed(gives.speed),
    gives.stuns && "stun",
  ];
  return parts.filter(Boolean).join(", ");
}

/** Says what a pickup gives, or else what it is called. */
export function describePickup(game: Game, { name, gives }: EntityKind): string {
  if (gives && gives.ammo.length > MAX_AMMO_IN_CAPTION) {
    return [describeContents(game, { ...gives, ammo: [] }), "ammo"].filter(Boolean).join(", ");
  }
  return (gives && describeContents(game, gives)) || plain(name);
}

export function describeSpeed(scale: number): string {
  return `${Math.round(100 * scale)}% speed`;
}

export function describeBlocks(blocks: Blocks): string {
  const stopped = (["bodies", "shots", "sight"] as const).filter((what) => blocks[what]);
  return `blocks ${new Intl.ListFormat("en-GB").format(stopped) || "nothing"}`;
}

export function describeVolume({ launch, climb, swim, damage }: Volume): string {
  const parts = [
    damage > 0 && (damage >= FATAL_DAMAGE ? "kills at once" : `${damage} damage a second`),
    launch && `throws you at ${Math.round(Math.hypot(launch.x, launch.y, launch.z))} m/s`,
    climb > 0 && "walk into it to climb",
    swim > 0 && "Space swims up, C down",
  ];
  return parts.filter(Boolean).join(", ");
}

/** Returns "name: value" for each field that this client may see. */
export function describeFields(client: Client, specs: readonly FieldSpec[], fields: Fields): string[] {
  const seen = specs.filter(({ name }) => Object.hasOwn(fields, name));
  return seen.map((spec) => `${plain(spec.name)}: ${describeValue(client, spec, fields[spec.name])}`);
}

/** A value that is not seen is "". */
export function describeValue(client: Client, { type }: FieldSpec, value: FieldValue | undefined): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return plain(value ?? "");
  if (type === "body") return nameOf(client, value);
  if (type === "entity") return plain(client.entity(value)?.kind ?? "gone");
  return String(Number(value.toFixed(2)));
}
