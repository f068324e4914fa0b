import type { CloseReason } from "./types.js";

/** Why a room could not be joined. Only the legacy adapter gives "modeMismatch". */
export type JoinReason = CloseReason | "unreachable" | "modeMismatch";

/** What `connect` rejects with. Its `message` is for people, and may have an operator's words: show it as text. */
export class JoinError extends Error {
  override name = "JoinError";

  constructor(
    readonly reason: JoinReason,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** @internal */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
