// A browser may drop a closing page's writes to its database. Local storage is written at once, so
// changes wait there until the database has them. It may be full or denied, which is no error.
/*! Includes part of fflate: copyright Arjun Barrett, under the MIT licence. */
import { strFromU8, strToU8 } from "fflate";
import type { Place, StoredFile } from "./database.js";

/** A key goes on with the page load that wrote it, a space and the place's key. */
export const PREFIX = "nestegg changes ";

export interface Note {
  place: Place;
  changes: StoredFile[];
}

export function placeOf(key: string): string {
  return key.slice(key.indexOf(" ", PREFIX.length) + 1);
}

export function fromBase64(text: string): Uint8Array {
  return strToU8(atob(text), true);
}

/** The keys that start so, and their texts. */
export function texts(prefix: string): [string, string][] {
  try {
    return Object.entries<string>(localStorage).filter(([key]) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

export function parse(text: string): Note {
  return JSON.parse(text, (key, value: string) =>
    key === "bytes" ? fromBase64(value) : value,
  ) as Note;
}

/** Returns whether it could. A note with no changes is removed. */
export function write(key: string, note: Note): boolean {
  const encode = (_: string, value: unknown): unknown =>
    value instanceof Uint8Array ? btoa(strFromU8(value, true)) : value;
  try {
    if (note.changes.length > 0) localStorage.setItem(key, JSON.stringify(note, encode));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
