// Rust's grammar is a file of its own, which comes when a Rust file is first shown.

import { Compartment, type Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { firstLanguage, language } from "../worker/spawn.ts";

const grammar = new Compartment();
let loaded: Extension | undefined;

const loader = ViewPlugin.define((view) => {
  const isFirstFile = language === undefined;
  let isShown = true;
  const load = async (): Promise<void> => {
    // The opening example is shown for a moment before a link or saved work, which may be in TypeScript.
    if (isFirstFile && (await firstLanguage) !== "rust") return;
    const { rust } = await import("./rust-grammar.ts");
    loaded ??= rust();
    if (isShown) view.dispatch({ effects: grammar.reconfigure(loaded) });
  };
  // Without it the text has no colours, and can still be edited.
  load().catch(() => undefined);
  return { destroy: () => (isShown = false) };
});

export function rust(): Extension {
  return grammar.of(loaded ?? loader);
}
