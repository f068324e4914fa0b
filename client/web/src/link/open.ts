import type { Options } from "../client.js";
import { JoinError, messageOf } from "../errors.js";
import { localNetworkCause } from "../localnetwork.js";
import type { Descriptor } from "../room.js";
import type { Transport } from "../types.js";
import { Connection } from "./connection.js";
import { Failover } from "./failover.js";
import type { Link } from "./link.js";

// Blocked UDP and a stalled stream are silent. The head start covers a handshake and a ping, four round trips, at 300 ms,
// and leaves a WebSocket time to answer within two seconds.
const HEAD_START_MS = 1250;
const TIMEOUT_MS = 10_000;

/** Opens a session on the first transport over which the server answers. Only a ping is sent on one that loses. */
export async function openLink(
  room: Descriptor,
  { transport = "auto", signal }: Pick<Options, "transport" | "signal">,
): Promise<Link> {
  signal?.throwIfAborted();
  const transports = (["webtransport", "websocket"] as const).filter((name) => transport === "auto" || transport === name);
  const [preferred, fallback] = transports;
  if (!preferred) throw new TypeError(`the transport is auto, webtransport or websocket, not ${transport}`);

  const outcome = await race(room, transports, signal);
  if (outcome instanceof Connection) {
    const hasFallback = room.wsUrl && fallback;
    return new Failover(room, outcome, preferred, hasFallback ? fallback : preferred);
  }
  const addresses = transports.map((name) => (name === "websocket" ? room.wsUrl : room.url));
  const permission = outcome.reached ? "" : await localNetworkCause(...addresses);
  const causes = outcome.causes.join("; ");
  throw new JoinError("unreachable", `could not reach the room: ${causes}${permission && `. ${permission}`}`);
}

interface Failure {
  /** One for each transport. */
  causes: string[];
  /** Whether any opened. */
  reached: boolean;
}

/** Gives each transport a head start on the next, unless it fails. */
function race(room: Descriptor, transports: Transport[], signal?: AbortSignal): Promise<Connection | Failure> {
  const untried = [...transports];
  const opened = new Set<Transport>();
  const errors = new Map<Transport, string>();
  const causeOf = (name: Transport): string => {
    const silence = `${opened.has(name) ? "it opened, but carried " : ""}no answer in ${TIMEOUT_MS / 1000} s`;
    return `${name}: ${errors.get(name) ?? silence}`;
  };
  const attempts = new AbortController();
  const timers: number[] = [];
  return new Promise<Connection | Failure>((resolve, reject) => {
    const giveUp = (): void => resolve({ causes: transports.map(causeOf), reached: opened.size > 0 });
    const tryNext = async (): Promise<void> => {
      const name = untried.shift();
      if (!name || attempts.signal.aborted) return;
      try {
        const connection = await Connection.open(room, name, attempts.signal, () => opened.add(name));
        if (attempts.signal.aborted) return connection.close();
        attempts.abort();
        resolve(connection);
      } catch (error) {
        errors.set(name, messageOf(error));
        if (errors.size === transports.length) giveUp();
        void tryNext();
      }
    };
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: attempts.signal });
    timers.push(setTimeout(tryNext, HEAD_START_MS));
    timers.push(setTimeout(giveUp, TIMEOUT_MS));
    void tryNext();
  }).finally(() => {
    attempts.abort();
    timers.forEach(clearTimeout);
  });
}
