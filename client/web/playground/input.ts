import type { Aim, Arms, Game, InputChange } from "@hindsight/client";
import { MathUtils, Vector2 } from "three";
import { Keys } from "./keys.js";

const RADIANS_PER_PIXEL = 0.0022;
const MAX_PITCH = 1.55;
const WHEEL_PAUSE_MS = 150;
// A press of the key for prone that is shorter than this lasts until the next.
const TAP_MS = 350;
const TRIGGER = "Mouse0";

/** The keyboard and the mouse. Keys go by their place, so any layout plays alike. */
export class InputDevices {
  aim: Aim = { yaw: 0, pitch: 0 };
  /** From -1 to 1 across the screen and up it. It leaves the middle only in a top-down game. */
  readonly pointer = new Vector2();
  /** Of the sights. The mouse slows by as much, so that it moves the picture alike. */
  zoom = 1;
  #keys: Keys;
  #proneSince: number | null = null;
  #slot = 0;
  #shoulder = 1;
  #wheeledAt = 0;
  #wheelSteps = 0;
  readonly #down = new Set<string>();
  // What went down since the last frame, even if it is up again.
  readonly #tapped = new Set<string>();

  /** `onKey` gets the code of each key that goes down. It listens until the signal. */
  constructor(
    public game: Game,
    readonly canvas: HTMLCanvasElement,
    readonly onKey: (code: string) => void,
    signal: AbortSignal,
  ) {
    this.#keys = new Keys(game);
    addEventListener("keydown", (event) => this.#keyDown(event), { signal });
    addEventListener("keyup", (event) => this.#keyUp(event), { signal });
    addEventListener("blur", () => this.#down.clear(), { signal });
    addEventListener("mousemove", (event) => this.#mouseMove(event), { signal });
    addEventListener("mouseup", ({ button }) => this.#down.delete(`Mouse${button}`), { signal });
    canvas.addEventListener("mousedown", (event) => this.#mouseDown(event), { signal });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { signal, passive: true });
    signal.addEventListener("abort", () => document.exitPointerLock());
  }

  /** Takes another game's keys. What is held stays down, and the mouse stays captured unless it is now to point. */
  setGame(game: Game): void {
    this.game = game;
    this.#keys = new Keys(game);
    this.#slot = 0;
    if (game.view === "top-down") document.exitPointerLock();
    else this.pointer.set(0, 0);
  }

  /** Whether the mouse aims. */
  get aiming(): boolean {
    return this.game.view === "top-down" || document.pointerLockElement === this.canvas;
  }

  /** Asks for the mouse. A browser may refuse, and then the next click asks again. */
  capture(): void {
    if (!this.aiming) Promise.resolve(this.canvas.requestPointerLock()).catch(() => {});
  }

  isDown(code: string): boolean {
    return this.#down.has(code) || this.#tapped.has(code);
  }

  /** Returns this frame's input, for the arms of the last frame. */
  read(arms: Arms | undefined): InputChange {
    const axis = (plus: string[], minus: string[]): number =>
      +plus.some((code) => this.isDown(code)) - +minus.some((code) => this.isDown(code));
    if (arms) this.#chooseSlot(arms);
    if (this.#tapped.has(`Key${this.#keys.shoulder}`)) this.#shoulder *= -1;
    const { boom, view } = this.game;
    const input = {
      ...this.aim,
      forward: axis(["KeyW", "ArrowUp"], ["KeyS", "ArrowDown"]),
      right: axis(["KeyD", "ArrowRight"], ["KeyA", "ArrowLeft"]),
      trigger: this.isDown(TRIGGER),
      jump: this.isDown("Space"),
      crouch: this.isDown("KeyC"),
      sprint: this.isDown("ShiftLeft") || this.isDown("ShiftRight"),
      reload: this.isDown("KeyR"),
      buttons: Object.fromEntries([...this.#keys.letters.keys()].map((name) => [name, this.#holds(name)])),
      slot: this.#slot,
      boom: view === "third" ? { ...boom, y: boom.y * this.#shoulder } : null,
    };
    this.#tapped.clear();
    return input;
  }

  /** Starts a life: upright, and looking one way. */
  respawn(yaw: number): void {
    this.aim = { yaw, pitch: 0 };
    this.#proneSince = null;
  }

  #holds(button: string): boolean {
    return button === "prone" ? this.#proneSince !== null : this.#keys.codes(button).some((code) => this.isDown(code));
  }

  #isProneKey(code: string): boolean {
    return this.#keys.codes("prone").includes(code);
  }

  /** Passes over empty slots, and lets go of one that has been emptied. */
  #chooseSlot(arms: Arms): void {
    const filled = arms.weapons.flatMap((weapon, slot) => (weapon === null ? [] : [slot]));
    const wheeled = MathUtils.euclideanModulo(filled.indexOf(this.#slot) + this.#wheelSteps, filled.length);
    const kept = filled.includes(this.#slot) ? filled[wheeled] : undefined;
    this.#slot = filled.findLast((slot) => this.#tapped.has(`Digit${slot + 1}`)) ?? kept ?? arms.slot;
    this.#wheelSteps = 0;
  }

  #press(code: string): void {
    this.#down.add(code);
    this.#tapped.add(code);
  }

  #mouseDown({ button }: MouseEvent): void {
    if (this.aiming) this.#press(`Mouse${button}`);
    else this.capture();
  }

  #keyDown(event: KeyboardEvent): void {
    const { code, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A control with the focus keeps the keys that work it.
    if (target instanceof HTMLInputElement && target.type !== "range") return;
    if (target !== document.body && /^(Tab|Space|Enter|Arrow)/.test(code)) return;
    if (code === "Tab" || code === "Space") event.preventDefault();
    if (event.repeat) return;
    this.#press(code);
    if (this.#isProneKey(code)) this.#proneSince = this.#proneSince === null ? event.timeStamp : null;
    if (code === "Space" || code === "KeyC") this.#proneSince = null;
    this.onKey(code);
  }

  #keyUp({ code, timeStamp }: KeyboardEvent): void {
    this.#down.delete(code);
    if (this.#isProneKey(code) && timeStamp - (this.#proneSince ?? 0) > TAP_MS) this.#proneSince = null;
  }

  #mouseMove({ clientX, clientY, movementX, movementY }: MouseEvent): void {
    if (this.game.view === "top-down") {
      this.pointer.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    } else if (this.aiming) {
      const radians = RADIANS_PER_PIXEL / this.zoom;
      this.aim = {
        yaw: MathUtils.euclideanModulo(this.aim.yaw - movementX * radians + Math.PI, 2 * Math.PI) - Math.PI,
        pitch: MathUtils.clamp(this.aim.pitch - movementY * radians, -MAX_PITCH, MAX_PITCH),
      };
    }
  }

  #wheel({ deltaY, timeStamp }: WheelEvent): void {
    if (timeStamp - this.#wheeledAt < WHEEL_PAUSE_MS) return;
    this.#wheeledAt = timeStamp;
    this.#wheelSteps += Math.sign(deltaY);
  }
}
