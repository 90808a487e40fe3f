// What crate-web imports from JavaScript, as the global `RehearsalPage`.

export { diffLines } from "./editor/diff.ts";
export { Editor } from "./editor/editor.ts";
export { spawnWorker } from "./worker/spawn.ts";
