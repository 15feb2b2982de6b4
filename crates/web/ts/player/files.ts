import { Console, init } from "../console.js";

/** Reads a game or a saved game, unless it is too large to be one. */
export async function bytesOf(file: Blob): Promise<Uint8Array> {
  await init();
  const limit = Console.maxFileSize();
  if (file.size > limit) throw new Error(`it is over the limit of ${limit >> 20} MiB`);
  return new Uint8Array(await file.arrayBuffer());
}

/** The last part of an address as its owner typed it. A query's parser never throws on a stray `%`. */
export function nameIn(url: URL): string {
  const part = (url.pathname.split("/").pop() ?? "").replace(/[+&]/g, encodeURIComponent);
  return new URLSearchParams(`name=${part}`).get("name") ?? "";
}
