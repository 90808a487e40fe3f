// The worker's script. Trunk's own loader would leave the page waiting after a failed download.

import { readBeside } from "./beside.ts";

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

/** Takes the lock that spawn.ts watches, and never gives it back. Where there are no locks, it goes without. */
function holdLock(): Promise<void> {
  if (!("locks" in navigator)) return Promise.resolve();
  return new Promise((held) => {
    navigator.locks.request(self.name, () => new Promise(() => held())).catch(() => held());
  });
}

Object.assign(self, { readBeside: (name: string) => readBeside(location.href, name) });
importScripts("./worker.js");
holdLock()
  .then(() => wasm_bindgen({ module_or_path: "./worker_bg.wasm" }))
  .catch(reportError);
