import { type Language, languageOf } from "./engines.ts";

/** The language that the latest worker was started for. */
export let language: Language | undefined;
let announce: (language: Language) => void;
export const firstLanguage = new Promise<Language>((resolve) => (announce = resolve));

/**
 * Starts the engine's worker, which speaks crate-web/src/protocol.rs, for the work that `languageOf` finds in `work`.
 *
 * A worker that the browser ends, as for its memory, raises no event. So it holds a lock for as long as it lives, and
 * getting that lock raises `error` on it.
 */
export function spawnWorker(work: string): Worker {
  announce((language = languageOf(work)));
  const name = `rehearsal-${String(Math.random())}`;
  const worker = new Worker(`worker_loader.js?${language}`, { name });
  // The caller tells the user, so it is not also an uncaught error of the page.
  worker.addEventListener("error", (event) => event.preventDefault());
  const ended = (): boolean => worker.dispatchEvent(new ErrorEvent("error", { message: "the browser ended its worker" }));
  // Only a secure context has locks.
  if ("locks" in navigator) {
    worker.addEventListener("message", () => void navigator.locks.request(name, ended).catch(() => undefined), { once: true });
  }
  return worker;
}
