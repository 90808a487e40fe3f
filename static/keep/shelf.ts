// Work that is saved in the browser. Each piece of work is written by the one tab that holds its lock.

import { type IDBPDatabase, openDB } from "idb";

export interface Label {
  id: string;
  title: string;
  savedAt: number;
  /** It is as it was opened, so the next thing that is opened may take its place. */
  untouched: boolean;
}

/** A work is saved in two parts, so that typing does not write the timeline's imported rows again. */
interface Schema {
  labels: { key: string; value: Label };
  timelines: { key: string; value: string };
  drafts: { key: string; value: string };
}

const STORES = ["labels", "timelines", "drafts"] as const;
const THIS_TAB = "rehearsal-work";

let database: Promise<IDBPDatabase<Schema>> | undefined;
let own: { id: string; release(): void } | undefined;

async function open(): Promise<IDBPDatabase<Schema>> {
  return (database ??= openDB<Schema>("rehearsal", 1, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
  }));
}

/** Gives the way to release the lock, or nothing if another tab has it. Only a secure context has locks. */
function lock(id: string): Promise<(() => void) | undefined> {
  if (!("locks" in navigator)) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const hold = (held: Lock | null): unknown => (held ? new Promise<void>((release) => resolve(release)) : resolve(undefined));
    navigator.locks.request(`rehearsal-work-${id}`, { ifAvailable: true }, hold).catch(reject);
  });
}

/** Leaves the present work on the shelf: the next save starts another. */
export function startNewWork(): void {
  own?.release();
  own = undefined;
}

/** The newest first. */
export async function listWork(): Promise<Label[]> {
  return (await (await open()).getAll("labels")).sort((one, other) => other.savedAt - one.savedAt);
}

export function presentWork(): string | undefined {
  return own?.id;
}

/** What this tab had before a reload, or else the newest work. */
export async function lastWork(): Promise<string | undefined> {
  const [labels, before] = [await listWork(), sessionStorage.getItem(THIS_TAB)];
  return (labels.find(({ id }) => id === before) ?? labels[0])?.id;
}

/** Gives a work's label and parts. Later saves go on in it, or in a copy if another tab has it open. */
export async function resumeWork(id: string): Promise<[Label, string, string]> {
  const transaction = (await open()).transaction(STORES);
  const [label, timeline, draft] = await Promise.all([
    transaction.objectStore("labels").get(id),
    transaction.objectStore("timelines").get(id),
    transaction.objectStore("drafts").get(id),
  ]);
  if (!label || !timeline || !draft) throw new Error("That work is no longer there.");
  startNewWork();
  const release = await lock(id);
  own = release && { id, release };
  sessionStorage.setItem(THIS_TAB, id);
  return [label, timeline, draft];
}

/** `timeline` may be left out if it is as in the last save, and that went well. */
export async function saveWork(title: string, untouched: boolean, timeline: string | undefined, draft: string): Promise<void> {
  if (!own) {
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const locked = lock(id).catch(() => undefined);
    own = { id, release: () => void locked.then((release) => release?.()) };
  }
  const { id } = own;
  const transaction = (await open()).transaction(STORES, "readwrite");
  await Promise.all([
    transaction.done,
    transaction.objectStore("labels").put({ id, title, untouched, savedAt: Date.now() }, id),
    transaction.objectStore("drafts").put(draft, id),
    timeline === undefined || transaction.objectStore("timelines").put(timeline, id),
  ]);
  sessionStorage.setItem(THIS_TAB, id);
}

export async function deleteWork(id: string): Promise<void> {
  const release = await lock(id);
  if (!release && "locks" in navigator) throw new Error("That work is open in another tab.");
  const transaction = (await open()).transaction(STORES, "readwrite");
  await Promise.all([transaction.done, ...STORES.map((store) => transaction.objectStore(store).delete(id))]).finally(release);
}
