// Between the plain data that scripts know and the exact values of crate-web/src/wire.rs.

/** A copy of arrays, objects and maps, with `convert` applied to all else. A map becomes an object. */
function copy(value: unknown, convert: (leaf: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return convert(value);
  if (Array.isArray(value)) return value.map((item) => copy(item, convert));
  const entries: [string, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined).map(([key, item]) => [key, copy(item, convert)]));
}

/** Makes a script's argument fit to post. The engine takes a whole number above 2^53, such as the budget `1e18`, only as a bigint. */
export function exact(value: unknown): unknown {
  return copy(value, (leaf) => {
    if (typeof leaf === "function" || typeof leaf === "symbol") throw new TypeError(`An argument cannot hold a ${typeof leaf}`);
    return Number.isInteger(leaf) ? BigInt(leaf as number) : leaf;
  });
}

/** An answer as `JSON.parse` would give it. */
export function plain(value: unknown): unknown {
  return copy(value, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf));
}
