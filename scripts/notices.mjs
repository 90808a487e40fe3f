// Prints the licences of all that is linked or bundled into one of Rehearsal's programs.
//
//     node scripts/notices.mjs CRATES TARGET [METAFILE...]
//
// The crates are those that CRATES, a list with commas, link on TARGET. The npm packages are those that esbuild's metafiles name.
// This is plain JavaScript, so that it runs with no loader.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license?: string | null, authors?: string[], folder: string }} Part */

const LICENCE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense)/i;
const RULE = "=".repeat(80);

const read = (/** @type {string} */ path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trim();
const cargo = (/** @type {string[]} */ ...args) => execFileSync("cargo", args, { encoding: "utf8", maxBuffer: Infinity });

/** @type {(root: string, target: string) => Part[]} */
function crates(root, target) {
  // `cargo metadata` joins the features of the whole workspace, so only `cargo tree` knows what this one crate links.
  const tree = cargo("tree", ...root.split(",").flatMap((name) => ["--package", name]), "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ packages: (Part & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target));
  const foreign = packages.filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`));
  return foreign.map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @type {(metafiles: string[]) => Part[]} */
function npmPackages(metafiles) {
  const inputs = metafiles.flatMap((path) => Object.keys(JSON.parse(read(path)).inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  // Every program holds QuickJS, which no bundler sees.
  return [...folders.add("node_modules/quickjs-wasi")].sort().map((folder) => ({ ...JSON.parse(read(join(folder, "package.json"))), folder }));
}

/**
 * A part's licence files. Some crates are published without theirs, and then get the standard text of a licence that they offer.
 *
 * @type {(part: Part) => string[]}
 */
function licenceTexts({ name, license, authors = [], folder }) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name));
  if (files.length > 0) return files.map((file) => read(join(folder, file.name)));
  const offered = license?.split(/ OR |\//) ?? [];
  // LLVM's exception only allows more.
  if (offered.some((it) => /^Apache-2\.0( WITH LLVM-exception)?$/.test(it))) return [read("LICENSE-APACHE")];
  if (offered.includes("MIT")) return [read("LICENSE-MIT").replace("The Rehearsal contributors", authors.join(", ") || `The ${name} authors`)];
  throw new Error(`${name} has no licence file, and there is no standard text here for its licence, ${String(license)}`);
}

const [root = "", target = "", ...metafiles] = process.argv.slice(2);
const own = "Rehearsal (MIT OR Apache-2.0)";
/** The parts that each text covers. Many parts have the very same one. */
const covered = new Map([
  [read("LICENSE-MIT"), [own]],
  [read("LICENSE-APACHE"), [own, "Rust's standard library (MIT OR Apache-2.0)"]],
]);
for (const part of [...crates(root, target), ...npmPackages(metafiles)]) {
  const label = `${part.name} ${part.version} (${part.license ?? "see the text"})`;
  for (const text of licenceTexts(part)) covered.set(text, [...(covered.get(text) ?? []), label]);
}
console.log("Rehearsal, and the software that is built into it, are under these licences.");
console.log("No crate or npm package has been changed. The source of each is published under its name and version.");
for (const [text, labels] of covered) console.log(["", RULE, ...labels, RULE, "", text].join("\n"));
