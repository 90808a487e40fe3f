#!/usr/bin/env node
// `npx spacetimedb-rehearsal`: runs the native command that the package holds for this system.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const system = `${process.platform}-${process.arch}`;
const command = fileURLToPath(new URL(`bin/${system}/rehearse${process.platform === "win32" ? ".exe" : ""}`, import.meta.url));

function fail(cause: string): never {
  console.error(`rehearse: ${cause}`);
  process.exit(2);
}

if (!existsSync(command)) fail(`this package has no command for ${system}: build it with \`cargo install\``);
const child = spawn(command, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code) => process.exit(code ?? 130));
