// Files that the user picks or drops, and files that the page gives back.

import { strToU8, unzipSync, zipSync } from "fflate";
import { base64 } from "../api/base64.ts";

const MAX_MEBIBYTES = 128;
const MAX_FILES = 200_000;
/** Folders that are large, and hold nothing that a build reads. */
const SKIPPED = /^(\.(?!cargo$).*|node_modules)$/;

type Bytes = Map<string, Uint8Array>;

/** Some files by their paths, of which only those that are asked for are read. */
export class Files {
  readonly name: string;
  readonly paths: string[];
  readonly #sizes: Map<string, number>;
  readonly #read: (paths: string[]) => Promise<Bytes>;

  constructor(name: string, sizes: Map<string, number>, read: (paths: string[]) => Promise<Bytes>) {
    if (sizes.size > MAX_FILES) throw new Error(`${name} has more than ${String(MAX_FILES)} files.`);
    [this.name, this.paths, this.#sizes, this.#read] = [name, [...sizes.keys()], sizes, read];
  }

  /** The bytes of each path, or nothing where there is no such file. */
  async bytes(paths: string[]): Promise<(Uint8Array | undefined)[]> {
    const present = paths.filter((path) => this.#sizes.has(path));
    const size = present.reduce((sum, path) => sum + (this.#sizes.get(path) ?? 0), 0);
    if (size > MAX_MEBIBYTES << 20) throw new Error(`${this.name} holds more than ${String(MAX_MEBIBYTES)} MiB of text.`);
    const read = await this.#read(present);
    return paths.map((path) => read.get(path));
  }

  /** The same as text. That of a `.wasm` file is its Base64. */
  async texts(paths: string[]): Promise<(string | undefined)[]> {
    const contents = await this.bytes(paths);
    return paths.map((path, position) => {
      const bytes = contents[position];
      if (bytes && /\.wasm$/i.test(path)) return base64(bytes);
      try {
        return bytes && new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      } catch {
        throw new Error(`${path} is not UTF-8 text. Save it as UTF-8, and try again.`);
      }
    });
  }
}

async function gather(files: Map<string, File>): Promise<Files> {
  const [path, first] = [...files][0] ?? [];
  if (!path || !first) throw new Error("There are no files in that.");
  if (files.size === 1 && /\.zip$/i.test(path)) return unzip(first);
  const sizes = new Map([...files].map(([path, file]) => [path, file.size]));
  return new Files(path.split("/")[0] ?? path, sizes, async (paths) => {
    const read: Bytes = new Map();
    for (const path of paths) read.set(path, new Uint8Array((await files.get(path)?.arrayBuffer()) ?? []));
    return read;
  });
}

async function unzip(file: File): Promise<Files> {
  const archive = new Uint8Array(await file.arrayBuffer());
  // Some archivers write backslashes, and `tar -a` starts each path with `./`.
  const slashed = (name: string): string => name.replaceAll("\\", "/").replace(/^\.\/(?=.)/, "");
  const extract = (wants: (path: string, size: number) => boolean): Bytes => {
    try {
      const entries = unzipSync(archive, { filter: ({ name, originalSize }) => wants(slashed(name), originalSize) });
      return new Map(Object.entries(entries).map(([name, bytes]) => [slashed(name), bytes]));
    } catch (cause) {
      throw new Error(`${file.name} is damaged, encrypted or not a zip.`, { cause });
    }
  };
  const sizes = new Map<string, number>();
  extract((path, size) => {
    if (!path.endsWith("/")) sizes.set(path, size);
    return false;
  });
  return new Files(file.name, sizes, (paths) => {
    const wanted = new Set(paths);
    return Promise.resolve(extract((path) => wanted.has(path)));
  });
}

/** What was chosen in a file input, which is emptied so that the same choice can be made again. */
export function pickedFiles(input: HTMLInputElement): Promise<Files> {
  const files = new Map([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
  input.value = "";
  return gather(files);
}

async function walk(entry: FileSystemEntry, files: Map<string, File>): Promise<void> {
  if (entry.isFile) {
    files.set(entry.fullPath.slice(1), await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const more = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
  const children: FileSystemEntry[] = [];
  for (let batch = await more(); batch.length > 0; batch = await more()) children.push(...batch);
  // Cargo marks its build folders so, whatever they are called.
  if (children.some(({ name }) => name === "CACHEDIR.TAG")) return;
  await Promise.all(children.filter(({ name }) => !SKIPPED.test(name)).map((child) => walk(child, files)));
}

async function droppedFiles({ items }: DataTransfer): Promise<Files> {
  const files = new Map<string, File>();
  const add = async (item: DataTransferItem): Promise<void> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) await walk(entry, files);
    else if (file) files.set(file.name, file);
  };
  await Promise.all([...items].map(add));
  return gather(files);
}

/** Takes files that are dropped anywhere on the page, before the editor can paste them. */
export function onDrop(receive: (files: Promise<Files>) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") receive(droppedFiles(event.dataTransfer));
    };
    addEventListener(type, listener, { capture: true });
  }
}

export async function fetchBinary(name: string): Promise<string> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched.`);
  return base64(new Uint8Array(await response.arrayBuffer()));
}

export function downloadZip(name: string, texts: Map<string, string>): void {
  download(name, zipSync(Object.fromEntries([...texts].map(([path, text]) => [path, strToU8(text)]))));
}

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
