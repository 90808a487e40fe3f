// The npm package: packed, and installed in a project outside the checkout.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Package from "../../static/api/index.ts";
import { folderWith, root } from "./files.ts";
import { site } from "./site.ts";

export const NAME = "spacetimedb-rehearsal";
export const project = folderWith({ "package.json": '{ "type": "module" }', "index.html": "<!doctype html><body>" });
export const installed = join(project, "node_modules", NAME);

export function inProject(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: project, encoding: "utf8" });
}

/** Runs a script of the docs in Node, with the variables that it leaves to its reader, and gives the value of `result` at its end. */
export function runScript(script: string, given: Record<string, string>, result: string): unknown {
  const opening = `const { ${Object.keys(given).join()} } = ${JSON.stringify(given)};`;
  writeFileSync(join(project, "script.js"), `${opening}\n${script}\nconsole.log(JSON.stringify(${result}));`);
  return JSON.parse(inProject(process.execPath, "script.js"));
}

const built = folderWith();
inProject(join(root, "scripts/package"), site, built);
inProject("npm", "install", "--offline", "--silent", "--no-audit", inProject("npm", "pack", "--silent", built).trim());

export const { Session, run } = (await import(pathToFileURL(join(installed, "index.js")).href)) as typeof Package;
