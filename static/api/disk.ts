// A project's files, in Node.

const SKIPPED = /^\.|^node_modules$/;
const DEEPEST = 16;

// Unlike an import, this leaves bundlers nothing to resolve.
export const fs = (): typeof import("node:fs") => process.getBuiltinModule("node:fs");

export function pathOf(place: string | URL): string {
  if (!("process" in globalThis)) throw new Error("Only Node can load files: in a browser, use `define`");
  return place instanceof URL ? process.getBuiltinModule("node:url").fileURLToPath(place) : place;
}

/** By their paths from the folder. Cargo marks its build folders with a tag. */
export function filesIn(folder: string, depth = 0): string[] {
  const names = fs().readdirSync(folder).filter((name) => !SKIPPED.test(name));
  if (depth > DEEPEST || names.includes("CACHEDIR.TAG")) return [];
  return names.flatMap((name) => {
    const isFolder = fs().statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.isDirectory();
    return isFolder ? filesIn(`${folder}/${name}`, depth + 1).map((file) => `${name}/${file}`) : [name];
  });
}

/** `null` if there is no such file. */
export function textOf(path: string): string | null {
  try {
    return fs().readFileSync(path, "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return null;
    throw error;
  }
}
