// Stands between a module and `spacetime:sys`. On Rehearsal it writes down each call in either direction, and on V8 it
// answers from those notes, and fails at the first request that differs.

type Functions = Record<string, ((...args: unknown[]) => unknown) | undefined>;
/** What was asked, what was answered or thrown, and what was written into the buffer. */
type Exchange = [asked: string, answer: string, written: number[], thrown?: Partial<Error>];

export interface Trace {
  hook: string;
  args: string;
  exchanges: Exchange[];
  ending: string;
}

/** How many of a buffer's bytes each function reads, from the numbers that follow it. */
const READ: Record<string, (numbers: number[]) => number> = {
  row_iter_bsatn_advance: () => 0,
  datastore_index_scan_range_bsatn: ([prefix = 0, , start = 0, end = 0]) => prefix + start + end,
  datastore_delete_by_index_scan_range_bsatn: ([prefix = 0, , start = 0, end = 0]) => prefix + start + end,
};
const CODES = 22;
const WRITES = /insert|update|advance/;

export function written(value: unknown): string {
  return JSON.stringify([value], (_, part: unknown) => {
    if (part instanceof DataView) return { view: [...new Uint8Array(part.buffer, part.byteOffset, part.byteLength)] };
    if (part instanceof Uint8Array) return { bytes: [...part] };
    return typeof part === "bigint" ? { digits: String(part) } : part;
  });
}

export function read(text: string): unknown {
  const revive = (_: string, part: { view?: number[]; bytes?: number[]; digits?: string } | null): unknown => {
    if (part?.view) return new DataView(new Uint8Array(part.view).buffer);
    return part?.bytes ? new Uint8Array(part.bytes) : part?.digits ? BigInt(part.digits) : part;
  };
  return (JSON.parse(text, revive) as unknown[])[0] ?? undefined;
}

export const state = { exchanges: [] as Exchange[], hooks: {} as Functions };

/** `real` is absent on V8. */
export function traced(name: string, real?: (...args: unknown[]) => unknown): (...args: unknown[]) => unknown {
  return (...args) => {
    const at = args.findIndex((arg) => arg instanceof ArrayBuffer);
    const [buffer, numbers] = [new Uint8Array((args[at] as ArrayBuffer | undefined) ?? new ArrayBuffer(0)), args.slice(at + 1) as number[]];
    const asked = written([name, args, at < 0 ? [] : buffer.subarray(0, READ[name]?.(numbers) ?? numbers[0])]);
    if (!real) return replayed(asked, buffer);
    try {
      const answer = real(...args);
      state.exchanges.push([asked, written(answer), WRITES.test(name) ? [...buffer.subarray(0, Math.abs(answer as number))] : []]);
      return answer;
    } catch (thrown) {
      const { name, message } = thrown as Partial<Error>;
      state.exchanges.push([asked, written(thrown), [], { name, message }]);
      throw thrown;
    }
  };
}

function replayed(asked: string, buffer: Uint8Array): unknown {
  const [expected, answer = "", bytes = [], thrown] = state.exchanges[0] ?? [];
  if (asked !== expected) throw new Error(`V8 asks ${asked}, where Rehearsal asked ${String(expected)}`);
  state.exchanges.shift();
  buffer.set(bytes);
  if (!thrown) return read(answer);
  const errors = Array.from({ length: CODES }, (_, code) => new (state.hooks.__get_error_constructor__?.(code) as ErrorConstructor)(thrown.message));
  throw errors.find(({ name }) => name === thrown.name) ?? read(answer);
}

export function ending(call: () => unknown): [string, () => unknown] {
  try {
    const result = call();
    return [written(result), () => result];
  } catch (thrown) {
    const rethrow = (): never => {
      throw thrown;
    };
    return [String(thrown), rethrow];
  }
}

/** A default export whose hooks each log their trace. */
export function watching(module: { default: Record<symbol, (exports: object) => Functions> }, key: symbol, log: (line: string) => void): object {
  const hooksOf = (): Functions => {
    const hooks = (state.hooks = module.default[key]?.(module) ?? {});
    const watched = (hook: string) => (...args: unknown[]) => {
      const given = written(args);
      state.exchanges = [];
      const [end, finish] = ending(() => hooks[hook]?.(...args));
      log(JSON.stringify({ hook, args: given, exchanges: state.exchanges, ending: end } satisfies Trace));
      return finish();
    };
    const get = (_: object, name: string): unknown => (name.startsWith("__call") ? watched(name) : name.endsWith("class__") ? hooks[name] : hooks[name]?.bind(hooks));
    return new Proxy({}, { get });
  };
  return { [key]: hooksOf };
}
