import type { Client, Entity, Surface } from "@hindsight/client";
import type { Picked } from "../picker.js";
import { sideOfTeam } from "../roster.js";
import { lookOf } from "../scene/markup.js";
import { volumeLookOf } from "../scene/volumes.js";
import { describeBlocks, describeContents, describeFields, describeVolume, kindNamed, plain } from "../words.js";
import { element, fill, setText } from "./dom.js";
import { formatMetres } from "./units.js";

interface Label {
  title: string;
  details: string[];
  side?: string;
  /** The share that is left, of something that can be broken. */
  health?: number;
}

/** Says under the crosshair what it is on. */
export function showLabel(client: Client, picked: Picked | null): void {
  element("label").hidden = !picked;
  if (!picked) return;
  const { title, details, side = "", health } = labelOf(client, picked);
  element("label-title").className = side;
  element("label-health").hidden = health === undefined;
  setText("label-title", title);
  setText("label-details", details.join(" · "));
  fill("label-bar", health ?? 0);
}

function labelOf(client: Client, picked: Picked): Label {
  if ("entity" in picked) return entityLabel(client, picked.entity);
  if ("surface" in picked) return surfaceLabel(picked.surface);
  const look = volumeLookOf(picked.volume);
  return { title: look === "pad" ? "jump pad" : look, details: [describeVolume(picked.volume)] };
}

function surfaceLabel({ name, blocks, penetration }: Surface): Label {
  const look = lookOf(blocks);
  if (penetration === 0 || !blocks.shots) return { title: look, details: [describeBlocks(blocks)] };
  return { title: plain(name.replaceAll("*", "")), details: [`bullets go through up to ${formatMetres(penetration)}`] };
}

function entityLabel(client: Client, entity: Entity): Label {
  const kind = kindNamed(client.game, entity.kind);
  const side = entity.team === 0 ? undefined : sideOfTeam(client, entity.team);
  const owner = { ally: "your team's ", enemy: "enemy ", none: "" }[side ?? "none"];
  const label: Label = { title: owner + plain(entity.kind), details: [], side };
  if (!kind) return label;

  const gives = kind.gives ? describeContents(client.game, kind.gives) : "";
  if (gives) label.details.push(`gives ${gives}`);
  if (!entity.active) {
    label.details.push(kind.gives || kind.health > 0 ? "respawning" : "inactive");
  } else if (kind.health > 0) {
    label.details.push(`${entity.health} of ${kind.health} health`);
    label.health = entity.health / kind.health;
  }
  label.details.push(...describeFields(client, kind.fields, entity.fields));
  return label;
}
