// Cuts the engine of a finished site into parts, each of which is fetched at its first use: `tsx scripts/split.ts SITE`.
//
// It plays the opening example on a copy that notes each function that runs. What does not run can come later, and goes
// into a part for each language, or else into the rest.

import { buildSync } from "esbuild";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import { parse } from "smol-toml";
import { LEAGUE } from "../bench/modules.ts";
import type { Scenario } from "../static/api/types.ts";
import { PARTS, fileOf, prefixOf } from "../static/worker/parts.ts";

const [site, folder] = [process.argv[2] ?? "dist", mkdtempSync(join(tmpdir(), "split"))];
const [engine, gluePath] = [join(site, "worker_bg.wasm"), join(site, "worker.js")];
const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue", "sign-ext", "mutable-globals"];
const RUST = /rehearsal_rust|\bsyn(::|\.\.)|proc_macro2/;
const TYPESCRIPT = /rehearsal_(typescript|syntax)/;
const IMPORTS = "const imports = __wbg_get_imports();";

function binaryen(tool: string, ...args: string[]): string {
  return execFileSync(tool, [...FEATURES.map((it) => `--enable-${it}`), ...args], { encoding: "utf8", maxBuffer: Infinity });
}

function example(name: string): Record<string, unknown> {
  return parse(readFileSync(`static/examples/${name}.toml`, "utf8"));
}

/** Asks what the page asks before its first verdict, and gives the notes. */
async function profile(glue: string, noting: Buffer): Promise<Uint8Array> {
  let receive: (event: { data: unknown }) => void = () => undefined;
  const postMessage = (reply: { fault?: string }): void => {
    if (reply.fault !== undefined) throw new Error(reply.fault);
  };
  Object.assign(globalThis, { addEventListener: (_: string, listener: typeof receive) => (receive = listener), postMessage });
  type Exports = { memory: WebAssembly.Memory; __write_profile(address: number, room: number): number };
  const load = runInThisContext(`(() => { ${glue}; return wasm_bindgen; })()`) as (options: object) => Promise<Exports>;
  const { memory, __write_profile: write } = await load({ module_or_path: noting });

  const [opening] = example("index").example as { name: string }[];
  const { steps, modules } = example(opening?.name ?? "") as unknown as Scenario;
  // Each request has the very form of the page's, since another would be read by other functions.
  const ask = (after: number, question: unknown): void => receive({ data: { session: 0, after: BigInt(after), question, hidden: { spellings: [] } } });
  const entries = steps.map(({ env, ...step }) => ({
    step: { ...step, ...(env && { env: new Map(Object.entries(env)) }) },
    source: modules[step.publish ?? ""] ?? null,
  }));
  entries.forEach((play, after) => ask(after, { play }));
  const draft = entries.findLast(({ source }) => source !== null);
  for (const question of ["describe", { dry_run: { ...draft, step: { publish: draft?.step.publish } } }]) ask(steps.length, question);

  // A call from one part to another is slow, so the loops that bulk work runs in stay together.
  const bulk = [{ call: "seed", args: "[3000]" }, { subscribe: "SELECT * FROM totals" }, { call: "spin", args: "[9]" }, { call: "rank", args: "[99]" }];
  ask(0, { play: { step: { publish: "league" }, source: LEAGUE } });
  bulk.forEach((step, position) => ask(1 + position, { play: { step, source: null } }));

  const [pages, pageBytes] = [16, 1 << 16];
  const address = memory.grow(pages) * pageBytes;
  return new Uint8Array(memory.buffer, address, write(address, pages * pageBytes));
}

function partOf(name: string, hasRun: boolean): string | undefined {
  if (hasRun) return undefined;
  return RUST.test(name) ? "rust" : TYPESCRIPT.test(name) ? "typescript" : "rest";
}

// Other versions lay the parts out otherwise.
if (!/version 121\b/.test(String(spawnSync("wasm-split", ["--version"]).stdout))) {
  console.warn("The engine stays in one file, since wasm-split of binaryen 121 is not installed.");
  for (const part of PARTS) writeFileSync(join(site, fileOf(part)), "");
  process.exit();
}

const [glue, noting, notes, list] = [readFileSync(gluePath, "utf8"), join(folder, "noting"), join(folder, "notes"), join(folder, "list")];
if (!glue.includes(IMPORTS)) throw new Error("the glue is not as wasm-bindgen wrote it");
binaryen("wasm-split", "--instrument", engine, "-o", noting);
writeFileSync(notes, await profile(glue, readFileSync(noting)));
const functions = [...binaryen("wasm-split", engine, `--print-profile=${notes}`).matchAll(/^([+-]) (.+)$/gm)];

for (const part of PARTS.toReversed()) {
  writeFileSync(list, functions.flatMap(([, sign, name = ""]) => (partOf(name, sign === "+") === part ? [name] : [])).join("\n"));
  const options = [`--split-funcs=@${list}`, `--placeholder-namespace=${part}`, `--export-prefix=${prefixOf(part)}`, "-g"];
  binaryen("wasm-split", engine, ...options, "-o1", engine, "-o2", join(site, fileOf(part)));
}
for (const file of [engine, ...PARTS.map((part) => join(site, fileOf(part)))]) binaryen("wasm-opt", "--strip-debug", file, "-o", file);

const { outputFiles } = buildSync({ entryPoints: ["static/worker/parts.ts"], bundle: true, minify: true, write: false, globalName: "parts" });
writeFileSync(gluePath, (outputFiles[0]?.text ?? "") + glue.replaceAll(IMPORTS, "const imports = parts.withParts(__wbg_get_imports(), () => wasm);"));
rmSync(folder, { recursive: true });
