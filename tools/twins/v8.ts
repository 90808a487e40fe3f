// Runs a module on this Node's V8, among the globals that the server has.

import { buildSync } from "esbuild";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createContext, runInContext } from "node:vm";
import type * as Tracing from "./tracing.ts";

export type Module = { path: string } | Record<string, string>;

const here = dirname(fileURLToPath(import.meta.url));
const sys = readFileSync(join(here, "../../crate-engine/typescript/runtime/sys.ts"), "utf8");
const FUNCTIONS = [...sys.matchAll(/^export (?:const|function) (\w+)/gm)].map(([, name]) => name ?? "");

/** It lies in the repository, so that what is written there finds the SDK. */
export function scratch(): string {
  mkdirSync(join(here, "../../target/twins"), { recursive: true });
  return mkdtempSync(join(here, "../../target/twins/"));
}

/** The module and the tracer as one file. For Rehearsal it is an ES module, and for V8 a script that defines `bundle`. */
export function bundle(module: Module, scenario: string, engine: "rehearsal" | "v8"): string {
  const folder = scratch();
  if (!module.path) for (const [name, text] of Object.entries(module)) writeFileSync(join(folder, name), text);
  const root = module.path ? resolve(dirname(scenario), module.path, "src/index.ts") : join(folder, "index.ts");
  const real = engine === "v8" ? "const real = { moduleHooks: Symbol() };" : 'import * as real from "real:sys";';
  const tracer = `import * as tracing from ${JSON.stringify(join(here, "tracing.ts"))};`;
  const functions = FUNCTIONS.map((name) => `export const ${name} = tracing.traced("${name}", real.${name});`).join("\n");
  writeFileSync(join(folder, "sys.js"), `${tracer} ${real} export const { moduleHooks } = real, log = real.console_log;\n${functions}`);
  const contents = `${tracer} import { moduleHooks, log } from "./sys.js"; import * as module from ${JSON.stringify(root)};
    export const start = () => (tracing.state.hooks = module.default[moduleHooks](module), tracing);
    export default tracing.watching(module, moduleHooks, (line) => log(2, line));`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: folder },
    bundle: true,
    write: false,
    platform: "browser",
    alias: Object.fromEntries([0, 1, 2].map((minor) => [`spacetime:sys@2.${String(minor)}`, join(folder, "sys.js")])),
    external: ["real:sys"],
    ...(engine === "v8" ? { format: "iife", globalName: "bundle" } : { format: "esm" }),
  });
  return outputFiles[0]?.text.replace('"real:sys"', '"spacetime:sys@2.0"') ?? "";
}

/** Arrays of Node's own realm would fail the SDK's `instanceof`, so bytes are copied into the module's. */
const TEXT = `
  globalThis.TextEncoder = class { encode(text) { return new Uint8Array(outer.encode(text)); } };
  globalThis.TextDecoder = class { decode(bytes) { return outer.decode(bytes); } };`;

export function start(module: Module, scenario: string): typeof Tracing {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
  const context = createContext({ outer: { encode: encoder.encode.bind(encoder), decode: decoder.decode.bind(decoder) } });
  return runInContext(`${TEXT} ${bundle(module, scenario, "v8")}; bundle.start()`, context) as typeof Tracing;
}
