// Which files are a game's, and which other places may hold its progress.
import * as database from "./database.js";
import type { Place } from "./database.js";
import { type Files, Folder, THIS_PAGE_LOAD } from "./folder.js";
import * as journal from "./journal.js";
import * as oldDatabase from "./old-database.js";

/** Each is read into memory, and a game on itch.io gains one with every upload. */
const MOST_RELATIVES = 12;

export interface Home {
  own: Folder;
  /** The likeliest first. */
  relatives: Files[];
  /** Why the stored files could not be read, if they couldn't. */
  failure?: unknown;
}

/** A game that this page offers. The query is left out, as hosts put a version or a token there. */
export function onThisPage(id: string, title: string): Place {
  const page = location.pathname.replace(/index\.html?$/, "");
  return { key: JSON.stringify([page, id]), page, id, title, time: 0 };
}

export function picked(hash: string, name: string): Place {
  return { key: `rom ${hash}`, picked: name, title: name, time: 0 };
}

/** `otherIds` are those of games that the page offers now, which can't be this one's past. */
export async function open(place: Place, otherIds: string[]): Promise<Home> {
  const own = Folder.of(place);
  let hasSave = false;
  try {
    await own.load();
    hasSave = own.files.has(".sav");
    return { own, relatives: await relativesOf(place, otherIds) };
  } catch (failure) {
    if (hasSave) return { own, relatives: [] };
    // Play that begins without the player's save must never take its place.
    const spare = { ...place, key: `${place.key} ${THIS_PAGE_LOAD}`, isSpare: true };
    return { own: Folder.of(spare), relatives: [], failure };
  }
}

async function relativesOf(place: Place, otherIds: string[]): Promise<Files[]> {
  const isRelative = (other: Place): boolean => {
    if (other.key === place.key) return false;
    if (place.picked !== undefined || other.picked !== undefined) {
      return other.picked === place.picked;
    }
    if (other.id === place.id) return true;
    const isNeighbour = otherIds.includes(other.id ?? "");
    return !isNeighbour && (other.page === place.page || other.title === place.title);
  };
  const known = new Map((await database.places()).map((other) => [other.key, other]));
  for (const [, text] of journal.texts(journal.PREFIX)) {
    const noted = journal.parse(text).place;
    known.set(noted.key, { ...noted, time: Date.now() });
  }
  const related = [...known.values()].filter(isRelative);
  related.sort((a, b) => Number(b.id === place.id) - Number(a.id === place.id) || b.time - a.time);
  const folders = related.slice(0, MOST_RELATIVES).map((other) => Folder.of(other));
  await Promise.all(folders.map((folder) => folder.load()));
  const relatives = [...folders, ...(await oldDatabase.relativesOf(place))];
  return relatives.sort((a, b) => Number(a.place.isSpare ?? 0) - Number(b.place.isSpare ?? 0));
}
