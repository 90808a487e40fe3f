// An mdBook preprocessor: it puts a playground under each link to an example.

import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";

const EXAMPLE = /^\*\*Examples?:\*\*.*(?:\n.+)*/gm;
const LINK = /\]\(\.\.\/(static\/examples\/[\w-]+\.toml)\)/g;

function playground([, path = ""]: RegExpMatchArray): string {
  return `<rehearsal-playground>\n\n~~~~toml\n${readFileSync(path, "utf8")}~~~~\n\n</rehearsal-playground>`;
}

function enliven(chapter: string): string {
  const live = chapter.replace(EXAMPLE, (paragraph) => [...paragraph.matchAll(LINK)].map(playground).join("\n\n") || paragraph);
  return live === chapter ? chapter : `${live}\n<script defer src="rehearsal/embed.js"></script>\n`;
}

// mdBook first asks whether its renderer is supported, and takes a silent exit for yes.
if (process.argv[2] !== "supports") {
  const [, book] = (await json(process.stdin)) as unknown[];
  process.stdout.write(JSON.stringify(book, (key, value: unknown) => (key === "content" ? enliven(String(value)) : value)));
}
