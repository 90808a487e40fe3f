// Prints the path of a `chromium` or a `firefox` to test in, or exits with 1. Plain JavaScript, because scripts/setup runs it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = (/** @type {string[]} */ ...names) => names.flatMap((name) => folders.map((folder) => join(folder, name)));
/** @type {Record<string, string[]>} */
const candidates = {
  chromium: [
    process.env.CHROMIUM ?? "",
    ...onPath("chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ],
  firefox: [process.env.FIREFOX ?? "", ...onPath("firefox-esr", "firefox"), "/Applications/Firefox.app/Contents/MacOS/firefox"],
};

const found = candidates[process.argv[2] ?? ""]?.find(existsSync);
if (found === undefined) process.exit(1);
console.log(found);
