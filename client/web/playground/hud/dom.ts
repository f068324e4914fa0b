// Names, reasons and state all come from others, so the page only ever sets text.

/** Returns the element with an id, which index.html must have. */
export function element(id: string): HTMLElement;
export function element<Type extends HTMLElement>(id: string, type: new () => Type): Type;
export function element(id: string, type: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

export function createElement(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Sets an element's text, and spares the page a layout if it has not changed. */
export function setText(id: string, text: string): void {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/** Shows a transparent element, and fades it out again. */
export function flash(target: HTMLElement, milliseconds: number): void {
  target.animate({ opacity: [1, 1, 0] }, milliseconds);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Sets a bar to a share of its length. */
export function fill(id: string, share: number): void {
  element(id).style.scale = `${Math.min(Math.max(share, 0), 1)} 1`;
}

/** Moves an element to a point that runs from -1 to 1 across the screen and up it. */
export function place(target: HTMLElement, { x, y }: { x: number; y: number }): void {
  target.style.translate = `${50 + 50 * x}vw ${50 - 50 * y}vh`;
}

/** Adds a line to a list for a while, and drops the oldest if there are then too many. */
export function addLine(id: string, line: HTMLElement, most: number, milliseconds: number): void {
  const list = element(id);
  list.append(line);
  if (list.childElementCount > most) list.firstElementChild?.remove();
  setTimeout(() => line.remove(), milliseconds);
}
