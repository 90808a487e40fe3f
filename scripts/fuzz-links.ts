// Damages links and zips for a number of seconds. Each must give a message of Rehearsal's own, or be read; and a link
// that is read must hold the scenario that was shared.

import { zipSync } from "fflate";
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { pickedFiles } from "../static/keep/files";
import { readHash, writeHash } from "../static/keep/link";

const OWN_MESSAGE = /^This link |^module\.zip | is not UTF-8 text/;

function damage(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const start = randomInt(bytes.length);
  const end = Math.min(bytes.length, start + (randomInt(8) > 0 ? randomInt(5) : bytes.length));
  const length = randomInt(2) > 0 ? end - start : randomInt(5);
  const noise = Array.from({ length }, () => [0, 255, randomInt(256), bytes[randomInt(bytes.length)]][randomInt(4)] ?? 0);
  return Uint8Array.from([...bytes.subarray(0, start), ...noise, ...bytes.subarray(end)]);
}

async function readLink(toml: string): Promise<void> {
  const hash = Buffer.from(damage(Buffer.from(await writeHash(toml)))).toString();
  assert.equal((await readHash(hash))?.toml ?? toml, toml, hash);
}

async function readZip(toml: string): Promise<void> {
  const archive = damage(zipSync({ "src/lib.rs": Buffer.from(toml), "Cargo.toml": Buffer.from("[package]") }));
  const files = await pickedFiles({ files: [new File([archive], "module.zip")] } as unknown as HTMLInputElement);
  await files.texts(files.paths);
}

const paths = readdirSync("conformance", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".toml"));
const scenarios = paths.map((path) => readFileSync(`conformance/${path}`, "utf8"));
const end = Date.now() + Number(process.argv[2]) * 1000;
let runs = 0;
for (; Date.now() < end; runs++) {
  await (runs % 2 === 0 ? readLink : readZip)(scenarios[randomInt(scenarios.length)] ?? "").catch((error: unknown) => {
    if (!(error instanceof Error && OWN_MESSAGE.test(error.message))) throw error;
  });
}
console.log(`${String(runs)} inputs from ${String(scenarios.length)} samples`);
