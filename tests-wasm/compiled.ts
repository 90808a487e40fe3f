// Plays the cases that `record --compiled` or `record --built` has written, natively and under Node.
//
//     node --import tsx tests-wasm/compiled.ts REHEARSE PACKAGE FOLDER
//
// It fails unless the two say the same, to the unit of fuel. Where the recordings have fuel, it lists each call that
// differs from them. `conformance/check` compares the rest of the recordings.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import type * as Package from "../static/api/index.ts";
import type { Outcome } from "../static/api/types.ts";

const [rehearse = "", pkg = "", folder = ""] = process.argv.slice(2);
const { run } = (await import(pathToFileURL(resolve(pkg, "index.js")).href)) as typeof Package;
/** Only Wasmtime knows how large its frames are, so this is the one answer in which Node may differ. */
const TOO_DEEP = "it recurses so deeply";

const untimed = (outcome?: Outcome): object => ({ ...outcome, micros: 0, play_micros: 0 });

function withBinaries(path: string): string {
  const inline = (_: string, name: string): string => `"module.wasm" = "${readFileSync(join(dirname(path), name), "base64")}"`;
  return readFileSync(path, "utf8").replace(/"?path"? = "([^"]+\.wasm)"/g, inline);
}

/** The server keeps no account of a procedure, nor of the views that its commits run. */
function costs(outcome: Outcome | undefined, recorded: [string, number][]): [string, number, number | undefined][] {
  const ours = [...(outcome?.fuel ?? [])];
  return recorded.map(([name, fuel]) => {
    const same = ours.findIndex(([other, spent]) => other === name && spent === fuel);
    const position = same >= 0 ? same : ours.findIndex(([other]) => other === name);
    return [name, fuel, position >= 0 ? ours.splice(position, 1)[0]?.[1] : undefined];
  });
}

const cases = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".toml"));
const count = { alike: 0, tooDeep: 0, calls: 0, exact: 0 };
for (const name of cases.sort()) {
  const path = join(folder, name);
  const native = JSON.parse(execFileSync(rehearse, ["run", path, "--json"], { encoding: "utf8", maxBuffer: Infinity })) as Outcome[];
  const node = await run(withBinaries(path));
  const step = native.findIndex((outcome, position) => !isDeepStrictEqual(untimed(outcome), untimed(node[position])));
  if (step < 0) count.alike += 1;
  else if (node[step]?.errors?.[0]?.startsWith(TOO_DEEP)) count.tooDeep += 1;
  else console.log(`${name}, step ${String(step + 1)}:\n  native ${JSON.stringify(native[step])}\n    Node ${JSON.stringify(node[step])}`);

  const recording = JSON.parse(readFileSync(path.replace(/toml$/, "expected.json"), "utf8")) as { info?: Pick<Outcome, "fuel"> }[];
  for (const [position, { info }] of recording.entries()) {
    for (const [callee, real, ours] of costs(native[position], info?.fuel ?? [])) {
      count.calls += 1;
      if (real === ours) count.exact += 1;
      else console.log(`${name}, step ${String(position + 1)}: ${callee} costs ${String(real)} on the server, and ${String(ours)} here`);
    }
  }
}
console.log(
  `${String(count.alike)} of ${String(cases.length)} cases are alike natively and under Node, and ${String(count.tooDeep)} more recurse too deeply for Node; ` +
    `fuel is exact on ${String(count.exact)} of ${String(count.calls)} recorded calls`,
);
process.exitCode = cases.length > 0 && count.alike + count.tooDeep === cases.length ? 0 : 1;
