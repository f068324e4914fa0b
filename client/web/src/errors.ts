/** Why a room could not be joined. */
export class JoinError<Reason extends string = string> extends Error {
  override name = "JoinError";

  constructor(
    readonly reason: Reason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
