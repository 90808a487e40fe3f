// What crate-web/src/ui/codemirror.rs imports, as the global `RehearsalEditor`.

export { diffLines } from "./diff.ts";
export { Editor } from "./editor.ts";
