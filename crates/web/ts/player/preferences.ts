// The visitor's choices, for all of the site's players. Losing one is not worth a message.

export function recall<T>(name: string): T | undefined {
  try {
    return (JSON.parse(localStorage.getItem(`nestegg ${name}`) ?? "null") as T) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: unknown): void {
  try {
    localStorage.setItem(`nestegg ${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or denied.
  }
}
