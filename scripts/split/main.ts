// Optimizes the programs of the site that trunk has built, and cuts them into parts: `tsx scripts/split/main.ts SITE`.
//
// What a first visit runs stays in a program's first file, with the constants that it refers to. The engine is cut once
// for each language, because a language's busiest functions are 15% slower in a part than beside the database.

import { buildSync } from "esbuild";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENGINES } from "../../static/worker/engines.ts";
import { fileOf } from "../../static/worker/parts.ts";
import { Program, type Recipe } from "./program.ts";
import { visitAll } from "./visits.ts";

const IMPORTS = "const imports = __wbg_get_imports();";
const LANGUAGES = { rust: /rehearsal_rust|(_ZN3|\$)syn[\d.]|proc_macro2/, typescript: /rehearsal_(typescript|syntax)/ };

const [site, scratch] = [process.argv[2] ?? "dist", mkdtempSync(join(tmpdir(), "split"))];
const built = join(process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/release");
const app = join(site, readdirSync(site).find((name) => /^app.*_bg\.wasm$/.test(name)) ?? "");
const [forRust, forTypeScript] = [join(site, ENGINES.rust), join(site, ENGINES.typescript)];

const program = (recipe: Recipe): Program => new Program(recipe, mkdtempSync(join(scratch, "program")));
const engine = (): Program => program({ linked: join(built, "worker.wasm"), bound: forRust, level: "-Os", parts: LANGUAGES });
const [page, rust, typescript] = [program({ linked: join(built, "app.wasm"), bound: app, level: "-Oz", parts: {} }), engine(), engine()];

/** Makes wasm-bindgen's script give its program the stand-ins for what is in other parts. */
function addParts(script: string): void {
  const glue = readFileSync(script, "utf8");
  if (!glue.includes(IMPORTS)) throw new Error(`${script} is not as wasm-bindgen wrote it`);
  const [bundle] = buildSync({ entryPoints: ["static/worker/parts.ts"], bundle: true, minify: true, write: false, globalName: "parts" }).outputFiles;
  writeFileSync(script, (bundle?.text ?? "") + glue.replaceAll(IMPORTS, "const imports = parts.withParts(__wbg_get_imports(), () => wasm);"));
}

// Other versions lay the parts out otherwise.
if (/version 121\b/.test(String(spawnSync("wasm-split", ["--version"]).stdout))) {
  await Promise.all([page.instrument(app), rust.instrument(forRust)]);
  copyFileSync(forRust, forTypeScript);
  const chromium = execFileSync(process.execPath, ["tests-wasm/browser/find-browser.mjs", "chromium"], { encoding: "utf8" }).trim();
  const notes = await visitAll(site, chromium);
  await Promise.all([page.cut(notes.page, app), rust.cut(notes.rust, forRust), typescript.cut(notes.typescript, forTypeScript)]);
  [app.replace("_bg.wasm", ".js"), join(site, "worker.js")].forEach(addParts);
} else {
  console.warn("Each program stays in one file, since wasm-split of binaryen 121 is not installed.");
  await Promise.all([page.keepWhole(app), rust.keepWhole(forRust)]);
  // The npm package names each part.
  for (const part of ["rest", ...Object.keys(LANGUAGES)]) writeFileSync(fileOf(forRust, part), "");
}
rmSync(scratch, { recursive: true });
