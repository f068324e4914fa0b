import type { Inspector } from "./inspector.js";

/** Binds the keys that index.html lists. */
export function listenToKeys(inspector: Inspector): void {
  const { timeline, viewer } = inspector;
  const actions: Record<string, (shift: boolean) => void> = {
    Space: () => timeline.toggle(),
    ArrowUp: () => inspector.step("previous"),
    ArrowDown: () => inspector.step("next"),
    ArrowLeft: (shift) => timeline.stepTicks(shift ? -timeline.tickRate : -1),
    ArrowRight: (shift) => timeline.stepTicks(shift ? timeline.tickRate : 1),
    Digit1: () => viewer.choose("shooter"),
    Digit2: () => viewer.choose("victim"),
    Digit3: () => viewer.choose("free"),
    KeyW: () => viewer.controls.fly(0, 0, -1),
    KeyS: () => viewer.controls.fly(0, 0, 1),
    KeyA: () => viewer.controls.fly(-1, 0, 0),
    KeyD: () => viewer.controls.fly(1, 0, 0),
    KeyQ: () => viewer.controls.fly(0, -1, 0),
    KeyE: () => viewer.controls.fly(0, 1, 0),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.code];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    action(event.shiftKey);
  });
}
