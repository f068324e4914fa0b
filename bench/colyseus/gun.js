/** A weapon's rate of fire and magazine. Its clock is the count of a player's inputs, which both ends share. */
export class Gun {
  #readyAt = 0;

  constructor(weapon) {
    this.weapon = weapon;
    this.refill();
  }

  refill() {
    this.rounds = this.weapon.magazine;
  }

  isReady(inputNumber) {
    return inputNumber >= this.#readyAt;
  }

  fire(inputNumber) {
    this.rounds -= 1;
    this.#readyAt = inputNumber + (this.rounds > 0 ? this.weapon.intervalTicks : this.weapon.reloadTicks);
    if (this.rounds === 0) this.refill();
  }
}
