// The worker's script. Trunk's own loader would leave the page waiting after a failed download.

import { readBeside } from "./beside.ts";
import { ENGINES } from "./engines.ts";
import { fileOf } from "./parts.ts";

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

/** Takes the lock that spawn.ts watches, and never gives it back. Where there are no locks, it goes without. */
function holdLock(): Promise<void> {
  if (!("locks" in navigator)) return Promise.resolve();
  return new Promise((held) => {
    navigator.locks.request(self.name, () => new Promise(() => held())).catch(() => held());
  });
}

function start(first: string): Promise<unknown> {
  Object.assign(self, { readPart: (part: string) => readBeside(location.href, fileOf(first, part)) });
  return wasm_bindgen({ module_or_path: first });
}

const [wanted, other] = location.search === "?typescript" ? [ENGINES.typescript, ENGINES.rust] : [ENGINES.rust, ENGINES.typescript];
Object.assign(self, { readBeside: (name: string) => readBeside(location.href, name) });
importScripts("./worker.js");
holdLock()
  // Offline, the other cut may be the one that was kept.
  .then(() => start(wanted).catch(() => start(other)))
  .catch(reportError);
