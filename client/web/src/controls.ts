import type { Input, InputChange } from "./types.js";

/** No key or button is down. The aim and the weapon stay as they are. */
const RELEASED = {
  forward: 0,
  right: 0,
  up: 0,
  trigger: false,
  jump: false,
  crouch: false,
  sprint: false,
  reload: false,
  prone: false,
  leanLeft: false,
  leanRight: false,
  aim: false,
  buttons: 0,
} satisfies Partial<Input>;

/** The buttons that every game has, and that a state may be on: from a game file's name to the field of the input. */
const STOCK_BUTTONS = new Map<string, keyof Input>([
  ["jump", "jump"],
  ["crouch", "crouch"],
  ["sprint", "sprint"],
  ["reload", "reload"],
  ["prone", "prone"],
  ["lean_left", "leanLeft"],
  ["lean_right", "leanRight"],
]);

/** The player's input, which lets go of everything when the page loses focus, since no key would be seen to come up. */
export class Controls {
  input: Input = { ...RELEASED, yaw: 0, pitch: 0, slot: 0, look: { yaw: 0, pitch: 0 }, boom: null };
  /** The names of the game's own buttons, by bit. */
  buttonNames: readonly string[] = [];
  #focused = true;
  // What went down since the last frame, even if it is up again.
  #tapped = { buttons: 0, trigger: false };
  // The core was told that the trigger is up, and it has not been pulled anew.
  #interrupted = false;

  /** Watches the page's focus, if there is a page, until the signal. */
  watch(signal: AbortSignal): void {
    const follow = (event: Event): void => {
      this.#focused = event.type === "focus";
      this.set(RELEASED);
      this.#tapped = { buttons: 0, trigger: false };
    };
    globalThis.addEventListener?.("blur", follow, { signal });
    globalThis.addEventListener?.("focus", follow, { signal });
  }

  /** Takes a game's buttons. One that is held stays held if the game has it, at whatever bit. */
  setButtonNames(names: readonly string[]): void {
    const held = this.buttonNames.filter((_, bit) => this.input.buttons & (1 << bit));
    const buttons = names.reduce((bits, name, bit) => (held.includes(name) ? bits | (1 << bit) : bits), 0);
    this.buttonNames = names;
    this.input = { ...this.input, buttons };
    this.#tapped = { buttons: 0, trigger: false };
  }

  set(change: InputChange): void {
    const before = this.input;
    const named = change.buttons && typeof change.buttons === "object" ? this.#resolveButtons(change.buttons) : {};
    const given = Object.entries({ ...change, ...named }).filter(([, value]) => value !== undefined);
    this.input = { ...before, ...Object.fromEntries(given) };
    this.#tapped.buttons |= this.#buttonBits(this.input) & ~this.#buttonBits(before);
    this.#tapped.trigger ||= this.input.trigger && !before.trigger;
  }

  /** Returns the change of input that buttons by name stand for. */
  #resolveButtons(named: Readonly<Record<string, boolean | undefined>>): Partial<Input> {
    const stock: Record<string, boolean> = {};
    let { buttons } = this.input;
    for (const [name, down] of Object.entries(named)) {
      const bit = this.buttonNames.indexOf(name);
      const field = bit < 0 ? STOCK_BUTTONS.get(name) : undefined;
      if (bit < 0 && !field) {
        const names = [...this.buttonNames, ...STOCK_BUTTONS.keys()].map((known) => JSON.stringify(known)).join(", ");
        throw new RangeError(`the game has no button ${JSON.stringify(name)}: its buttons are ${names}`);
      }
      if (down === undefined) continue;
      if (field) stock[field] = !!down;
      else buttons = down ? buttons | (1 << bit) : buttons & ~(1 << bit);
    }
    return { ...stock, buttons };
  }

  /**
   * Returns the arguments of the core's step that follow the time. A trigger that was held through a step without a
   * frame goes on firing only an automatic weapon: for any other it would count as a second pull.
   */
  stepArguments(drawing: boolean, automatic: boolean): number[] {
    const { yaw, pitch, slot, look, boom } = this.input;
    const camera = [look.yaw, look.pitch, boom?.x ?? 0, boom?.y ?? 0, boom?.z ?? 0];
    if (!drawing || !this.#focused) {
      this.#interrupted = true;
      return [0, 0, 0, yaw, pitch, 0, slot, 0, ...camera];
    }
    const { forward, right, up, trigger } = this.input;
    const tapped = this.#tapped;
    this.#tapped = { buttons: 0, trigger: false };
    this.#interrupted &&= !tapped.trigger;
    const pulled = tapped.trigger || (trigger && (automatic || !this.#interrupted));
    return [forward, right, up, yaw, pitch, this.#buttonBits(this.input) | tapped.buttons, slot, +pulled, ...camera];
  }

  /** The bits are those of the core's `step`. Bit 3 is firing, which the core sets from the trigger. */
  #buttonBits({ jump, crouch, sprint, reload, prone, leanLeft, leanRight, aim, buttons }: Input): number {
    const stock = +jump | (+crouch << 1) | (+sprint << 2) | (+reload << 4) | (+prone << 5) | (+leanLeft << 6) | (+leanRight << 7);
    const aimBit = this.buttonNames.indexOf("aim");
    const own = aimBit < 0 ? buttons : buttons | (+aim << aimBit);
    return stock | (own << 8);
  }
}
