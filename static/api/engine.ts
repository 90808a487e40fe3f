// The client's side of crate-web/src/protocol.rs.

import type { Call } from "../types/Call.ts";
import type { Return } from "../types/Return.ts";
import { exact, plain } from "./plain.ts";

/** The way to one worker. */
export interface Port {
  post(request: unknown): void;
  close(): void;
  /** Says whether an answer is awaited, where an idle worker would keep the process alive. */
  hold?(isBusy: boolean): void;
}

/** Starts a worker. `hear` gets each of its replies, and `lose` the reason if it ends. `scenario` is its first work, if that is known. */
export type Connect = (hear: (reply: Reply) => void, lose: (cause: string) => void, scenario: string) => Port;

/** The replies that a script heeds. */
export type Reply = "ready" | { fault?: string; done?: { Ok: { script: unknown } } | { Err: string } };

interface Pending {
  request: unknown;
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

/** One worker, which answers calls in the order that they were asked. */
export class Engine {
  readonly #port: Port;
  readonly #pending: Pending[] = [];
  #isReady = false;
  #loss?: Error;

  constructor(connect: Connect, scenario: string) {
    this.#port = connect(
      (reply) => this.#hear(reply),
      (cause) => this.#lose(cause),
      scenario,
    );
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  /** Makes a call of crate-web/src/script.rs, `after` so many steps of a session. */
  ask<Answer extends Return>(call: Call, session = 0, after = 0): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#loss) throw this.#loss;
      const request = { session, after, question: { errand: { script: exact(call) } } };
      this.#pending.push({ request, resolve, reject });
      this.#port.hold?.(true);
      if (this.#isReady) this.#port.post(request);
    });
  }

  #hear(reply: Reply): void {
    if (reply === "ready") {
      this.#isReady = true;
      for (const { request } of this.#pending) this.#port.post(request);
    } else if (reply.fault !== undefined) {
      this.#lose(reply.fault);
    } else if (reply.done) {
      const asked = this.#pending.shift();
      this.#port.hold?.(this.#pending.length > 0);
      if ("Ok" in reply.done) asked?.resolve(plain(reply.done.Ok.script));
      else asked?.reject(new Error(reply.done.Err));
    }
  }

  #lose(cause: string): void {
    this.#loss ??= new Error(`The engine ${this.#isReady ? "stopped" : "could not be loaded"}: ${cause}`);
    this.#port.close();
    for (const asked of this.#pending.splice(0)) asked.reject(this.#loss);
  }
}

/** Gives everyone the same engine, started at the first need and again after a loss. */
export function shared(connect: Connect): (scenario?: string) => Engine {
  let engine: Engine | undefined;
  return (scenario = "") => (engine = engine?.isLost === false ? engine : new Engine(connect, scenario));
}
