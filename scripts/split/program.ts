// One program of the site, and how it is cut: a first file, and parts that are each fetched at their first use.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { fileOf } from "../../static/worker/parts.ts";
import { Binary, KIND, type Segment } from "./binary.ts";
import { type Item, itemsOf, reach } from "./references.ts";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue", "sign-ext", "mutable-globals"];
/** It starts the name of each export that a part needs, until those get their short ones. */
const SHARED = "shared:";
/** A shorter gap between two constants takes less room as its bytes than as a new segment. */
const SHORTEST_GAP = 16;

async function binaryen(tool: string, ...args: string[]): Promise<string> {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  return (await promisify(execFile)(tool, [...features, ...args], { maxBuffer: Infinity })).stdout;
}

function rewrite(file: string, change: (binary: Binary) => unknown): void {
  const binary = new Binary(readFileSync(file));
  change(binary);
  writeFileSync(file, binary.bytes());
}

export interface Recipe {
  /** The file that the linker wrote, and the one that wasm-bindgen made of it. */
  linked: string;
  bound: string;
  level: "-Os" | "-Oz";
  /** Each part besides `rest` has the functions of these names, and those that only they lead to. */
  parts: Record<string, RegExp>;
}

export class Program {
  readonly #recipe: Recipe;
  readonly #scratch: string;
  readonly #whole: string;

