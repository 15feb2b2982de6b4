// Where games come from: files, and the tags of a page. A tag is a `<nes-player>` or a link in one.
import type { Options } from "../console.js";
import { bytesOf, nameIn } from "./files.js";

export interface Source extends Options {
  rom: Uint8Array;
  name: string;
  title: string;
  /** What its saves are stored under. Without one it is a file that the visitor picked. */
  id?: string | undefined;
}

export async function sourceOfFile(
  file: Blob | Uint8Array,
  name: string,
  id?: string,
): Promise<Source> {
  return { rom: file instanceof Blob ? await bytesOf(file) : file, name, title: name, id };
}

export function addressOf(tag: Element): URL {
  return new URL(tag.getAttribute("src") ?? tag.getAttribute("href") ?? "", document.baseURI);
}

/** By default it is the ROM's address. */
export function idOf(tag: Element): string {
  const url = addressOf(tag);
  return tag.getAttribute("game-id") ?? url.origin + url.pathname + url.search;
}

/** Reads the attributes before it waits, so that later ones are never given to this ROM. */
export async function sourceOfTag(tag: Element): Promise<Source> {
  const url = addressOf(tag);
  const name = nameIn(url);
  const overclock = tag.getAttribute("overclock");
  const described = {
    name,
    title: tag.getAttribute("label") ?? name,
    id: idOf(tag),
    region: tag.getAttribute("region") ?? undefined,
    noSpriteLimit: tag.hasAttribute("no-sprite-limit"),
    overclock: overclock === null ? undefined : Number(overclock),
  };
  // A new build under the old address must not wait for a cache to expire.
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answers ${response.status}`);
  return { ...described, rom: await bytesOf(await response.blob()) };
}
