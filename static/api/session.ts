import type { Engine } from "./engine.ts";
import { exact } from "./plain.ts";
import type { Outcome, Source, Step } from "./types.ts";

let sessions = 0;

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

  /** Gives a module's source the name by which steps publish it. */
  async define(name: string, source: Source): Promise<void> {
    await this.#inTurn(() => this.#ask({ define: exact({ name, source }) }));
  }

  /** Plays a step. A step that the server refuses resolves too: only a malformed one rejects. */
  play(step: Step): Promise<Outcome> {
    return this.#inTurn(async () => {
      const outcome = await this.#ask<Outcome>({ play: exact(step) });
      this.#length += 1;
      return outcome;
    });
  }

  /** What `play` would give, without its effects. */
  dryRun(step: Step): Promise<Outcome> {
    return this.#inTurn(() => this.#ask({ dry_run: exact(step) }));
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

  #ask<Answer>(call: unknown): Promise<Answer> {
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
