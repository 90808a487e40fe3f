// From an edit of a TypeScript module to its verdict, in Chromium.

import assert from "node:assert/strict";
import { playInChromium } from "./chromium.ts";
import { median, report } from "./harness.ts";

const [LINES, EDITS, ROWS] = [2_000, 11, 100];

function feature(number: number, edit: number): string {
  return `
const item${String(number)} = table({ public: true }, {
  id: t.u64().primaryKey().autoInc(),
  shelf: t.u32().index('btree'),
  label: t.string(),
  price: t.u32(),
});
//
function priced${String(number)}(price: number, shelf: number): number {
  if (shelf > 50) {
    return price * 2;
  }
  return price + ${String(number === 0 ? edit : 0)};
}
${Array.from({ length: 3 }, (_, kind) => `
export const stock${String(number)}_${String(kind)} = db.reducer({ label: t.string(), price: t.u32() }, (ctx, { label, price }) => {
  if (label.length === 0) {
    throw new SenderError('an item needs a label');
  }
  const shelf = ctx.random.integerInRange(0, 99);
  const row = ctx.db.item${String(number)}.insert({ id: 0n, shelf, label, price });
  console.info(\`stocked \${row.id}\`);
});`).join("\n")}

export const shelves${String(number)} = db.anonymousView({ name: 'shelves_${String(number)}', public: true }, t.array(item${String(number)}.rowType), (ctx) =>
  [...ctx.db.item${String(number)}.iter()].map((row) => ({ ...row, price: priced${String(number)}(row.price, row.shelf) })),
);
`;
}

function game(edit: number): Record<string, string> {
  const features = Array.from({ length: Math.ceil(LINES / feature(0, 0).split("\n").length) }, (_, number) => feature(number, edit).split("//\n"));
  const schema = `const db = schema({ ${features.map((_, number) => `item${String(number)}`).join()} });\nexport default db;\n`;
  const parts = ["import { SenderError, schema, t, table } from 'spacetimedb/server';", ...features.map(([table]) => table), schema];
  return { "index.ts": [...parts, ...features.map(([, functions]) => functions)].join("\n") };
}

export async function measure(): Promise<void> {
  const modules = Object.fromEntries(Array.from({ length: 1 + EDITS }, (_, edit) => [`v${String(edit)}`, game(edit)]));
  const [first = { publish: "" }, ...edits] = Object.keys(modules).map((publish) => ({ publish }));
  const outcomes = await playInChromium(modules, [first, { generate: "item_0", rows: ROWS }, { subscribe: "SELECT * FROM shelves_0" }, ...edits]);
  const edited = outcomes.slice(-EDITS);
  assert.deepEqual(new Set(edited.map(({ result }) => result)), new Set(["UpdatePerformed"]));
  report("open 2,000 lines in a new engine, to the verdict", (outcomes[0]?.micros ?? NaN) / 1000, "ms");
  report("edit to verdict, 2,000 lines and 100 rows", median(edited.map(({ micros }) => micros / 1000)), "ms", 300);
}
