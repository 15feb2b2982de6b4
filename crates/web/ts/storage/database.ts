// The browser's database. The first web player's is read by `old-database.ts`.

/** Where a game is played. The fields that two places share make them relatives. */
export interface Place {
  key: string;
  title: string;
  /** For a game that a page offers. */
  page?: string;
  id?: string;
  /** For a file that the visitor picked: the ROM's name. */
  picked?: string;
  /** It was played while storage could not be read. */
  isSpare?: boolean;
  /** When its files last changed. */
  time: number;
}

export interface StoredFile {
  name: string;
  /** Missing in a change that deletes the file. */
  bytes?: Uint8Array | undefined;
  time: number;
  /** The page load that wrote it. */
  writer?: string;
  /** The `time` of the stored file that its writer meant to replace. */
  replaces?: number | undefined;
}

/** Fires `reset` when the browser closes the database, as it does to clear the site's data. */
export const events = new EventTarget();
let opened: Promise<IDBDatabase> | undefined;

export function result<T>(request: IDBRequest): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result as T);
    request.onerror = (): void => reject(request.error ?? new Error("it can't be read"));
  });
}

async function open(): Promise<IDBDatabase> {
  const request = indexedDB.open("nestegg-places", 1);
  request.onupgradeneeded = (): void => {
    request.result.createObjectStore("places", { keyPath: "key" });
    request.result.createObjectStore("files");
  };
  const database = await result<IDBDatabase>(request);
  database.onclose = database.onversionchange = (): void => {
    database.close();
    opened = undefined;
    events.dispatchEvent(new Event("reset"));
  };
  return database;
}

async function begin(mode?: IDBTransactionMode): Promise<IDBTransaction> {
  try {
    return (await (opened ??= open())).transaction(["places", "files"], mode);
  } catch (error) {
    opened = undefined;
    throw error;
  }
}

export async function places(): Promise<Place[]> {
  return result((await begin()).objectStore("places").getAll());
}

export async function files({ key }: Place): Promise<StoredFile[]> {
  // An array sorts after every name.
  const range = IDBKeyRange.bound([key], [key, []]);
  return result((await begin()).objectStore("files").getAll(range));
}

/** Makes all of the changes or none. `check` sees the files that they replace, and may give others. */
export async function change(
  place: Place,
  changes: StoredFile[],
  check?: (stored: (StoredFile | undefined)[]) => StoredFile[],
): Promise<void> {
  const transaction = await begin("readwrite");
  const store = transaction.objectStore("files");
  if (check) {
    const reads = changes.map(({ name }) => result<StoredFile>(store.get([place.key, name])));
    changes = check(await Promise.all(reads));
  }
  for (const file of changes) {
    if (file.bytes) store.put(file, [place.key, file.name]);
    else store.delete([place.key, file.name]);
  }
  transaction.objectStore("places").put({ ...place, time: Date.now() });
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = (): void => resolve();
    transaction.onabort = (): void => reject(transaction.error ?? new Error("it was refused"));
  });
}
