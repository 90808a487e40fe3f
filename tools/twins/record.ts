// Records TypeScript scenarios on the real host, which has no V8 here: `record.ts FILE...`, in Node 26.
//
// This Node's V8 gives each module's description, and a tiny wasm module hands that to the host. So a step must run no code.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse, stringify } from "smol-toml";
import { type Module, scratch, start } from "./v8.ts";

const [I32, I64, END, CONSTANT] = [0x7f, 0x7e, 0x0b, 0x41];
/** Where the description's length lies, and where its bytes do. */
const [LENGTH, BYTES] = [8, 12];

const number = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const sized = (bytes: number[]): number[] => [...number(bytes.length), ...bytes];
const list = (...items: number[][]): number[] => [...number(items.length), ...items.flat()];
const name = (text: string): number[] => sized([...Buffer.from(text)]);
const signature = (parameters: number[], results: number[]): number[] => [0x60, ...sized(parameters), ...sized(results)];

/** `mark` tells apart two modules of one description, which the server would otherwise take for the same program. */
function describing(description: Uint8Array, mark: string): Uint8Array {
  const reducer = [I32, ...Array<number>(7).fill(I64), I32, I32];
  const sections: [number, number[]][] = [
    [1, list(signature([I32, I32, I32], [I32]), signature([I32], []), signature(reducer, [I32]))],
    [2, list([...name("spacetime_10.0"), ...name("bytes_sink_write"), 0, 0])],
    [3, list([1], [2])],
    [5, list([0, ...number(1 + ((BYTES + description.length) >> 16))])],
    [7, list([...name("memory"), 2, 0], [...name("__describe_module__"), 0, 1], [...name("__call_reducer__"), 0, 2])],
    [10, list(sized([0, 0x20, 0, CONSTANT, BYTES, CONSTANT, LENGTH, 0x10, 0, 0x1a, END]), sized([0, CONSTANT, 0, END]))],
    [11, list([0, CONSTANT, LENGTH, END, ...sized([...new Uint8Array(new Uint32Array([description.length]).buffer), ...description])])],
    [0, name(mark)],
  ];
  return new Uint8Array([...Buffer.from("\0asm"), 1, 0, 0, 0, ...sections.flatMap(([id, content]) => [id, ...sized(content)])]);
}

const [files, folder] = [process.argv.slice(2), scratch()];
for (const file of files) {
  const scenario = parse(readFileSync(file, "utf8")) as { modules: Record<string, Module> };
  for (const [key, module] of Object.entries(scenario.modules)) {
    const mark = createHash("sha256").update(JSON.stringify(module)).digest("hex");
    const description = start(module, file).state.hooks.__describe_module__?.() as Uint8Array;
    writeFileSync(join(folder, `${mark}.wasm`), describing(description, mark));
    scenario.modules[key] = { path: `${mark}.wasm` };
  }
  writeFileSync(join(folder, basename(file)), stringify(scenario));
}
execFileSync("tools/reference/record", [folder], { stdio: "inherit" });
const recording = (file: string): string => file.replace(/\.toml$/, ".expected.json");
for (const file of files) copyFileSync(join(folder, recording(basename(file))), recording(file));
