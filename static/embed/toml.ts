// Writes a scenario without the engine, so that a link can hold edits before the engine has loaded.

/** JSON's strings are TOML's too, but for the character DEL and half of a surrogate pair. */
function quoted(text: string): string {
  return JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");
}

function pairs(table: object): string[] {
  return Object.entries(table).map(([key, value]) => `${quoted(key)} = ${written(value)}`);
}

function written(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  return typeof value === "object" && value ? `{ ${pairs(value).join(", ")} }` : String(value);
}

export function toToml(table: object): string {
  return pairs(table).join("\n");
}
