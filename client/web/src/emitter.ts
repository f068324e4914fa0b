/** Typed events. A listener that throws is reported, and keeps no other from running. */
export class Emitter<Events> {
  #listeners: { [Type in keyof Events]?: ((event: Events[Type]) => void)[] } = {};

  /** Adds a listener, and returns the function that removes it. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    this.#listeners[type] = [...(this.#listeners[type] ?? []), listener];
    return () => {
      this.#listeners[type] = this.#listeners[type]?.filter((other) => other !== listener);
    };
  }

  protected emit<Type extends keyof Events>(type: Type, event: Events[Type]): void {
    for (const listener of this.#listeners[type] ?? []) {
      try {
        listener(event);
      } catch (error) {
        reportError(error);
      }
    }
  }

  protected removeListeners(): void {
    this.#listeners = {};
  }
}
