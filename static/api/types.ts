/** The text of `lib.rs`, or a module's files by their path under `src/`. */
export type Source = string | Record<string, string>;

/** The name of a step's result. `Unsupported` means that Rehearsal cannot tell, and that the step changed nothing. */
export type Verdict =
  | "Created"
  | "NoUpdateNeeded"
  | "UpdatePerformed"
  | "UpdatePerformedWithClientDisconnect"
  | "AutoMigrateError"
  | "ErrorExecutingMigration"
  | "CompileError"
  | "Committed"
  | "Failed"
  | "BudgetExceeded"
  | "Ok"
  | "Rejected"
  | "Unsupported";

export interface Publish {
  publish: string;
  env?: Record<string, string>;
  unset_env?: string[];
  replace_env?: boolean;
  break_clients?: boolean;
  delete_data?: boolean;
  build_env?: Record<string, string>;
  skip_init?: boolean;
}

/** A step, with the keys that it has in a scenario file. */
export type Step = { expect?: Verdict } & (
  | Publish
  | { call: string; args?: string; as?: string }
  | { procedure: string; args?: string; as?: string }
  | { sql: string; as?: string }
  | { subscribe: string; as?: string }
  | { unsubscribe: string; as?: string }
  | { connect: string }
  | { disconnect: string }
  | { budget: number }
  | { work_cap: number }
  | { runner: "wasm" | "javascript" }
  | { advance: string }
  | { drop_view: string }
  | { deduplicate: string; by: string }
  | { reconcile: true }
  | { edit: string; delete?: string[]; insert?: string[] }
  | { import: string; data: string; dates?: "day-first" | "month-first"; skip_columns?: string[] }
  | { read_as_everyone: string }
  | { generate: string; rows: number; seed?: number }
);

export interface Scenario {
  title: string;
  steps: Step[];
  modules: Record<string, Source>;
}

/** A step's answer. What is empty or false is left out. */
export interface Outcome {
  result: Verdict;
  /** The server's messages. */
  errors?: string[];
  /** The `file:line` of each compile error, or of what is unsupported. */
  at?: string[];
  /** The migration plan. */
  steps?: string[];
  breaks_clients?: boolean;
  columns?: string[];
  rows?: string[][];
  /** What each client received, by table. */
  sent?: Record<string, Record<string, { insert: string[][]; delete: string[][] }>>;
  disconnected?: string[];
  logs?: string[];
  /** Each function that was called, and what it spent. */
  fuel?: [string, number][];
  /** Rehearsal's own words, the cause first. */
  diagnoses?: Diagnosis[];
  /** How long the engine took to play and diagnose this step, in microseconds. */
  micros: number;
}

export interface Diagnosis {
  code: string;
  severity: "error" | "warning";
  message: string;
  /** `file:line`. */
  at?: string | null;
  /** The same place, for a program to read. */
  place?: Place | null;
  evidence: { label: string; text: string; at?: string | null; place?: Place | null }[];
  fixes: Fix[];
}

export interface Place {
  file: string;
  line: number;
}

/** A remedy that has been tried. Define its modules, and play its steps in place of the diagnosed one. */
export interface Fix {
  title: string;
  costs: string[];
  /** Each table that it deletes rows of, and how many those are here. That is 0 for a table that is empty here. */
  deletes: { table: string; rows: number }[];
  steps: Step[];
  modules: Record<string, Source>;
  /** What its last step gave. */
  result: Verdict;
}
