// Keeps Python's folder of work in IndexedDB. All that one request changed is stored together, or none of it is.
import { WORK } from "./python.js";

const FORMAT = 1;
const NOT_KEPT = `${WORK}/cache`;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {IDBTransaction} transaction */
const ended = (transaction) => new Promise((resolve, reject) => {
  transaction.oncomplete = resolve;
  transaction.onabort = () => reject(transaction.error ?? new Error("Another tab has taken over."));
});

/** @param {string} name Reads it all. From then on, whoever opened it before cannot write to it. */
export async function openStore(name) {
  const opening = indexedDB.open(name, FORMAT);
  opening.onupgradeneeded = () => ["files", "about"].forEach((table) => opening.result.createObjectStore(table));
  const database = await resultOf(opening);
  const transaction = database.transaction(["files", "about"], "readwrite");
  const writer = crypto.randomUUID();
  transaction.objectStore("about").put(writer, "writer");
  const files = transaction.objectStore("files");
  const [paths, stored] = await Promise.all([resultOf(files.getAllKeys()), resultOf(files.getAll()), ended(transaction)]);
  return new Store(database, writer, paths.map((path, at) => [String(path), stored[at]]));
}

class Store {
  /** @type {Map<string, string>} What each file was like when it was last stored. */
  #stamps = new Map();
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();

  /**
   * @param {IDBDatabase} database
   * @param {string} writer
   * @param {[string, StoredFile][]} found A folder has no content.
   */
  constructor(database, writer, found) {
    this.database = database;
    this.writer = writer;
    this.found = found;
  }

  /** @param {any} FS */
  unpackInto(FS) {
    FS.mkdirTree(WORK);
    for (const [path, { content }] of this.found) {
      if (content) FS.writeFile(`${WORK}/${path}`, content, { canOwn: true });
      else FS.mkdirTree(`${WORK}/${path}`);
    }
    for (const [path, { changed }] of this.found) FS.utime(`${WORK}/${path}`, changed, changed);
    this.found = [];
    this.#stamps = new Map([...walk(FS, WORK)].map(({ path, stamp }) => [path, stamp]));
  }

  /**
   * Resolves, once all that has been written so far is stored, to whether anything was new. After one failure, all fail.
   * @param {any} FS
   */
  async save(FS) {
    const [before, now, seen] = [this.#stamps, Date.now(), [...walk(FS, WORK)]];
    // A file that has only just changed could change again before the clock moves, so it is looked at again.
    this.#stamps = new Map(seen.map(({ path, stamp, changed }) => [path, changed === now ? "" : stamp]));
    const gone = [...before.keys()].filter((path) => !this.#stamps.has(path));
    const fresh = seen.filter(({ path, stamp }) => before.get(path) !== stamp)
      .map(({ path, isFolder, changed }) => ({ path, changed, content: isFolder ? null : FS.readFile(`${WORK}/${path}`) }));
    const isNew = gone.length + fresh.length > 0;
    if (isNew) this.#latest = this.#latest.then(() => this.#write(gone, fresh));
    await this.#latest;
    return isNew;
  }

  /**
   * @param {string[]} gone
   * @param {({ path: string } & StoredFile)[]} fresh
   */
  #write(gone, fresh) {
    const transaction = this.database.transaction(["files", "about"], "readwrite", { durability: "strict" });
    const writer = transaction.objectStore("about").get("writer");
    writer.onsuccess = () => writer.result === this.writer || transaction.abort();
    for (const path of gone) transaction.objectStore("files").delete(path);
    for (const { path, ...file } of fresh) transaction.objectStore("files").put(file, path);
    return ended(transaction);
  }
}

/**
 * @param {any} FS
 * @param {string} folder
 * @returns {Generator<{ path: string, isFolder: boolean, changed: number, stamp: string }>}
 */
function* walk(FS, folder) {
  for (const name of FS.readdir(folder)) {
    const full = `${folder}/${name}`;
    if (name === "." || name === ".." || full === NOT_KEPT) continue;
    const { mode, ino, size, mtime } = FS.lstat(full);
    const [isFolder, changed] = [FS.isDir(mode), Number(mtime)];
    yield { path: full.slice(WORK.length + 1), isFolder, changed, stamp: `${ino} ${size} ${changed}` };
    if (isFolder) yield* walk(FS, full);
  }
}
