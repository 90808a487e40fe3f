// Runs the engine of dist/ in this thread, where its memory can be read and a profiler can see it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { Engine } from "../static/api/engine.ts";
import type { Timeline } from "../static/api/session.ts";
import type { Outcome, Verdict } from "../static/api/types.ts";

export const DIST = new URL("../dist/", import.meta.url);

export interface Started {
  engine: Engine;
  /** The size of its linear memory, which never shrinks. */
  megabytes(): number;
}

type Load = (options: { module_or_path: Buffer }) => Promise<{ memory: WebAssembly.Memory }>;

/** A new instance. It takes over the worker's globals, so any earlier one must not be used again. */
export async function start(): Promise<Started> {
  let [receive, hear]: [(event: { data: string }) => void, (reply: string) => void] = [() => undefined, () => undefined];
  const engine = new Engine((listener) => {
    hear = listener;
    return { post: (data) => queueMicrotask(() => receive({ data })), close: () => undefined };
  });
  Object.assign(globalThis, {
    addEventListener: (_: string, listener: typeof receive) => (receive = listener),
    postMessage: hear,
  });
  const glue = readFileSync(new URL("worker.js", DIST), "utf8");
  const load = runInThisContext(`(() => { ${glue}; return wasm_bindgen; })()`) as Load;
  const { memory } = await load({ module_or_path: readFileSync(new URL("worker_bg.wasm", DIST)) });
  return { engine, megabytes: () => memory.buffer.byteLength / 1e6 };
}

/** A figure is of no use unless the step did what was meant. */
export async function expect(verdict: Verdict, played: Promise<Outcome>): Promise<Outcome> {
  const outcome = await played;
  assert.equal(outcome.result, verdict, JSON.stringify(outcome));
  return outcome;
}

export function call(session: Timeline, reducer: string, ...args: unknown[]): Promise<Outcome> {
  return expect("Committed", session.play({ call: reducer, args: JSON.stringify(args) }));
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(figures: number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1] ?? NaN;
}

export async function medianOf(rounds: number, work: (round: number) => unknown): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await milliseconds(() => work(round)));
  return median(times);
}

/** Prints a figure, and fails the run if it is over its bound. */
export function report(what: string, figure: number, unit: string, bound = Infinity): void {
  const shown = (number: number): string => `${number.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  const holds = figure <= bound;
  const against = bound === Infinity ? "" : `${holds ? "within" : "OVER"} ${shown(bound)}`;
  console.log(`  ${what.padEnd(64)}${shown(figure).padStart(10)}  ${against}`);
  if (!holds) process.exitCode = 1;
}
