// The npm package.

import { Playground } from "../embed/element.ts";
import { shared } from "./engine.ts";
import { Timeline } from "./session.ts";
import type { Outcome } from "./types.ts";
import { connect } from "./workers.ts";

export { type CallOptions, UnexpectedOutcome } from "./session.ts";
export type * from "./types.ts";
export type { Row, Value } from "./values.ts";

const engine = shared(connect);

/** Plays a scenario file's text on a new server, and gives an outcome for each step. It rejects if the text is malformed. */
export async function run(toml: string): Promise<Outcome[]> {
  if (typeof toml !== "string") throw new TypeError("A scenario is the text of a TOML file");
  return engine().ask({ run: toml });
}

/** A server with no database yet, to drive step by step. */
export class Session extends Timeline {
  constructor() {
    super(engine());
  }
}

/** Register it with `customElements.define("rehearsal-playground", RehearsalPlayground)`. */
export class RehearsalPlayground extends Playground {
  constructor() {
    super(engine);
  }
}
