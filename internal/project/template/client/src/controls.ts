import type { Client } from "@hindsight/client";
import { MathUtils, Vector2 } from "three";
import type { Camera } from "./camera.js";

const RADIANS_PER_PIXEL = 0.002;
const MAX_PITCH = 1.5;
/** For the game's own buttons, such as a dash, in the order of `buttons` in game.toml. */
const BUTTON_KEYS = ["KeyQ", "KeyE", "KeyF", "KeyG"];

/** Turns the keyboard and the mouse into the client's input. */
export class Controls {
  readonly #client: Client;
  readonly #camera: Camera;
  readonly #keys = new Set<string>();
  readonly #pointer = new Vector2();

  constructor(client: Client, canvas: HTMLCanvasElement, camera: Camera) {
    this.#client = client;
    this.#camera = camera;
    addEventListener("keydown", ({ code }) => this.#setKey(code, true));
    addEventListener("keyup", ({ code }) => this.#setKey(code, false));
    addEventListener("blur", () => this.#keys.clear());
    addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("mousemove", (event) => this.#turn(event));
    addEventListener("mouseup", (event) => this.#setMouseButtons(event));
    addEventListener("mousedown", (event) => {
      if (this.#topDown || document.pointerLockElement) this.#setMouseButtons(event);
      else canvas.requestPointerLock()?.catch(() => {}); // a browser may refuse, and the next click asks again
    });
    client.on("game", () => {
      if (this.#topDown) document.exitPointerLock(); // a reload has changed the view, and this one aims with the pointer
    });
    client.on("spawn", ({ id, yaw }) => {
      if (id === client.id) client.setInput({ yaw, pitch: 0 });
    });
  }

  /** Call it before each frame. */
  update(): void {
    if (this.#topDown) this.#client.setInput({ yaw: this.#camera.yawTo(this.#pointer), pitch: 0 });
  }

  get #topDown(): boolean {
    return this.#client.game.view === "top-down";
  }

  // Input is set as it happens, so that a tap between two frames counts.
  #setKey(code: string, down: boolean): void {
    if (down) this.#keys.add(code);
    else this.#keys.delete(code);
    const held = (key = ""): boolean => this.#keys.has(key);
    const ownButtons = this.#client.game.buttons.filter((name) => name !== "aim");
    this.#client.setInput({
      forward: Number(held("KeyW")) - Number(held("KeyS")),
      right: Number(held("KeyD")) - Number(held("KeyA")),
      jump: held("Space"),
      crouch: held("KeyC"),
      sprint: held("ShiftLeft"),
      reload: held("KeyR"),
      buttons: Object.fromEntries(ownButtons.map((name, i) => [name, held(BUTTON_KEYS[i])])),
    });
    if (down && /^Digit[1-9]$/.test(code)) this.#client.setInput({ slot: Number(code.at(-1)) - 1 });
  }

  #setMouseButtons({ buttons }: MouseEvent): void {
    this.#client.setInput({ trigger: (buttons & 1) !== 0, aim: (buttons & 2) !== 0 });
  }

  #turn({ clientX, clientY, movementX, movementY }: MouseEvent): void {
    this.#pointer.set((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    if (!document.pointerLockElement) return;
    const { yaw, pitch } = this.#client.input;
    this.#client.setInput({
      yaw: yaw - movementX * RADIANS_PER_PIXEL,
      pitch: MathUtils.clamp(pitch - movementY * RADIANS_PER_PIXEL, -MAX_PITCH, MAX_PITCH),
    });
  }
}
