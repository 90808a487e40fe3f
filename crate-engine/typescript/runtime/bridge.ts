// The way to the host. src/bridge.rs is its other end, and explains it.

import { encode } from "./text.ts";

const ARENA_BYTES = 4 << 20;
export const arena = new Uint8Array(ARENA_BYTES);
/** A function's number, and then its arguments. */
const words = new Int32Array(arena.buffer, 0, 32);
const [RESULT, CODE] = [10, 12];
/** The arguments with which the host has called, each in 64 bits. */
export const given = new BigUint64Array(arena.buffer, 128, 16);

/** Places in the arena. A host function puts a number at the first, and a length at the second. */
export const [OUT, LENGTH, DATA] = [64, 96, 256];
export const ROOM = ARENA_BYTES - DATA;
export const view = new DataView(arena.buffer);

const ring = Date.now;
const [NUMBER_OF, LACK, THREW] = [1, 2, 3];
const numbers = new Map<string, number>();

function send(number: number, args: number[]): number {
  words[0] = number;
  words.set(args, 1);
  ring();
  return words[RESULT] ?? 0;
}

/** Calls a function that compiled modules import. A pointer is a place in the arena. */
export function host(name: string, ...args: number[]): number {
  let number = numbers.get(name);
  if (number === undefined) {
    const kept = arena.slice(DATA, DATA + name.length);
    numbers.set(name, (number = send(NUMBER_OF, [DATA, put(encode(name))])));
    arena.set(kept, DATA);
  }
  return send(number, args);
}

/** Copies bytes into the arena, and gives their length. */
export function put(bytes: Uint8Array, at = DATA): number {
  if (at + bytes.length > ARENA_BYTES) tooLarge();
  arena.set(bytes, at);
  return bytes.length;
}

export function tooLarge(): never {
  return lack(`a row or a text of more than ${String(ARENA_BYTES >> 20)} MiB cannot pass to or from JavaScript here`);
}

/** Ends the call with "cannot tell". No `catch` sees that. */
export function lack(reason: string, stack = new Error().stack): never {
  send(LACK, [DATA, put(encode(`${reason}\0${stack ?? ""}`))]);
  throw new Error(reason);
}

export function tellThrown(message: string, stack: string): void {
  send(THREW, [DATA, put(encode(`${message.slice(0, ROOM >> 3)}\0${stack}`))]);
}

export function endWith(code: number): void {
  words[CODE] = code;
}

/** All the bytes of a source. The source zero has none. */
export function drain(source: number): Uint8Array {
  if (source === 0) return new Uint8Array();
  host("bytes_source_remaining_length", source, OUT);
  const bytes = new Uint8Array(view.getUint32(OUT, true));
  for (let filled = 0, isOpen = true; isOpen; ) {
    view.setUint32(LENGTH, ROOM, true);
    isOpen = host("bytes_source_read", source, DATA, LENGTH) === 0;
    const length = view.getUint32(LENGTH, true);
    bytes.set(arena.subarray(DATA, DATA + length), filled);
    filled += length;
  }
  return bytes;
}

export function pour(sink: number, bytes: Uint8Array): void {
  for (let poured = 0; poured < bytes.length; poured += ROOM) {
    view.setUint32(LENGTH, put(bytes.subarray(poured, poured + ROOM)), true);
    host("bytes_sink_write", sink, DATA, LENGTH);
  }
}

/** The number whose 64-bit parts these are, the lowest first. */
export function joined(parts: BigUint64Array): bigint {
  return parts.reduceRight((high, low) => (high << 64n) | low, 0n);
}
