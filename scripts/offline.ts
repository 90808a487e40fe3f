// Writes the service worker of a finished site: `tsx scripts/offline.ts SITE`.

import { buildSync } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const site = process.argv[2] ?? "dist";
const name = "service-worker.js";
const hash = (content: string | Buffer): string => `sha256-${createHash("sha256").update(content).digest("base64")}`;

const files = readdirSync(site, { withFileTypes: true }).filter((entry) => entry.isFile() && entry.name !== name);
const hashes = JSON.stringify(Object.fromEntries(files.map((file) => [file.name, hash(readFileSync(join(site, file.name)))])));
buildSync({
  entryPoints: [fileURLToPath(new URL("../static/keep/service-worker.ts", import.meta.url))],
  outfile: join(site, name),
  bundle: true,
  minify: true,
  define: { FILES: hashes, DEPLOY: JSON.stringify(hash(hashes)) },
});
