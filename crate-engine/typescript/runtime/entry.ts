// The functions that a compiled module exports, with the same arguments and codes, made of a module's hooks.

import "./globals.ts";
import { drain, endWith, given, joined, lack, pour, tellThrown } from "./bridge.ts";
import { adopted, hooks } from "./hooks.ts";
import { encode } from "./text.ts";

export { arena } from "./bridge.ts";

const [FAILED, HAS_HEADER] = [1, 2];

const number = (at: number): number => Number(given[at]);
const wide = (at: number, parts: number): bigint => joined(given.subarray(at, at + parts));
const time = (at: number): bigint => BigInt.asIntN(64, wide(at, 1));
const bytes = (at: number): Uint8Array => drain(number(at));

export function __describe_module__(): void {
  pour(number(0), hooks().__describe_module__());
}

export function __call_reducer__(): void {
  try {
    hooks().__call_reducer__(number(0), wide(1, 4), wide(5, 2), time(7), new DataView(bytes(8).buffer));
  } catch (thrown) {
    if (!isSenders(thrown)) throw thrown;
    pour(number(9), encode(thrown.message));
    endWith(FAILED);
  }
}

export function __call_view__(): void {
  pour(number(6), hooks().__call_view__(number(0), wide(1, 4), bytes(5)).data);
  endWith(HAS_HEADER);
}

export function __call_view_anon__(): void {
  pour(number(2), hooks().__call_view_anon__(number(0), bytes(1)).data);
  endWith(HAS_HEADER);
}

export function __call_procedure__(): void {
  pour(number(9), hooks().__call_procedure__(number(0), wide(1, 4), wide(5, 2), time(7), bytes(8)));
}

export function __call_http_handler__(): void {
  const [head, body] = hooks().__call_http_handler__(number(0), time(6), bytes(7), bytes(8), wide(1, 4), bytes(5));
  pour(number(9), head);
  pour(number(10), body);
}

function isSenders(thrown: unknown): thrown is Error {
  return adopted !== undefined && thrown instanceof adopted.__sender_error_class__;
}

/** The commonest errors, which V8 words otherwise. */
const WORDINGS: [RegExp, string][] = [
  [/^TypeError: cannot read property '(.*)' of (null|undefined)$/, "TypeError: Cannot read properties of $2 (reading '$1')"],
  [/^TypeError: cannot set property '(.*)' of (null|undefined)$/, "TypeError: Cannot set properties of $2 (setting '$1')"],
  [/^RangeError: BigInt division by zero$/, "RangeError: Division by zero"],
];

/** Tells the host of an exception that nothing caught. */
export function report(thrown: unknown): void {
  const [text, stack] = [String(thrown), thrown instanceof Error ? (thrown.stack ?? "") : ""];
  if (/^InternalError: (out of memory|string too long)/.test(text)) lack("it asks for more memory than Rehearsal's JavaScript has", stack);
  tellThrown(WORDINGS.reduce((worded, [ours, theirs]) => worded.replace(ours, theirs), text), stack);
}
