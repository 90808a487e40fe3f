// The modules that are measured.

import { readFileSync } from "node:fs";
import type { Source } from "../static/api/types.ts";

const read = (name: string): string => readFileSync(new URL(`modules/${name}`, import.meta.url), "utf8");

export const LEAGUE = read("league.rs");

export const LEAGUE_WITH_LEVELS = LEAGUE.replace("name: String,", "name: String, #[default(1)] level: u32,").replace(
  "Player { id,",
  "Player { id, level: 1,",
);

const FEATURE = read("feature.rs");
const FEATURE_LINES = FEATURE.split("\n").length - 1;
const IMPORTS = "use spacetimedb::{AnonymousViewContext, ReducerContext, Table};\n";

/** A module of about this many lines and files. Each `fee` is an edit inside a function that the view `shelves0` calls. */
export function game(lines: number, files: number, fee: number): Source {
  const texts = Array.from({ length: files }, () => IMPORTS);
  for (let number = 0; number < lines / FEATURE_LINES; number++) {
    const feature = number === 0 ? FEATURE.replace("fee = 0", `fee = ${fee}`) : FEATURE;
    texts[number % files] += feature.replaceAll("NN", String(number));
  }
  const [root = "", ...parts] = texts;
  const named = parts.map((text, index): [string, string] => [`part${index}.rs`, text]);
  return { "lib.rs": parts.map((_, index) => `mod part${index};\n`).join("") + root, ...Object.fromEntries(named) };
}
