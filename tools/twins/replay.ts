// Compares Rehearsal with this Node's V8 on the same code: `replay.ts REHEARSE FILE...`, in Node 26.
//
// Each module's reducer `exercise` is called twice, and each view that its scenario reads is read. Every request to the
// host, and so every row, log line and random number, has to be the same on both.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import type { Trace } from "./tracing.ts";
import { type Module, bundle, scratch, start } from "./v8.ts";

const [rehearse = "", ...files] = process.argv.slice(2);

const jobs = files.flatMap((file) => {
  const { modules, steps } = parse(readFileSync(file, "utf8")) as { modules: Record<string, Module>; steps: { sql?: string }[] };
  const reads = steps.filter(({ sql }) => sql?.startsWith("SELECT"));
  return Object.values(modules).map((module, position) => ({ file, module, key: `${file} ${String(position)}`, reads }));
});
const steps = jobs.map(({ key, reads }) => [{ publish: key, delete_data: true }, { call: "exercise" }, { call: "exercise", as: "ada" }, ...reads]);
const modules = Object.fromEntries(jobs.map(({ key, module, file }) => [key, { "bundle.js": bundle(module, file, "rehearsal") }]));
const scenario = join(scratch(), "traced.toml");
writeFileSync(scenario, stringify({ steps: steps.flat(), modules }));
const outcomes = JSON.parse(execFileSync(rehearse, ["run", scenario, "--json"], { encoding: "utf8", maxBuffer: Infinity })) as {
  result: string;
  errors?: string[];
  logs?: string[];
}[];

let [calls, requests] = [0, 0];
for (const [position, { file, module, key }] of jobs.entries()) {
  const own = outcomes.splice(0, steps[position]?.length);
  assert.deepEqual(own.filter(({ result }) => result === "Unsupported"), [], key);
  const { state, read, ending } = start(module, file);
  for (const line of own.flatMap(({ logs = [] }) => logs).filter((line) => line.startsWith('Info: {"hook"'))) {
    const trace = JSON.parse(line.slice("Info: ".length)) as Trace;
    [calls, requests, state.exchanges] = [calls + 1, requests + trace.exchanges.length, trace.exchanges];
    const [end] = ending(() => state.hooks[trace.hook]?.(...(read(trace.args) as unknown[])));
    assert.deepEqual([end, state.exchanges.length], [trace.ending, 0], key);
  }
}
assert.ok(requests > 0);
console.log(`V8 agrees on ${String(jobs.length)} modules: ${String(calls)} calls, with ${String(requests)} requests to the host`);
