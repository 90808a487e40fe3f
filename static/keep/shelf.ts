// Work that is saved in the browser. Each piece of work is written by the one tab that holds its lock.
// crate-web/src/model/saved describes a work's head and parts.

import { type IDBPDatabase, openDB } from "idb";

export interface Label {
  id: string;
  title: string;
  /** When the user opened or last changed it. A reload does not count, or a stale tab would make its copy the newest. */
  savedAt: number;
  /** It is as it was opened, so the next thing that is opened may take its place. */
  untouched: boolean;
}

export interface Shelved {
  label: Label;
  head: string;
  parts: string[];
  /** Release 0.1 saved this in place of parts. */
  timeline: string | undefined;
}

/** What is still to be written of a work. A part that is `null` is to be deleted. */
interface Unsaved {
  label: Label;
  head: string;
  parts: Record<number, string | null>;
}

/** Heads are in `drafts` and parts in `timelines`. New stores would have to wait for every older tab to close. */
interface Schema {
  labels: { key: string; value: Label };
  timelines: { key: string | [string, number]; value: string };
  drafts: { key: string; value: string };
}

const STORES = ["labels", "timelines", "drafts"] as const;
const THIS_TAB = "rehearsal-work";
const LEFT_UNSAVED = "rehearsal-unsaved-";

let database: Promise<IDBPDatabase<Schema>> | undefined;
/** The work that this tab saves to. */
let own: Label | undefined;
/** The works whose locks this tab holds, with the way to release each. */
const locked = new Map<string, { label: Label | undefined; release(): void }>();
const unsaved = new Map<string, Unsaved>();
let lastTurn: Promise<unknown> = Promise.resolve();

async function open(): Promise<IDBPDatabase<Schema>> {
  return (database ??= openDB<Schema>("rehearsal", 1, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
  }));
}

/** Runs a job once those before it have ended, so that no write overtakes another. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(job);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

/** Takes a work's lock, unless another tab has it. Only a secure context has locks. */
function lock(id: string): Promise<boolean> {
  if (locked.has(id) || !("locks" in navigator)) return Promise.resolve(locked.has(id));
  return new Promise((resolve, reject) => {
    const hold = (held: Lock | null): Promise<void> | undefined => {
      resolve(held !== null);
      return held ? new Promise((release) => locked.set(id, { label: undefined, release })) : undefined;
    };
    navigator.locks.request(`rehearsal-work-${id}`, { ifAvailable: true }, hold).catch(reject);
  });
}

function unlock(id: string): void {
  locked.get(id)?.release();
  locked.delete(id);
}

function partsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id, 0], [id, Infinity]);
}

async function write({ label, head, parts }: Unsaved): Promise<void> {
  const { id } = label;
  const transaction = (await open()).transaction(STORES, "readwrite");
  const store = transaction.objectStore("timelines");
  await Promise.all([
    transaction.done,
    transaction.objectStore("labels").put(label, id),
    transaction.objectStore("drafts").put(head, id),
    store.delete(id),
    ...Object.entries(parts).map(([number, part]) => (part === null ? store.delete([id, Number(number)]) : store.put(part, [id, Number(number)]))),
  ]);
}

/** Writes the newest work first. What fails to be written stays unsaved, and goes along with the next save. */
async function writeUnsaved(): Promise<void> {
  for (const [id, taken] of [...unsaved].reverse()) {
    await write(taken);
    const newer = unsaved.get(id);
    if (newer === taken) unsaved.delete(id);
    else if (newer) newer.parts = Object.fromEntries(Object.entries(newer.parts).filter(([number, part]) => taken.parts[Number(number)] !== part));
    withLocalStorage((storage) => storage.removeItem(LEFT_UNSAVED + id));
  }
}

/** It may be forbidden or full where IndexedDB is not, and holds only the last moment's keystrokes. */
function withLocalStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

