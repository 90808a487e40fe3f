// Files going into the page and coming out of it.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { Playground } from "./playground.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));
/** If it ever becomes an element, it throws, which fails the test. */
export const markup = "<img src=x onerror=throw(1)>";

const scratch = mkdtempSync(join(tmpdir(), "rehearsal-"));
after(() => rmSync(scratch, { recursive: true }));

export function folderWith(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** What the command line prints in a folder, whatever its exit code. `REHEARSE` names a binary that is built already. */
export function rehearse(cwd: string, ...args: string[]): string {
  const built = ["cargo", "run", "--quiet", "--manifest-path", join(root, "Cargo.toml"), "--bin", "rehearse", "--"];
  const [program = "", ...opening] = process.env.REHEARSE ? [process.env.REHEARSE] : built;
  return spawnSync(program, [...opening, ...args], { cwd, env: { ...process.env, REHEARSAL_BUILD: "never" }, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).stdout;
}

export function example(name: string): string {
  return readFileSync(join(root, "static/examples", `${name}.toml`), "utf8");
}

/** The first block of this language in a page of the manual. */
export function manualExample(page: string, language: string): string {
  const [, block = ""] = readFileSync(join(root, "docs", page), "utf8").split(new RegExp(`^\`+${language}\\n`, "m"));
  return block.slice(0, block.indexOf("\n```"));
}

export function fixture(name: string): string {
  return readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
}

export async function choose(app: Playground, label: string, name: string, content: string | Uint8Array): Promise<void> {
  await app.page.getByLabel(label).setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}

export async function open(app: Playground, name: string, content: string | Uint8Array): Promise<void> {
  await app.click("Open");
  await choose(app, "Choose a file", name, content);
}

/** Waits until it is open, which closes the dialog. */
export async function openScenario(app: Playground, toml: string): Promise<void> {
  await open(app, "scenario.toml", toml);
  await app.page.getByRole("dialog").waitFor({ state: "hidden" });
}

/** Drops a file or folder on the editor, as from the desktop. */
export async function drop(app: Playground, path: string): Promise<void> {
  await app.editor.waitFor();
  const devtools = await app.page.context().newCDPSession(app.page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data: { items: [], files: [path], dragOperationsMask: 1 } });
  }
}

export async function downloaded(app: Playground, button: string): Promise<string> {
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

/** The link in the Share dialog. */
export function link(app: Playground): Promise<string> {
  return app.page.getByLabel("Link", { exact: true }).inputValue();
}

export function unpacked(url: string): string {
  return inflateSync(Buffer.from(url.split("&s=")[1] ?? "", "base64url")).toString();
}

export async function anotherTab(app: Playground, url = app.page.url()): Promise<Playground> {
  const page = await app.page.context().newPage();
  await page.goto(url);
  return new Playground(page);
}

export function complains(app: Playground, words: string | RegExp): Promise<void> {
  return app.page.getByRole("alert").filter({ hasText: words }).waitFor();
}

export function shows(app: Playground, source: string): Promise<void> {
  return app.editor.filter({ hasText: source }).waitFor();
}
