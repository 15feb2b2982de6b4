// Shows what the first web player stored as files. It is left where it is, because pages with that
// player may share the site, and it doesn't record which page a game was on.
import { type Place, type StoredFile, result } from "./database.js";
import { Files, hex } from "./folder.js";
import { fromBase64, texts } from "./journal.js";

const JOURNAL = "nestegg journal ";
const RESUME_NAMES = [".resume", ".resume.old", ".resume.older"];

interface Entry {
  id: string;
  /** `id ID` or `rom HASH`. */
  game: string;
  /** Each visit wrote a `save` and a `resume` of its own. */
  kind: "save" | "backup" | "state" | "resume";
  time: number;
  /** When its visit began. */
  since: number;
  picked?: string;
  keptBecause?: string;
}

type Found = Entry & { bytes: Uint8Array };

/** The games that were stored under this place's id, title, hash or file name. */
export async function relativesOf(place: Place): Promise<Files[]> {
  const games = place.picked === undefined ? [`id ${place.id}`, `id ${place.title}`] : [place.key];
  const isWanted = ({ game, picked }: Entry): boolean =>
    games.includes(game) || (picked !== undefined && picked === place.picked);
  const found = new Map<string, Found>();
  await withDatabase("readonly", async (entries, files) => {
    const reads = games.map((game) => entries.index("game").getAll(game));
    if (place.picked) reads.push(entries.index("picked").getAll(place.picked));
    for (const entry of (await Promise.all(reads.map(result<Entry[]>))).flat()) {
      found.set(entry.id, { ...entry, bytes: await result(files.get(entry.id)) });
    }
  });
  for (const [, note] of texts(JOURNAL)) {
    const [entry, bytes] = JSON.parse(note) as [Entry, string];
    if (isWanted(entry)) found.set(entry.id, { ...entry, bytes: fromBase64(bytes) });
  }
  const latestFirst = [...found.values()].sort((a, b) => b.time - a.time);
  return [...new Set(latestFirst.map(({ game }) => game))].map((key) => {
    const entries = latestFirst.filter(({ game }) => game === key);
    return new OldGame({ ...place, key }, entries);
  });
}

async function withDatabase(
  mode: IDBTransactionMode,
  work: (entries: IDBObjectStore, files: IDBObjectStore) => Promise<unknown>,
): Promise<void> {
  const request = indexedDB.open("nestegg");
  let exists = true;
  request.onupgradeneeded = (): void => {
    exists = false;
    request.transaction?.abort();
  };
  const database = await result<IDBDatabase>(request).catch((error: unknown) => {
    if (exists) throw error;
  });
  if (!database) return;
  const transaction = database.transaction(["entries", "files"], mode);
  database.close();
  await work(transaction.objectStore("entries"), transaction.objectStore("files"));
}

class OldGame extends Files {
  readonly #ids = new Map<string, string>();

  constructor(place: Place, latestFirst: Found[]) {
    super(place);
    const states = latestFirst.filter(({ kind }) => kind === "state" || kind === "resume");
    const romOf = (state: Found | undefined): string => hex(state?.bytes.subarray(32, 64) ?? []);
    let owner: string | undefined;
    for (const [index, entry] of latestFirst.entries()) {
      const { kind, bytes, time, since } = entry;
      const number = latestFirst.length - index;
      // Only save states name their ROM. A save is that of its visit's, or else of the nearest's.
      const nearest = states.findLast((state) => state.since >= since) ?? states[0];
      const rom = romOf(states.includes(entry) ? entry : nearest);
      const tag = `.${rom.slice(0, 8)}`;
      const backup = entry.keptBecause ? `.sav-${number}.bak` : `.backups/game-${number}.sav`;
      const names = {
        save: rom === owner ? [backup] : [".sav", `${tag}.sav`, backup],
        backup: [backup],
        // By its time, as new ones are, so that deleting another never moves it to a slot in use.
        state: states.map((_, earlier) => `.state${Math.floor(time / 1000) - earlier}`),
        resume: RESUME_NAMES.map((name) => tag + name),
      };
      const name = names[kind].find((name) => !this.files.has(name));
      if (name === undefined) continue;
      super.apply({ name, bytes, time });
      this.#ids.set(name, entry.id);
      if (name === ".sav") {
        owner = rom;
        super.apply({ name: ".sav.owner", bytes: new TextEncoder().encode(rom), time });
      }
    }
  }

  override get origin(): string {
    return "an older page";
  }

  /** The one change that is made to a relative is deleting a save state. */
  override apply(change: StoredFile): void {
    super.apply(change);
    const id = this.#ids.get(change.name) ?? "";
    withDatabase("readwrite", (entries, files) =>
      Promise.all([entries, files].map((store) => result(store.delete(id)))),
    ).catch(console.warn);
  }
}
