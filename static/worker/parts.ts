// scripts/split cuts a program into a first file and parts, and puts this before its glue.

export const fileOf = (first: string, part: string): string => first.replace(/\.wasm$/, `.${part}.wasm`);

/** Whoever starts the program defines this. It waits for the file, since a call of a function cannot be put off. */
declare function readPart(part: string): BufferSource;

type Callable = (...args: unknown[]) => unknown;

/**
 * The imports, with a stand-in for each function that is in a part. It is imported by the part's name and by its place in
 * that part's table. The first call of one loads the part, which takes those places and brings its constants.
 */
export function withParts(imports: WebAssembly.Imports, program: () => WebAssembly.Exports): WebAssembly.Imports {
  const standIns = (part: string): WebAssembly.ModuleImports => {
    const get = (_: object, place: string): Callable => (...args) => {
      new WebAssembly.Instance(new WebAssembly.Module(readPart(part)), { primary: program() });
      const [, table] = Object.entries(program()).find(([name]) => name.startsWith(`${part} `)) ?? [];
      return ((table as WebAssembly.Table).get(Number(place)) as Callable)(...args);
    };
    return new Proxy({}, { get });
  };
  return new Proxy(imports, { get: (_, module: string) => imports[module] ?? standIns(module) });
}
