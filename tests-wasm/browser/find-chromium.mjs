// Prints the path of a Chromium to test in, or exits with 1. Plain JavaScript, because scripts/setup runs it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const folders = (process.env.PATH ?? "").split(delimiter);
const candidates = [
  process.env.CHROMIUM ?? "",
  ...["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name))),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  chromium.executablePath(),
];

const found = candidates.find(existsSync);
if (found === undefined) process.exit(1);
console.log(found);
