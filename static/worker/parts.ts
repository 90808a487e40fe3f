// scripts/split.ts cuts the engine into parts, and puts this before its glue.

export const PARTS = ["rust", "typescript", "rest"];

export const fileOf = (part: string): string => `worker_${part}.wasm`;

/** What starts the names of the exports that a part needs. The last table among them is its own. */
export const prefixOf = (part: string): string => String(PARTS.indexOf(part));

/** Whoever starts the worker defines this. It waits for the file, since the engine is synchronous. */
declare function readBeside(name: string): BufferSource;

/**
 * The imports, with a stand-in for each function that is in another part. Its name is its place in that part's table.
 * The first call of one loads that part, which takes those places.
 */
export function withParts(imports: WebAssembly.Imports, engine: () => WebAssembly.Exports): WebAssembly.Imports {
  const standIns = (part: string): WebAssembly.ModuleImports => {
    const get = (_: object, place: string) => (...args: unknown[]): unknown => {
      new WebAssembly.Instance(new WebAssembly.Module(readBeside(fileOf(part))), { primary: engine() });
      const [, table] = Object.entries(engine()).findLast(([name]) => name.startsWith(`${prefixOf(part)}table`)) ?? [];
      return ((table as WebAssembly.Table).get(Number(place)) as (...args: unknown[]) => unknown)(...args);
    };
    return new Proxy({}, { get });
  };
  return { ...imports, ...Object.fromEntries(PARTS.map((part) => [part, standIns(part)])) };
}
