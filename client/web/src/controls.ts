import type { Input } from "./types.js";

/** Hands off: what is sent while the page has no focus or draws no frames. The aim and the weapon stay. */
const RELEASED = {
  forward: 0,
  right: 0,
  up: 0,
  trigger: false,
  jump: false,
  crouch: false,
  sprint: false,
  reload: false,
  buttons: 0,
} satisfies Partial<Input>;

/** The player's input, which lets go of everything when the page loses focus, since no key would be seen to come up. */
export class Controls {
  input: Input = { ...RELEASED, yaw: 0, pitch: 0, slot: 0, look: { yaw: 0, pitch: 0 }, boom: null };
  #focused = true;

  /** Watches the page's focus, if there is a page, until the signal. */
  watch(signal: AbortSignal): void {
    const follow = (event: Event): void => {
      this.#focused = event.type === "focus";
      this.set(RELEASED);
    };
    globalThis.addEventListener?.("blur", follow, { signal });
    globalThis.addEventListener?.("focus", follow, { signal });
  }

  set(change: Partial<Input>): void {
    this.input = { ...this.input, ...Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined)) };
  }

  /** Returns the arguments of the core's step that follow the time. */
  numbers(drawing: boolean): number[] {
    const input = drawing && this.#focused ? this.input : { ...this.input, ...RELEASED };
    const { forward, right, up, yaw, pitch, look, boom } = input;
    const buttons = +input.jump | (+input.crouch << 1) | (+input.sprint << 2) | (+input.reload << 4) | (input.buttons << 8);
    const camera = [look.yaw, look.pitch, boom?.x ?? 0, boom?.y ?? 0, boom?.z ?? 0];
    return [forward, right, up, yaw, pitch, buttons, input.slot, +input.trigger, ...camera];
  }
}
