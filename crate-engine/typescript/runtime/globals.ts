// Makes QuickJS's globals those of the server. Where V8 has something that QuickJS lacks, using it is "cannot tell".

import { lack } from "./bridge.ts";
import { decode, encode } from "./text.ts";

function define(owner: object, name: string, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

for (const name of ["DOMException", "InternalError", "atob", "btoa", "performance", "queueMicrotask"]) {
  Reflect.deleteProperty(globalThis, name);
}

Object.defineProperty(Math, "random", {
  get: (): never => {
    throw new TypeError("Math.random is not available in SpacetimeDB modules. Use ctx.random instead.");
  },
});

// V8's own console writes nowhere. The SDK puts another in its place.
define(globalThis, "console", new Proxy({}, { get: () => (): void => undefined }));

for (const name of ["Atomics", "Intl", "Temporal", "WebAssembly"]) {
  define(globalThis, name, new Proxy({}, { get: (_, key) => lack(`Rehearsal's JavaScript has no \`${name}.${String(key)}\``) }));
}

for (const owner of [Array, BigInt, Date, Number]) {
  for (const name of ["toLocaleString", ...(owner === Date ? ["toLocaleDateString", "toLocaleTimeString"] : [])]) {
    define(owner.prototype as object, name, () => lack(`\`${name}\` needs \`Intl\`, which Rehearsal's JavaScript lacks`));
  }
}

/** ASCII in the order of the Unicode Collation Algorithm. Case counts only where all else is equal. */
const COLLATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
const PLAIN = /^[\t-\r -~]*$/;

define(String.prototype, "localeCompare", function (this: unknown, other: unknown, locale?: unknown, options?: unknown): number {
  const [left, right] = [String(this), String(other)];
  if (left === right) return 0;
  if (locale !== undefined || options !== undefined || !PLAIN.test(left + right)) {
    lack("`localeCompare` beyond ASCII, or with a locale, needs `Intl`, which Rehearsal's JavaScript lacks");
  }
  const [ours, theirs] = [left.toLowerCase(), right.toLowerCase()];
  if (ours === theirs) return left > right ? -1 : 1;
  let at = 0;
  while (ours[at] === theirs[at]) at++;
  const rank = (text: string): number => (at < text.length ? COLLATION.indexOf(text.charAt(at)) : -1);
  return Math.sign(rank(ours) - rank(theirs));
});

class TextEncoder {
  readonly encoding = "utf-8";

  encode(text: unknown = ""): Uint8Array {
    return encode(String(text));
  }
}

class TextDecoder {
  readonly encoding = "utf-8";
  readonly ignoreBOM = false;
  readonly fatal: boolean;

  constructor(label = "utf-8", options?: { fatal?: unknown; ignoreBOM?: unknown }) {
    if (label !== "utf-8") throw new RangeError("The encoding label provided is invalid");
    if (options?.ignoreBOM) throw new TypeError("Option 'ignoreBOM' not supported");
    this.fatal = Boolean(options?.fatal);
  }

  decode(input: ArrayBufferView | ArrayBuffer, options?: { stream?: unknown }): string {
    if (options?.stream) throw new TypeError("Option 'stream' not supported");
    if (input instanceof Uint8Array) return decode(input, this.fatal);
    const bytes = ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input);
    return decode(bytes, this.fatal);
  }
}

Object.assign(globalThis, { TextEncoder, TextDecoder });
// The SDK's own frames would use up the usual ten.
Object.assign(Error, { stackTraceLimit: 40 });
