// The `Storage` of `nestegg-play`: a place's files in memory. The database gets their changes later.
import * as database from "./database.js";
import type { Place, StoredFile } from "./database.js";
import * as journal from "./journal.js";

export const THIS_PAGE_LOAD = crypto.getRandomValues(new Uint32Array(2)).join("-");

/** A deleted save state is kept only for undo. In the database it would never free its space. */
const MEMORY_ONLY = /\.state\d+\.old$/;

const folders = new Map<string, Folder>();
let lastTime = 0;

export function hex(bytes: Iterable<number>): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What kind of battery save a file is, if it is one. */
export function batteryKind(name: string): string | undefined {
  if (name.startsWith(".backups/")) return "Backup";
  if (name.startsWith(".sav-")) return "Set aside";
  if (name.endsWith(".sav")) return name === ".sav" ? "Last save" : "Another version's save";
}

/** A folder that is only in memory. */
export class Files {
  files = new Map<string, StoredFile>();

  constructor(public place: Place) {}

  names(prefix: string): string[] {
    return [...this.files.keys()].filter((name) => name.startsWith(prefix));
  }

  age(name: string): number {
    return Date.now() - (this.files.get(name)?.time ?? 0);
  }

  read(name: string): Uint8Array | undefined {
    return this.files.get(name)?.bytes;
  }

  /** With no bytes, deletes the file. */
  write(name: string, bytes?: Uint8Array): void {
    if (!bytes && !this.files.has(name)) return;
    lastTime = Math.max(Date.now(), lastTime + 1);
    this.apply({ name, bytes, time: lastTime, writer: THIS_PAGE_LOAD });
  }

  apply(change: StoredFile): void {
    if (change.bytes) this.files.set(change.name, change);
    else this.files.delete(change.name);
  }

  /** Tells these files from the game's own, after the word "from". */
  get origin(): string {
    const { title, page, isSpare } = this.place;
    if (isSpare) return "a visit when storage failed";
    return page === undefined ? `another ${title}` : `${title} at ${page}`;
  }

  describe(name: string): string {
    return name.startsWith(".sav-") ? "a copy in the menu" : this.place.title;
  }
}

/** A folder that is kept in the database, and shared with other tabs. */
export class Folder extends Files {
  /** A save was set aside, because another tab had replaced the file unseen. */
  hadConflict = false;
  /** The changes that the database doesn't have yet. */
  readonly #pending = new Map<string, StoredFile>();
  /** The keys and texts of other page loads' notes that are among those. */
  readonly #adopted = new Map<string, string>();
  readonly #journalKey = `${journal.PREFIX}${THIS_PAGE_LOAD} ${this.place.key}`;
  #isInJournal = true;
  #isPlayed = false;
  #work: Promise<unknown> = Promise.resolve();

  static of(place: Place): Folder {
    const folder = folders.get(place.key) ?? new Folder(place);
    folders.set(place.key, folder);
    folder.place = place;
    return folder;
  }

  override apply(change: StoredFile): void {
    const { name } = change;
    const pending = this.#pending.get(name);
    const replaces = pending ? pending.replaces : this.files.get(name)?.time;
    change = { ...change, replaces };
    super.apply(change);
    if (MEMORY_ONLY.test(name)) return;
    this.#pending.set(name, change);
    this.#isInJournal = false;
  }

  /** Reads the database, and takes on the changes that other page loads have left in the journal. */
  load(): Promise<void> {
    return this.#inTurn(async () => {
      const stored = await database.files(this.place);
      const forUndo = [...this.files.values()].filter(({ name }) => MEMORY_ONLY.test(name));
      this.files.clear();
      for (const file of [...stored, ...forUndo, ...this.#pending.values()]) super.apply(file);
      for (const [key, text] of journal.texts(journal.PREFIX)) {
        if (key === this.#journalKey || journal.placeOf(key) !== this.place.key) continue;
        if (this.#adopted.get(key) === text) continue;
        const { changes } = journal.parse(text);
        const held = changes.map(({ name }) => this.files.get(name));
        for (const change of this.#reconcile(changes, held)) this.apply(change);
        this.#adopted.set(key, text);
      }
    });
  }

  /** Sends the pending changes to the database. If that fails, they stay for the next call. */
  async save(isLeaving: boolean): Promise<void> {
    this.#isInJournal ||= this.#writeJournal();
    if (this.#pending.size + this.#adopted.size === 0) return;
    // A closing page can't wait for a read or for an earlier write, so without the journal it
    // writes at once. The database still makes transactions in the order that they began.
    const isUrgent = isLeaving && !this.#isInJournal;
    const send = async (): Promise<boolean> => {
      const changes = [...this.#pending.values()];
      const adopted = [...this.#adopted];
      let made = changes;
      const check = (held: (StoredFile | undefined)[]): StoredFile[] =>
        (made = this.#reconcile(changes, held));
      await database.change(this.place, changes, isUrgent ? undefined : check);
      for (const change of changes) {
        if (this.#pending.get(change.name) === change) this.#pending.delete(change.name);
      }
      for (const [key, text] of adopted) {
        if (localStorage.getItem(key) === text) localStorage.removeItem(key);
        this.#adopted.delete(key);
      }
      this.#isInJournal = this.#writeJournal();
      otherTabs.postMessage(this.place.key);
      return made.length !== changes.length || made.some((file, n) => file !== changes[n]);
    };
    if (await (isUrgent ? send() : this.#inTurn(send))) await this.load();
  }

  /**
   * The changes to make, given the files that are `held` under their names. If another tab has
   * replaced a battery save that the writer didn't know of, that stays, and these are set aside.
   */
  #reconcile(changes: StoredFile[], held: (StoredFile | undefined)[]): StoredFile[] {
    const isBattery = ({ name }: StoredFile): boolean => name.includes(".sav");
    let conflicts = false;
    const due = changes.filter((change, n) => {
      const file = held[n];
      if (!file) return true;
      if (file.writer === change.writer) return file.time < change.time;
      conflicts ||= isBattery(change) && file.time !== change.replaces;
      return true;
    });
    if (!conflicts) return due;
    this.hadConflict = true;
    return due.flatMap((change) => {
      if (!isBattery(change)) return [change];
      const isSave = change.bytes && batteryKind(change.name);
      return isSave ? [{ ...change, name: `.sav-${change.writer}-${change.time}.bak` }] : [];
    });
  }

  /** Has all of its files stored again if the site's data is cleared while the page is open. */
  keepThroughReset(): void {
    if (this.#isPlayed) return;
    this.#isPlayed = true;
    database.events.addEventListener("reset", () => this.files.forEach((file) => this.apply(file)));
  }

  #writeJournal(): boolean {
    const changes = [...this.#pending.values()];
    return journal.write(this.#journalKey, { place: this.place, changes });
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const done = this.#work.then(task);
    this.#work = done.catch(() => undefined);
    return done;
  }
}

/** Stores the changes of every game that this page has opened. */
export async function saveAll(isLeaving = false): Promise<void> {
  await Promise.all([...folders.values()].map((folder) => folder.save(isLeaving)));
}

function catchUp(folder: Folder | undefined): void {
  folder
    ?.load()
    .then(() => folder.save(false))
    .catch(console.warn);
}

const otherTabs = new BroadcastChannel("nestegg");
otherTabs.onmessage = ({ data }: MessageEvent<string>): void => catchUp(folders.get(data));
// A tab that closes may get no further than the journal.
addEventListener("storage", ({ key, newValue }) => {
  if (newValue) catchUp(folders.get(journal.placeOf(key ?? "")));
});
