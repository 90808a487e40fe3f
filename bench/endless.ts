// How soon a function that never ends is refused.

import type { Source } from "../static/api/types.ts";
import { Engine, milliseconds, report } from "./harness.ts";

const LOOPS = {
  "an empty loop": "loop {}",
  "a loop of arithmetic": "let mut x = 1u32; while x != 0 { x = (x * 31 + 7) % 1_000_003 + 1; }",
  "a loop of calls": "fn next(x: u64) -> u64 { x ^ 1 } let mut x = 2; while x != 0 { x = next(x); }",
  "an endless iterator": "let _ = (0u64..).map(|x| (x, x % 7)).filter(|pair| pair.1 > 7).count();",
  "a loop of formatting": 'for x in 0u64.. { let _ = format!("row {x}"); }',
  "a loop of lookups": "while ctx.db.item().id().find(1).is_none() {}",
};

const around = (body: string): string => `
#[spacetimedb::table(accessor = item)]
pub struct Item { #[primary_key] id: u32 }
#[spacetimedb::reducer]
pub fn spin(ctx: &spacetimedb::ReducerContext) { ${body} }`;

const SCRIPT = `import { schema } from 'spacetimedb/server';
const db = schema({});
export default db;
export const spin = db.reducer(() => { for (let x = 1; x !== 0; ) x = (x * 31 + 7) % 1_000_003 + 1; });`;

export async function measure(): Promise<void> {
  const modules = Object.entries(LOOPS).map(([name, body]): [string, Source] => [name, around(body)]);
  for (const [name, source] of [...modules, ["a loop in TypeScript", { "index.ts": SCRIPT }] as const]) {
    const engine = await Engine.start();
    engine.create(source);
    report(`refuse ${name}`, milliseconds(() => engine.play("Unsupported", { call: "spin" })), "ms", 5_000);
  }
}
