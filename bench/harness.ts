// Runs the engine of dist/ in this thread, where its memory can be read and a profiler can see it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import { exact, plain } from "../static/api/plain.ts";
import type { Answer, Deployed, Outcome, Publish, Source, Step, Verdict } from "../static/api/types.ts";
import type { Call } from "../static/types/Call.ts";
import { ENGINES } from "../static/worker/engines.ts";
import { fileOf } from "../static/worker/parts.ts";

export const DIST = new URL("../dist/", import.meta.url);

type Load = (options: { module_or_path: Buffer }) => Promise<{ memory: WebAssembly.Memory }>;

/** The replies of crate-web/src/protocol.rs that matter here. */
interface Reply {
  account?: { outcome: Outcome };
  done?: { Ok?: { script: unknown }; Err?: string };
}

/** Each step names the result that it must have: a figure is of no use unless the step did what was meant. */
export class Engine {
  #receive?: (event: { data: unknown }) => void;
  #memory?: WebAssembly.Memory;
  #reply: Reply = {};
  #steps = 0;

  /** A new instance. It takes over the worker's globals, so any earlier one must not be used again. */
  static async start(): Promise<Engine> {
    const engine = new Engine();
    Object.assign(globalThis, {
      addEventListener: (_: string, listener: (event: { data: unknown }) => void) => (engine.#receive = listener),
      readBeside: (name: string) => readFileSync(new URL(name, DIST)),
      readPart: (part: string) => readFileSync(new URL(fileOf(ENGINES.rust, part), DIST)),
      postMessage: (reply: Reply) => (engine.#reply = reply),
    });
    const glue = readFileSync(new URL("worker.js", DIST), "utf8");
    const load = runInThisContext(`(() => { ${glue}; return wasm_bindgen; })()`) as Load;
    engine.#memory = (await load({ module_or_path: readFileSync(new URL(ENGINES.rust, DIST)) })).memory;
    return engine;
  }

  /** The size of its linear memory, which never shrinks. */
  get megabytes(): number {
    return (this.#memory?.buffer.byteLength ?? NaN) / 1e6;
  }

  define(name: string, source: Source): void {
    this.#script({ define: { name, source } });
  }

  create(source: Source): void {
    this.define("running", source);
    this.play("Created", { publish: "running" });
  }

  play(result: Verdict, step: Step): Outcome {
    const outcome = expecting(result, this.#script({ play: step }) as Outcome);
    this.#steps += 1;
    return outcome;
  }

  call(reducer: string, ...args: unknown[]): Outcome {
    return this.play("Committed", { call: reducer, args: JSON.stringify(args) });
  }

  dryRun(result: Verdict, step: Step): Outcome {
    return expecting(result, this.#script({ dry_run: step }) as Outcome);
  }

  check(publish: Publish, deployed: Deployed): Answer {
    return this.#script({ check: { publish, deployed } }) as Answer;
  }

  /** What the page asks after each edit. It gives the milliseconds until the page can show the verdict and its diagnoses. */
  forecast(result: Verdict, source: Source): number {
    return milliseconds(() => expecting(result, this.#ask({ dry_run: { step: { publish: "draft" }, source } }).account?.outcome));
  }

  /** Frees the database. */
  close(): void {
    this.#script("close");
    this.#steps = 0;
  }

  /** Makes a call of the JavaScript API. */
  #script(call: Call): unknown {
    const { done } = this.#ask({ errand: { script: exact(call) } });
    return plain((done?.Ok ?? assert.fail(done?.Err)).script);
  }

  /** Gives the last reply. */
  #ask(question: unknown): Reply {
    this.#receive?.({ data: { session: 0, after: this.#steps, question } });
    return this.#reply;
  }
}

function expecting(result: Verdict, outcome: Outcome | undefined): Outcome {
  return outcome?.result === result ? outcome : assert.fail(inspect(outcome, { depth: null }));
}

export function milliseconds(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Processor time, which other programs on the machine disturb less. It includes the threads that compile and collect. */
export function cpuMilliseconds(work: () => unknown): number {
  const started = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

export function median(figures: number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1] ?? NaN;
}

/** Prints a figure, and fails the run if it is over its bound. */
export function report(what: string, figure: number, unit: string, bound = Infinity): void {
  const shown = (number: number): string => `${number.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  const holds = figure <= bound;
  const against = bound === Infinity ? "" : `${holds ? "within" : "OVER"} ${shown(bound)}`;
  console.log(`  ${what.padEnd(64)}${shown(figure).padStart(10)}  ${against}`);
  if (!holds) process.exitCode = 1;
}
