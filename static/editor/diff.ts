import { Chunk, diff } from "@codemirror/merge";
import { type ChangeSpec, Text } from "@codemirror/state";
import type { DiffLine } from "../types/DiffLine.ts";

/** Past this effort a diff gets coarser, so that opening another project never holds up the page. */
const effort = { scanLimit: 500, timeout: 50 };

/** Small edits in place of a whole new text, so that the cursor and the scroll position stay. */
export function changesBetween(before: Text, after: Text): ChangeSpec[] {
  if (before.eq(after)) return [];
  return diff(before.toString(), after.toString(), effort).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: after.slice(fromB, toB),
  }));
}

/** The runs of changed lines, each with one line of context on either side. */
export function diffLines(before: string, after: string): DiffLine[][] {
  const [old, next] = [toText(before), toText(after)];
  return Chunk.build(old, next, effort).map(({ fromA, toA, fromB, toB }) => [
    ...(fromB > 0 ? linesIn(next, fromB - 1, fromB, "kept") : []),
    ...linesIn(old, fromA, toA, "removed"),
    ...linesIn(next, fromB, toB, "added"),
    ...linesIn(next, toB, toB + 1, "kept"),
  ]);
}

function toText(text: string): Text {
  return Text.of(text.split(/\r?\n/));
}

function linesIn(doc: Text, from: number, to: number, kind: DiffLine["kind"]): DiffLine[] {
  const lines: DiffLine[] = [];
  for (let position = from; position < to && position <= doc.length; ) {
    const line = doc.lineAt(position);
    lines.push({ kind, number: line.number, text: line.text });
    position = line.to + 1;
  }
  return lines;
}
