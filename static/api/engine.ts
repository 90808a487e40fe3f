// The client's side of crate-web/src/protocol.rs.

/** The way to one worker. */
export interface Port {
  post(request: string): void;
  close(): void;
  /** Says whether an answer is awaited, where an idle worker would keep the process alive. */
  hold?(isBusy: boolean): void;
}

/** Starts a worker. `hear` gets each of its replies, and `lose` the reason if it ends. */
export type Connect = (hear: (reply: string) => void, lose: (cause: string) => void) => Port;

type Reply = "ready" | { progress?: unknown; fault?: string; done?: { Ok: string } | { Err: string } };

interface Pending {
  request: string;
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

/** Rust's strings cannot hold half of a surrogate pair. */
export function json(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** One worker, which answers errands in the order that they were asked. */
export class Engine {
  readonly #port: Port;
  readonly #pending: Pending[] = [];
  #isReady = false;
  #loss?: Error;

  constructor(connect: Connect) {
    this.#port = connect(
      (reply) => this.#hear(JSON.parse(reply) as Reply),
      (cause) => this.#lose(cause),
    );
  }

  get isLost(): boolean {
    return this.#loss !== undefined;
  }

  /** Runs an errand of crate-web/src/errand.rs, `after` so many steps of a session. */
  ask<Answer>(errand: unknown, session = 0, after = 0): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#loss) throw this.#loss;
      const request = json({ session, after, question: { errand } });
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
      if ("Ok" in reply.done) asked?.resolve(JSON.parse(reply.done.Ok));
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
export function shared(connect: Connect): () => Engine {
  let engine: Engine | undefined;
  return () => (engine = engine?.isLost === false ? engine : new Engine(connect));
}
