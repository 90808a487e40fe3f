// The engine is cut once for each language. Either cut runs both, and fetches the other language when it meets it.

import { fileOf } from "./parts.ts";

export type Language = "rust" | "typescript";

/** The first file of each cut. */
export const ENGINES: Record<Language, string> = { rust: "worker_bg.wasm", typescript: "worker_ts.wasm" };

/** Goes by the file that a module starts at, whose name is in `text`: a scenario, or that name alone. */
export function languageOf(text: string): Language {
  return /\b(index\.ts|bundle\.js)\b/.test(text) ? "typescript" : "rust";
}

export const BESIDES = { rust: ["page-rust-grammar.js"], typescript: ["quickjs.wasm", "sdk.json", "syntax.wasm"] };

/** The files for someone who writes only this language, besides those for everyone. */
export function filesFor(language: Language): string[] {
  const first = ENGINES[language];
  return [first, fileOf(first, language), fileOf(first, "rest"), ...BESIDES[language]];
}
