import type { Client, Events } from "@hindsight/client";

const CLOSED: Events["close"] = { reason: "left", message: "" };

/** Returns a view of a client that a signal closes. Its listeners then end, while the client itself plays on. */
export function closedBy(signal: AbortSignal, client: Client): Client {
  const on: Client["on"] = (type, listener) => {
    if (type !== "close") {
      const remove = client.on(type, listener);
      signal.addEventListener("abort", remove);
      return remove;
    }
    const onAbort = (): void => (listener as (event: Events["close"]) => void)(CLOSED);
    signal.addEventListener("abort", onAbort);
    return () => signal.removeEventListener("abort", onAbort);
  };
  return new Proxy(client, {
    get(target, key) {
      if (key === "on") return on;
      if (key === "closed") return signal.aborted ? CLOSED : target.closed;
      const value: unknown = Reflect.get(target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}
