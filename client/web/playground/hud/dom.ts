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
