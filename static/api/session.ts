import type { Call } from "../types/Call.ts";
import type { Return } from "../types/Return.ts";
import type { Loaded } from "../types/Loaded.ts";
import { base64 } from "./base64.ts";
import { filesIn, fs, pathOf, textOf } from "./disk.ts";
import type { Engine } from "./engine.ts";
import type { Answer, Deployed, Outcome, Publish, Source, Step } from "./types.ts";
import { MARKER, type Row, fromJson, toJson } from "./values.ts";

/** What a call may say besides its arguments: who makes it, and what it expects. */
export type CallOptions = Pick<Step, "as" | Extract<keyof Step, `expect${string}`>>;

/** A step was not as it expects. It has been played all the same. */
export class UnexpectedOutcome extends Error {
  override readonly name = "UnexpectedOutcome";
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    super(outcome.mismatch);
    this.outcome = outcome;
  }
}

export function asExpected(outcome: Outcome): Outcome {
  if (outcome.mismatch !== undefined) throw new UnexpectedOutcome(outcome);
  return outcome;
}

let sessions = 0;

/** A key whose value is `undefined` is not posted, and a call without its key is no call. As `null`, the step is refused by itself. */
function posted<Argument>(step: Argument): Argument {
  return step ?? (null as Argument);
}

/** A server of one's own, to drive step by step. Calls take effect in the order that they are made. */
export class Timeline {
  readonly #engine: Engine;
  readonly #id = ++sessions;
  /** Those of each module that was loaded from a project. */
  readonly #features = new Map<string, string[]>();
  #length = 0;
  #turn: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Gives a module's source, or the bytes of its `.wasm`, the name by which steps publish it. */
  async define(name: string, module: Source | Uint8Array | ArrayBuffer): Promise<void> {
    const isBinary = module instanceof Uint8Array || module instanceof ArrayBuffer;
    const source = isBinary ? { "module.wasm": base64(new Uint8Array(module)) } : module;
    await this.#inTurn(() => (this.#features.delete(name), this.#ask({ define: { name, source } })));
  }

  /** In Node, defines the module of a project's folder, of a `.wasm` file or of a bundle. */
  async load(name: string, place: string | URL): Promise<void> {
    const path = pathOf(place);
    if (!fs().statSync(path).isDirectory()) {
      return this.define(name, path.endsWith(".js") ? { "bundle.js": fs().readFileSync(path, "utf8") } : fs().readFileSync(path));
    }
    await this.#inTurn(async () => {
      const [paths, texts] = [filesIn(path), {} as Record<string, string | null>];
      for (;;) {
        const { needs, features } = await this.#ask<Loaded>({ load: { name, paths, texts } });
        if (needs.length === 0) return this.#features.set(name, features);
        for (const file of needs) texts[file] = textOf(`${path}/${file}`);
      }
    });
  }

  /** Plays a step. One that the server refuses resolves too: only one that is malformed, or not as it expects, rejects. */
  play(step: Step): Promise<Outcome> {
    return this.#step(() => ({ play: this.#whole(step) })).then(asExpected);
  }

  /** Calls a reducer or a procedure with plain values, in a list or by name. Unless told otherwise, it expects that to pass. */
  async call(name: string, args: readonly unknown[] | Record<string, unknown> = [], options: CallOptions = {}): Promise<Outcome> {
    const invoke = { step: { ...options, call: name }, args: toJson(args) };
    return asExpected(await this.#step(() => ({ invoke })));
  }

  /** The rows of a query, each by column name. It rejects if the server refuses the query. */
  rows(query: string, options: Pick<Step, "as"> = {}): Promise<Row[]> {
    return this.#step<string>(() => ({ rows: { query, client: options.as ?? "owner", marker: MARKER } })).then(fromJson);
  }

  /** Adds rows to a table: objects by column name, or the text of a file. */
  async import(table: string, rows: string | readonly object[]): Promise<Outcome> {
    return this.play({ import: table, data: typeof rows === "string" ? rows : toJson(rows), expect: "Ok" });
  }

  /** A client's identity, as rows have it. */
  identity(client: string): Promise<string> {
    return this.#inTurn(() => this.#ask({ identity: client }));
  }

  /** What `play` would give, without its effects. */
  dryRun(step: Step): Promise<Outcome> {
    return this.#inTurn(() => this.#ask<Outcome>({ dry_run: this.#whole(step) })).then(asExpected);
  }

  /**
   * Whether a publish will pass, as `rehearse check --format json` says it. It is tried on the database that is
   * `deployed` or, without that, on the one that this session's steps have made. The session does not change.
   */
  check(publish: Publish, deployed?: Deployed): Promise<Answer> {
    return this.#inTurn(() => this.#ask({ check: { publish: this.#whole(publish), deployed } }));
  }

  /** Keeps this many steps, and undoes the rest. Modules stay defined. */
  rewind(steps: number): Promise<void> {
    return this.#inTurn(() => {
      if (!Number.isInteger(steps) || steps < 0) throw new RangeError(`${String(steps)} is not a number of steps`);
      this.#length = Math.min(this.#length, steps);
    });
  }

  /** Frees the database. */
  async close(): Promise<void> {
    await this.#inTurn(() => {
      this.#isClosed = true;
      return this.#engine.isLost ? undefined : this.#ask("close");
    });
  }

  #whole(step: Step): Step {
    const features = this.#features.get(posted(step)?.publish ?? "");
    return features ? { ...step, features: [...features, ...(step.features ?? [])] } : posted(step);
  }

  /** Makes a call that adds a step to the timeline. */
  #step<Result extends Return = Outcome>(call: () => Call): Promise<Result> {
    return this.#inTurn(async () => {
      const result = await this.#ask<Result>(call());
      this.#length += 1;
      return result;
    });
  }

  #ask<Result extends Return>(call: Call): Promise<Result> {
    return this.#engine.ask(call, this.#id, this.#length);
  }

  #inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#turn.then(() => {
      if (this.#isClosed) throw new Error("The session is closed");
      return work();
    });
    this.#turn = result.catch(() => undefined);
    return result;
  }
}
