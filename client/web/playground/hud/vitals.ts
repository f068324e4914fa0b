import type { Frame, Game } from "@hindsight/client";
import { createElement, element, setText } from "./dom.js";

/** Health, ammo and the loadout. */
export class Vitals {
  #held = "";

  constructor(readonly game: Game) {}

  update({ self, arms }: Frame): void {
    const { kinds, loadouts, weapons } = this.game;
    const loadout = (loadouts[arms.loadout]?.weapons ?? []).map((index) => weapons[index]);
    const weapon = loadout[arms.slot];
    const ammo = arms.ammo[arms.slot];
    const health = self.health / (kinds[self.kind]?.health ?? 1);
    const reloading = weapon && arms.reloadLeft > 0;
    document.body.classList.toggle("dead", self.health === 0);
    element("vitals").classList.toggle("low", health < 0.3);
    setText("health", String(self.health));
    setText("rounds", String(ammo?.rounds ?? 0));
    setText("reserve", reloading ? "reloading" : `/ ${weapon?.endless ? "∞" : (ammo?.reserve ?? 0)}`);
    fill("health-bar", health);
    fill("ammo-bar", reloading ? 1 - arms.reloadLeft / weapon.reload : (ammo?.rounds ?? 0) / (weapon?.magazine || 1));

    const held = `${arms.loadout} ${arms.slot}`;
    if (held === this.#held) return;
    this.#held = held;
    element("slots").replaceChildren(
      ...loadout.map((gun, slot) =>
        createElement("li", slot === arms.slot ? "held" : "", createElement("kbd", "", `${slot + 1}`), gun?.name ?? ""),
      ),
    );
  }
}

function fill(id: string, share: number): void {
  element(id).style.scale = `${Math.min(Math.max(share, 0), 1)} 1`;
}
