/** What went wrong, in words for the player. */
export function reason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "QuotaExceededError") return "the browser's storage is full";
  if (error.name === "SecurityError") return "the browser allows this page no storage";
  return error.message;
}

/** Does `work`, and says `what` before the reason if that fails. */
export async function explain<T>(what: string, work: () => Promise<T> | T): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw new Error(`${what}: ${reason(cause)}`, { cause });
  }
}
