// What crate-web imports from JavaScript, as the global `RehearsalPage`.

export { diffLines } from "./editor/diff.ts";
export { Editor } from "./editor/editor.ts";
export * from "./keep/index.ts";
export { spawnWorker } from "./worker/spawn.ts";
