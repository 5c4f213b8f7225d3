// Keeps some folders of the program's files in IndexedDB, so that they outlast the page. Tabs share
// the store, so each writes only the files that it has changed; Emscripten's IDBFS would remove the
// others'.

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {typeof FS} files @param {string} path @param {Uint8Array} bytes */
export function createFile(files, path, bytes) {
  files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  files.writeFile(path, bytes);
}

export class FileStore {
  /** When each stored file was last modified. @type {Map<string, number>} */
  #stored = new Map();
  /** The files that other tabs had locked at the start. @type {Set<string | undefined>} */
  #locked = new Set();
  /** @type {IDBDatabase | undefined} */
  #database;
  #files;
  #folders;

  /** @param {typeof FS} files @param {string[]} folders */
  constructor(files, folders) {
    this.#files = files;
    this.#folders = folders;
    for (const folder of folders) files.mkdirTree(folder);
  }

  /** Each address has its own store. */
  async load() {
    const opening = indexedDB.open(`taut ${location.pathname}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
    this.#database = await resultOf(opening);
    for (const { path, bytes, time } of await resultOf(this.#database.transaction("files").objectStore("files").getAll())) {
      createFile(this.#files, path, bytes);
      this.#files.utime(path, time, time);
    }
    this.#stored = this.#list();
    const locks = await navigator.locks?.query().catch(() => undefined); // only secure pages have them
    this.#locked = new Set(locks?.held?.map((lock) => lock.name));
  }

  /** The lock lasts as long as the page. @param {string} path */
  tryLock(path) {
    if (this.#locked.has(path)) return false;
    navigator.locks?.request(path, () => new Promise(() => {})).catch(() => {});
    return true;
  }

  /** @param {(error: unknown) => void} onFailure */
  save(onFailure) {
    const [before, now] = [this.#stored, this.#list()];
    const changed = [...now].filter(([path, time]) => before.get(path) !== time);
    const removed = [...before.keys()].filter((path) => !now.has(path));
    this.#stored = now;
    if (changed.length + removed.length === 0) return;
    if (!this.#database) return onFailure("this browser gives the page no storage");
    const transaction = this.#database.transaction("files", "readwrite");
    const store = transaction.objectStore("files");
    for (const [path, time] of changed) store.put({ path, time, bytes: this.#files.readFile(path) });
    for (const path of removed) store.delete(path);
    transaction.onabort = () => {
      onFailure(transaction.error);
      const retry = () => [...changed.map(([path]) => path), ...removed].forEach((path) => this.#stored.set(path, NaN));
      setTimeout(retry, 5000);
    };
    transaction.commit();
  }

  /** @param {string} path */
  keeps(path) {
    return this.#folders.some((folder) => path.startsWith(`${folder}/`));
  }

  #list() {
    /** @type {Map<string, number>} */
    const times = new Map();
    /** @param {string} path */
    const visit = (path) => {
      const { mode, mtime } = this.#files.stat(path);
      if (!this.#files.isDir(mode)) times.set(path, mtime.getTime());
      else for (const name of this.#files.readdir(path)) if (!/^\.\.?$/.test(name)) visit(`${path}/${name}`);
    };
    this.#folders.forEach(visit);
    return times;
  }
}
