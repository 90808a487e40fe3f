// Prints the SDK for TypeScript as one JSON object: each file that a module can reach, by its path under node_modules/.
// Each package brings its manifest and its licence.

import { buildSync } from "esbuild";
import { readFileSync, readdirSync } from "node:fs";

const { metafile } = buildSync({
  stdin: { contents: 'export * as server from "spacetimedb/server"; export * as values from "spacetimedb";', resolveDir: "." },
  bundle: true,
  write: false,
  metafile: true,
  format: "esm",
  platform: "neutral",
  conditions: ["production", "browser"],
  mainFields: ["module", "main"],
  external: ["spacetime:*", "undici"],
});
const code = Object.keys(metafile.inputs).filter((path) => path.startsWith("node_modules/"));
const packages = new Set(code.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const papers = [...packages].flatMap((folder) =>
  readdirSync(folder).filter((name) => /^(package\.json|licen[cs]e)/i.test(name)).map((name) => `${folder}/${name}`),
);
const files = [...papers, ...code].map((path) => [path.slice("node_modules/".length), readFileSync(path, "utf8")]);
console.log(JSON.stringify(Object.fromEntries(files)));