// A closing page cannot wait for IndexedDB, so it leaves what is unsaved for the next page to write.
addEventListener("pagehide", () => {
  for (const [id, left] of unsaved) withLocalStorage((storage) => storage.setItem(LEFT_UNSAVED + id, JSON.stringify(left)));
});

async function writeWhatWasLeft(): Promise<void> {
  const entries = withLocalStorage((storage) => Object.entries<string>(storage)) ?? [];
  for (const [key, left] of entries.filter(([key]) => key.startsWith(LEFT_UNSAVED))) {
    await write(JSON.parse(left) as Unsaved).then(() => localStorage.removeItem(key), () => undefined);
  }
}

/** The newest first. */
export function listWork(): Promise<Label[]> {
  return inTurn(async () => {
    await writeWhatWasLeft();
    return (await (await open()).getAll("labels")).sort((one, other) => other.savedAt - one.savedAt);
  });
}

export function presentWork(): string | undefined {
  return own?.id;
}

/** What this tab had before a reload, or else the newest work. */
export async function lastWork(): Promise<string | undefined> {
  const [labels, before] = [await listWork(), sessionStorage.getItem(THIS_TAB)];
  return (labels.find(({ id }) => id === before) ?? labels[0])?.id;
}

/** Reads a work, and takes its lock if no other tab has it. */
export function readWork(id: string): Promise<Shelved> {
  return inTurn(async () => {
    await lock(id);
    await (unsaved.has(id) ? writeUnsaved() : writeWhatWasLeft());
    const transaction = (await open()).transaction(STORES);
    const [label, head, parts, timeline] = await Promise.all([
      transaction.objectStore("labels").get(id),
      transaction.objectStore("drafts").get(id),
      transaction.objectStore("timelines").getAll(partsOf(id)),
      transaction.objectStore("timelines").get(id),
    ]);
    if (!label || !head) throw new Error("That work is no longer there.");
    const held = locked.get(id);
    if (held) held.label = label;
    sessionStorage.setItem(THIS_TAB, id);
    return { label, head, parts, timeline };
  });
}

/**
 * Leaves the present work, for one that has been read or for a new one. It tells whether saves now go on in that work.
 * If they do not, as when another tab has it, the next save starts a new one.
 */
export function workOn(id: string | undefined): boolean {
  const left = own;
  own = id === undefined ? undefined : locked.get(id)?.label;
  if (left && left.id !== own?.id) {
    const isReplaced = left.untouched && id === undefined;
    inTurn(() => (isReplaced ? erase(left.id) : writeUnsaved()).finally(() => unlock(left.id))).catch(() => undefined);
  }
  return own !== undefined;
}

/** Saves the present work's head, and its parts by their numbers. Those numbers that are past the parts are deleted. */
export function saveWork(title: string, untouched: boolean, isNews: boolean, head: string, numbers: Uint32Array, parts: string[]): Promise<void> {
  const id = own?.id ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
  if (!own) lock(id).catch(() => undefined);
  own = { id, title, untouched, savedAt: isNews || !own ? Date.now() : own.savedAt };
  const changed = Object.fromEntries([...numbers].map((number, position) => [number, parts[position] ?? null]));
  unsaved.set(id, { label: own, head, parts: { ...unsaved.get(id)?.parts, ...changed } });
  return inTurn(async () => {
    sessionStorage.setItem(THIS_TAB, id);
    await writeUnsaved();
  });
}

async function erase(id: string): Promise<void> {
  unsaved.delete(id);
  const transaction = (await open()).transaction(STORES, "readwrite");
  const wholes = STORES.map((store) => transaction.objectStore(store).delete(id));
  await Promise.all([transaction.done, transaction.objectStore("timelines").delete(partsOf(id)), ...wholes]);
}

export function deleteWork(id: string): Promise<void> {
  return inTurn(async () => {
    if (!(await lock(id)) && "locks" in navigator) throw new Error("That work is open in another tab.");
    await erase(id).finally(() => unlock(id));
  });
}
