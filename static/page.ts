// What crate-web imports from JavaScript, as the global `RehearsalPage`.

import { diffLines } from "./editor/diff.ts";
import { Editor } from "./editor/editor.ts";
import * as keep from "./keep/index.ts";
import { spawnWorker } from "./worker/spawn.ts";

Object.assign(globalThis, { RehearsalPage: { ...keep, diffLines, Editor, spawnWorker } });
