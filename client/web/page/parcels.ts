// Keeps a game's assets between visits. It is IndexedDB, because the Cache API is closed to a page on plain http.
import type { ParcelStore } from "./engine.js";

/** Past this, those that were used longest ago go. */
const capBytes = 600e6;
/** A database can stay silent, as while another tab blocks it. */
const patienceMs = 3000;

interface Use {
  hash: string;
  size: number;
  time: number;
}

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => {
      resolve(request.result);
    };
    request.onerror = (): void => {
      reject(new Error("the database failed"));
    };
  });
}

async function openDatabase(): Promise<IDBDatabase | null> {
  const request = indexedDB.open("tickhall.parcels", 1);
  request.onupgradeneeded = (): void => {
    request.result.createObjectStore("bytes");
    request.result.createObjectStore("uses", { keyPath: "hash" });
  };
  return Promise.race([outcome(request), new Promise<null>((resolve) => setTimeout(resolve, patienceMs, null))]);
}

/** A browser that stores nothing still plays, so every failure only means another download. */
export class Parcels implements ParcelStore {
  private readonly database = openDatabase().catch(() => null);
  private readonly answers = new Map<string, Uint8Array | null | undefined>();
  private trimming = 0;

  find(hash: string): Uint8Array | null | undefined {
    if (!this.answers.has(hash)) {
      this.answers.set(hash, undefined);
      void this.read(hash)
        .catch(() => null)
        .then((bytes) => this.answers.set(hash, bytes));
    }
    const answer = this.answers.get(hash);
    if (answer !== undefined) this.answers.delete(hash);
    return answer;
  }

  keep(hash: string, bytes: Uint8Array): void {
    this.write(hash, bytes).catch(() => undefined);
    clearTimeout(this.trimming);
    this.trimming = setTimeout(() => void this.trim().catch(() => undefined), 200);
  }

  private async stores(): Promise<{ bytes: IDBObjectStore; uses: IDBObjectStore }> {
    const database = await this.database;
    if (database === null) throw new Error("there is no database");
    const transaction = database.transaction(["bytes", "uses"], "readwrite", { durability: "relaxed" });
    return { bytes: transaction.objectStore("bytes"), uses: transaction.objectStore("uses") };
  }

  private async read(hash: string): Promise<Uint8Array | null> {
    const { bytes, uses } = await this.stores();
    const found: unknown = await outcome(bytes.get(hash));
    if (!(found instanceof Uint8Array)) return null;
    uses.put({ hash, size: found.length, time: Date.now() } satisfies Use);
    return found;
  }

  private async write(hash: string, parcel: Uint8Array): Promise<void> {
    const { bytes, uses } = await this.stores();
    bytes.put(parcel, hash);
    uses.put({ hash, size: parcel.length, time: Date.now() } satisfies Use);
  }

  private async trim(): Promise<void> {
    const { bytes, uses } = await this.stores();
    const all = (await outcome(uses.getAll())) as Use[];
    let total = 0;
    for (const use of all.sort((a, b) => b.time - a.time)) {
      total += use.size;
      if (total <= capBytes) continue;
      bytes.delete(use.hash);
      uses.delete(use.hash);
    }
  }
}
