// The package's types. `make types` generates those of static/types from the Rust ones.

import type { Source } from "../types/Source.ts";
import type { Step } from "../types/Step.ts";

export type { Answer } from "../types/Answer.ts";
export type { Deployed } from "../types/Deployed.ts";
export type { Diagnosis } from "../types/Diagnosis.ts";
export type { Fact } from "../types/Fact.ts";
export type { Fix } from "../types/Fix.ts";
export type { Forecast } from "../types/Forecast.ts";
export type { Outcome } from "../types/Outcome.ts";
export type { Place } from "../types/Place.ts";
export type { Source } from "../types/Source.ts";
export type { Step } from "../types/Step.ts";
export type { Verdict } from "../types/Verdict.ts";

/** A step that publishes a module. */
export type Publish = Step & { publish: string };

/** A scenario file, as a TOML parser gives it. */
export interface Scenario {
  title: string;
  steps: Step[];
  modules: Record<string, Source>;
}
