// `spacetime:sys`, in its versions 2.0 to 2.2, made of the functions that a compiled module imports.

import { DATA, LENGTH, OUT, ROOM, arena, drain, host, joined, put, tooLarge, view } from "./bridge.ts";
import { adopted } from "./hooks.ts";
import { decode, encode } from "./text.ts";

export { moduleHooks } from "./hooks.ts";

const [EXHAUSTED, BUFFER_TOO_SMALL, HTTP_ERROR] = [-1, 11, 21];
const MESSAGES: Record<number, string> = {
  1: "ABI called by host returned an error",
  2: "ABI call can only be made while in a transaction",
  3: "Couldn't decode the BSATN to the expected type",
  4: "No such table",
  5: "No such index",
  6: "The provided row iterator is not valid",
  7: "The provided console timer does not exist",
  12: "Value with given unique identifier already exists",
  13: "Specified delay in scheduling row was too long",
  14: "The index was not unique",
  15: "The row was not found, e.g., in an update call",
  17: "Attempted async or blocking op while holding open a transaction",
  18: "Not in an anonymous transaction. Called by a reducer?",
};

function check(code: number, message = MESSAGES[code] ?? "Unknown error"): void {
  if (code > 0) throw new (adopted?.__get_error_constructor__(code) ?? Error)(message);
}

/** What a function that has given this code has put out. */
function out(code: number): number {
  if (code > 0) check(code);
  return view.getUint32(OUT, true);
}

function wideOut(code: number, parts = 1): bigint {
  check(code);
  return joined(new BigUint64Array(arena.buffer, OUT, parts));
}

const putText = (text: string): number => put(encode(text));
const putStart = (buffer: ArrayBuffer, length: number): number => put(new Uint8Array(buffer, 0, length));

export const table_id_from_name = (name: string): number => out(host("table_id_from_name", DATA, putText(name), OUT));
export const index_id_from_name = (name: string): number => out(host("index_id_from_name", DATA, putText(name), OUT));
export const datastore_table_row_count = (table: number): bigint => wideOut(host("datastore_table_row_count", table, OUT));
export const datastore_table_scan_bsatn = (table: number): number => out(host("datastore_table_scan_bsatn", table, OUT));
export const datastore_clear = (table: number): bigint => wideOut(host("datastore_clear", table, OUT));

/** A function of an id and of the first bytes of a buffer. */
function ofBytes(name: string): (id: number, buffer: ArrayBuffer, length: number) => number {
  return (id, buffer, length) => out(host(name, id, DATA, putStart(buffer, length), OUT));
}

export const datastore_index_scan_point_bsatn = ofBytes("datastore_index_scan_point_bsatn");
export const datastore_delete_by_index_scan_point_bsatn = ofBytes("datastore_delete_by_index_scan_point_bsatn");
export const datastore_delete_all_by_eq_bsatn = ofBytes("datastore_delete_all_by_eq_bsatn");

/** The buffer holds a prefix and two bounds, of these lengths. An end of no bytes is the same as the start. */
function ofRange(name: string): (index: number, buffer: ArrayBuffer, prefix: number, columns: number, start: number, end: number) => number {
  return (index, buffer, prefix, columns, start, end) => {
    putStart(buffer, prefix + start + end);
    const last = end === 0 ? [DATA + prefix, start] : [DATA + prefix + start, end];
    return out(host(name, index, DATA, prefix, columns, DATA + prefix, start, ...last, OUT));
  };
}

export const datastore_index_scan_range_bsatn = ofRange("datastore_index_scan_range_bsatn");
export const datastore_delete_by_index_scan_range_bsatn = ofRange("datastore_delete_by_index_scan_range_bsatn");

/** Copies the answer of a function that has given this code, and gives its length. */
function answer(code: number, buffer: ArrayBuffer): number {
  if (code > 0) check(code);
  const length = view.getUint32(LENGTH, true);
  if (length > 0) new Uint8Array(buffer).set(arena.subarray(DATA, DATA + length));
  return length;
}

/** The length is negative if no row is left. */
export function row_iter_bsatn_advance(scan: number, buffer: ArrayBuffer): number {
  view.setUint32(LENGTH, Math.min(buffer.byteLength, ROOM), true);
  const code = host("row_iter_bsatn_advance", scan, DATA, LENGTH);
  if (code === BUFFER_TOO_SMALL) {
    const needed = view.getUint32(LENGTH, true);
    throw needed > ROOM ? tooLarge() : { __buffer_too_small__: needed };
  }
  return code === EXHAUSTED ? 0 - answer(code, buffer) : answer(code, buffer);
}

export function row_iter_bsatn_close(scan: number): void {
  check(host("row_iter_bsatn_close", scan));
}

export function datastore_insert_bsatn(table: number, row: ArrayBuffer, length: number): number {
  view.setUint32(LENGTH, putStart(row, length), true);
  return answer(host("datastore_insert_bsatn", table, DATA, LENGTH), row);
}

export function datastore_update_bsatn(table: number, index: number, row: ArrayBuffer, length: number): number {
  view.setUint32(LENGTH, putStart(row, length), true);
  return answer(host("datastore_update_bsatn", table, index, DATA, LENGTH), row);
}

export function volatile_nonatomic_schedule_immediate(name: string, args: Uint8Array): void {
  const length = putText(name);
  host("volatile_nonatomic_schedule_immediate", DATA, length, DATA + length, put(args, DATA + length));
}

export function console_log(level: number, message: string): void {
  host("console_log", level, 0, 0, 0, 0, 0, DATA, putText(message));
}

export const console_timer_start = (name: string): number => host("console_timer_start", DATA, putText(name));

export function console_timer_end(timer: number): void {
  check(host("console_timer_end", timer));
}

export const identity = (): bigint => wideOut(host("identity", OUT), 4);

export function get_jwt_payload(connection: bigint): Uint8Array {
  new BigUint64Array(arena.buffer, DATA, 2).set([connection, connection >> 64n]);
  return drain(out(host("get_jwt", DATA, OUT)));
}

export function env_get(key: string): string | null {
  const source = out(host("env_get", DATA, putText(key), OUT));
  return source === 0 ? null : decode(drain(source));
}

export const procedure_start_mut_tx = (): bigint => BigInt.asIntN(64, wideOut(host("procedure_start_mut_tx", OUT)));

export function procedure_commit_mut_tx(): void {
  check(host("procedure_commit_mut_tx"));
}

export function procedure_abort_mut_tx(): void {
  check(host("procedure_abort_mut_tx"));
}

/** A reply does not depend on a request's body, so that stays here. */
export function procedure_http_request(head: Uint8Array): Uint8Array[] {
  const code = host("procedure_http_request", DATA, put(head), DATA, 0, OUT);
  const sources = [view.getUint32(OUT, true), view.getUint32(OUT + 4, true)] as const;
  check(code, code === HTTP_ERROR ? decode(drain(sources[0]).subarray(4)) : undefined);
  return sources.map(drain);
}
