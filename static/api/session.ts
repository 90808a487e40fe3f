import type { Call } from "../types/Call.ts";
import type { Return } from "../types/Return.ts";
import { base64 } from "./base64.ts";
import type { Engine } from "./engine.ts";
import type { Answer, Deployed, Outcome, Publish, Source, Step } from "./types.ts";

let sessions = 0;

/** A key whose value is `undefined` is not posted, and a call without its key is no call. As `null`, the step is refused by itself. */
function posted<Argument>(step: Argument): Argument {
  return step ?? (null as Argument);
}

/** A server of one's own, to drive step by step. Calls take effect in the order that they are made. */
export class Timeline {
  readonly #engine: Engine;
  readonly #id = ++sessions;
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
    await this.#inTurn(() => this.#ask({ define: { name, source } }));
  }

  /** Plays a step. A step that the server refuses resolves too: only a malformed one rejects. */
  play(step: Step): Promise<Outcome> {
    return this.#inTurn(async () => {
      const outcome = await this.#ask<Outcome>({ play: posted(step) });
      this.#length += 1;
      return outcome;
    });
  }

  /** What `play` would give, without its effects. */
  dryRun(step: Step): Promise<Outcome> {
    return this.#inTurn(() => this.#ask({ dry_run: posted(step) }));
  }

  /**
   * Whether a publish will pass, as `rehearse check --format json` says it. It is tried on the database that is
   * `deployed` or, without that, on the one that this session's steps have made. The session does not change.
   */
  check(publish: Publish, deployed?: Deployed): Promise<Answer> {
    return this.#inTurn(() => this.#ask({ check: { publish: posted(publish), deployed } }));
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
