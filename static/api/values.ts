// Between JavaScript's values and the JSON of crate-engine/src/testing.rs.

/** A value in a row. An integer of 64 bits or more is a bigint, and an identity, a time or bytes are a string. */
export type Value = null | boolean | number | bigint | string | Value[] | { [name: string]: Value };
export type Row = Record<string, Value>;

/** The key of an object that stands for a number which JSON would lose. No field can have this name. */
export const MARKER = "#number";

export function toJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return `"${String(value)}"`;
  if (typeof value === "function" || typeof value === "symbol") throw new TypeError(`A value cannot be a ${typeof value}`);
  if (Array.isArray(value) || value instanceof Uint8Array) return `[${Array.from(value, toJson).join()}]`;
  if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value ?? null);
  return `{${Object.entries(value).map(([name, field]) => `${JSON.stringify(name)}:${toJson(field)}`).join()}}`;
}

export function fromJson(json: string): Row[] {
  return JSON.parse(json, (_, value: Row | null) => {
    const digits = value?.[MARKER];
    if (typeof digits !== "string") return value;
    return /\d/.test(digits) ? BigInt(digits) : Number(digits.replace("inf", "Infinity"));
  }) as Row[];
}
