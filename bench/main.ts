// Measures the build in dist/, and fails if a figure is over its bound. Arguments choose among the parts.

import * as edits from "./edits.ts";
import * as peers from "./peers.ts";
import * as scale from "./scale.ts";
import * as size from "./size.ts";

const parts = {
  peers: peers.measure,
  edits: edits.measureTime,
  leaks: edits.measureMemory,
  scale: scale.measure,
  size: size.measure,
};
const chosen = process.argv.slice(2);
for (const [name, measure] of Object.entries(parts)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  console.log(name);
  await measure();
}
