// Measures the build in dist/, and fails if a figure is over its bound. Arguments choose among the parts.

import * as compiled from "./compiled.ts";
import * as edits from "./edits.ts";
import * as endless from "./endless.ts";
import * as peers from "./peers.ts";
import * as readers from "./readers.ts";
import * as scale from "./scale.ts";
import * as server from "./server.ts";
import * as size from "./size.ts";
import * as typescript from "./typescript.ts";

const parts = {
  peers: peers.measure,
  edits: edits.measureTime,
  typescript: typescript.measure,
  leaks: edits.measureMemory,
  scale: scale.measure,
  endless: endless.measure,
  readers: readers.measure,
  size: size.measure,
  server: server.measure,
  compiled: compiled.measure,
};
// The real server takes long to build, so the parts that need it are measured only when they are named.
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts).filter((name) => !["server", "compiled"].includes(name));
for (const [name, measure] of Object.entries(parts)) {
  if (!chosen.includes(name)) continue;
  console.log(name);
  await measure();
}
