import type { Frame, Game } from "@hindsight/client";
import { plain } from "../words.js";
import { createElement, element, fill, setText } from "./dom.js";

/** Health, armour, ammo and the weapons that the body has. */
export class Vitals {
  #held = "";

  constructor(readonly game: Game) {}

  update(frame: Frame): void {
    this.#showHealth(frame);
    this.#showArms(frame);
  }

  #showHealth({ self, armour }: Frame): void {
    const { health: full = 1, maxOverheal = 1, maxArmour = 0 } = this.game.kinds[self.kind] ?? {};
    const overheal = Math.max(self.health - full, 0);
    element("vitals").classList.toggle("low", self.health < 0.3 * full);
    setText("health", String(self.health));
    element("vitals").classList.toggle("overhealed", overheal > 0);
    setText("health-name", overheal > 0 ? "overhealed" : "health");
    fill("health-bar", self.health / full);
    fill("overheal-bar", overheal / Math.max(maxOverheal - full, 1));

    element("armour-row").hidden = armour === 0;
    setText("armour", String(armour));
    fill("armour-bar", armour / Math.max(maxArmour, 1));
  }

  #showArms({ arms }: Frame): void {
    const guns = arms.weapons.map((index) => this.game.weapons[index ?? -1]);
    const weapon = guns[arms.slot];
    const ammo = arms.ammo[arms.slot];
    const reloading = weapon && arms.reloadLeft > 0;
    if (weapon?.usesAmmo === false) {
      setText("rounds", "∞");
      setText("reserve", "");
      fill("ammo-bar", 1);
    } else {
      setText("rounds", String(ammo?.rounds ?? 0));
      setText("reserve", reloading ? "reloading" : `/ ${weapon?.endless ? "∞" : (ammo?.reserve ?? 0)}`);
      fill("ammo-bar", reloading ? 1 - arms.reloadLeft / weapon.reload : (ammo?.rounds ?? 0) / (weapon?.magazine || 1));
    }

    const held = `${arms.weapons} ${arms.slot}`;
    if (held === this.#held) return;
    this.#held = held;
    const row = (name: string, slot: number): HTMLElement =>
      createElement("li", slot === arms.slot ? "held" : "", createElement("kbd", "", `${slot + 1}`), plain(name));
    element("slots").replaceChildren(...guns.flatMap((gun, slot) => (gun ? row(gun.name, slot) : [])));
  }
}