  constructor(recipe: Recipe, scratch: string) {
    [this.#recipe, this.#scratch, this.#whole] = [recipe, scratch, join(scratch, "whole")];
    writeFileSync(this.#whole, new Binary(readFileSync(recipe.bound)).keepCustomSections("name").bytes());
  }

  /** Writes a copy that notes each function that runs. */
  async instrument(file: string): Promise<void> {
    await binaryen("wasm-split", "--instrument", this.#whole, "-o", file);
  }

  async keepWhole(file: string): Promise<void> {
    await this.#optimize(this.#whole, file);
  }

  /** Writes the functions that ran in any of the notes to `first`, and the others to parts beside it. */
  async cut(notes: Uint8Array[], first: string): Promise<void> {
    const linked = new Binary(readFileSync(this.#recipe.linked));
    if (!isDeepStrictEqual(linked.data, new Binary(readFileSync(this.#whole)).data)) throw new Error(`${first} was not made of ${this.#recipe.linked}`);
    const items = itemsOf(linked);
    const parts = this.#share(items, await this.#idle(notes));
    const files = await this.#split(parts, first);

    const later = new Set([...parts.values()].flat());
    const dataOf = (roots: Item[]): Item[] => [...reach(roots, (item) => item.memory !== undefined)];
    const needed = new Set(dataOf(items.filter((item) => (item.memory ? !item.memory.isConstant : !later.has(item)))));
    const [constants, ...variables] = linked.data;
    if (!constants) throw new Error("the program has no data");
    for (const [part, file] of files) {
      const own = dataOf(parts.get(part) ?? []).filter((item) => !needed.has(item));
      rewrite(file, (binary) => (binary.data = segmentsOf(own, constants)));
    }
    const bytes = Buffer.alloc(constants.bytes.length);
    for (const segment of segmentsOf([...needed], constants, 0)) segment.bytes.copy(bytes, segment.address - constants.address);
    rewrite(first, (binary) => (binary.data = [{ address: constants.address, bytes }, ...variables]));
  }

  /** The names of the functions that never ran. */
  async #idle(notes: Uint8Array[]): Promise<Set<string>> {
    const files = notes.map((_, number) => join(this.#scratch, `notes ${String(number)}`));
    files.forEach((file, number) => writeFileSync(file, notes[number] ?? ""));
    const merged = join(this.#scratch, "notes");
    await binaryen("wasm-split", "--merge-profiles", ...files, "-o", merged);
    return new Set((await binaryen("wasm-split", this.#whole, `--print-profile=${merged}`)).match(/(?<=^- ).+/gm));
  }

  /** The idle functions of each part. */
  #share(items: Item[], idle: Set<string>): Map<string, Item[]> {
    const named = new Map<string | undefined, number>();
    for (const { name } of items) named.set(name, (named.get(name) ?? 0) + 1);
    // Of two functions with one name, it is not known which is the idle one.
    const isIdle = ({ name }: Item): boolean => idle.has(name ?? "") && named.get(name) === 1;
    const ran = items.filter((item) => item.name !== undefined && !isIdle(item));
    const parts = new Map<string, Item[]>();
    let rest = items.filter(isIdle);
    for (const [part, pattern] of Object.entries(this.#recipe.parts)) {
      const common = reach(ran, ({ name }) => !pattern.test(name ?? ""));
      parts.set(part, rest.filter((item) => !common.has(item)));
      rest = rest.filter((item) => common.has(item));
    }
    return new Map([["rest", rest], ...parts]);
  }

  /** Moves the code, and gives each part's file. Optimizing comes last, since it would inline idle functions into others. */
  async #split(parts: Map<string, Item[]>, first: string): Promise<Map<string, string>> {
    const [list, tables] = [join(this.#scratch, "list"), new Map<string, string>()];
    const files = new Map([...parts.keys()].map((part) => [part, fileOf(first, part)]));
    writeFileSync(first, readFileSync(this.#whole));
    for (const [part, file] of files) {
      writeFileSync(list, (parts.get(part) ?? []).map(({ name }) => name).join("\n"));
      const options = [`--split-funcs=@${list}`, `--placeholder-namespace=${part}`, `--export-prefix=${SHARED}${part}`, "-g"];
      await binaryen("wasm-split", first, ...options, "-o1", first, "-o2", file);
      tables.set(new Binary(readFileSync(first)).exports.findLast(({ kind }) => kind === KIND.table)?.name ?? "", part);
    }
    await Promise.all([...files.values()].map((file) => this.#optimize(file, file)));

    // A part of another build must not link, so its table is named for this one.
    const build = createHash("sha256").update(readFileSync(first)).digest("base64url");
    const used = new Set([...files.values()].flatMap((file) => new Binary(readFileSync(file)).imports.map(({ name }) => name)));
    const short = new Map([...tables].map(([name, part]) => [name, `${part} ${build}`]));
    rewrite(first, (binary) => (binary.exports = binary.exports.filter(({ name }) => !name.startsWith(SHARED) || used.has(name))));
    await this.#optimize(first, first);
    rewrite(first, (binary) => {
      const indexOf = ({ description }: { description: Buffer }): number => description.readUIntLE(0, description.length);
      const exports = binary.exports.sort((a, b) => indexOf(a) - indexOf(b));
      for (const { name } of exports) if (name.startsWith(SHARED) && !short.has(name)) short.set(name, short.size.toString(36));
      binary.exports = exports.map((link) => ({ ...link, name: short.get(link.name) ?? link.name }));
    });
    for (const file of files.values()) {
      rewrite(file, (binary) => (binary.imports = binary.imports.map((link) => ({ ...link, name: short.get(link.name) ?? link.name }))));
    }
    return files;
  }

  async #optimize(from: string, to: string): Promise<void> {
    // Functions compress better when they stay small, and when those of like names lie side by side.
    const options = ["--one-caller-inline-max-function-size=100", "--reorder-functions-by-name"];
    await binaryen("wasm-opt", this.#recipe.level, ...options, from, "-o", to);
  }
}

/** The stretches of `constants` that hold these items. */
function segmentsOf(items: Item[], constants: Segment, shortestGap = SHORTEST_GAP): Segment[] {
  const stretches: { start: number; end: number }[] = [];
  for (const { start, end } of items.flatMap(({ memory }) => (memory?.isConstant ? [memory] : [])).sort((a, b) => a.start - b.start)) {
    const last = stretches.at(-1);
    if (last && start <= last.end + shortestGap) last.end = Math.max(last.end, end);
    else stretches.push({ start, end });
  }
  return stretches.map(({ start, end }) => ({ address: start, bytes: constants.bytes.subarray(start - constants.address, end - constants.address) }));
}
