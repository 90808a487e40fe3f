// What each function and each constant of a program refers to, as the linker wrote it down for `--emit-relocs`.
//
// The format is that of https://github.com/WebAssembly/tool-conventions/blob/main/Linking.md.

import { type Binary, KIND, Reader, SECTION } from "./binary.ts";

export interface Item {
  refersTo: Item[];
  /** Only a function has a name here. */
  name?: string;
  /** The addresses that a datum takes. */
  memory?: { start: number; end: number; isConstant: boolean };
}

/** An item, and the offsets that it takes in its section. */
type Placed = [item: Item, start: number, end: number];

const [SEGMENT_NAMES, SYMBOLS] = [5, 8];
const SYMBOL = { function: 0, data: 1, section: 3 };
const [IS_UNDEFINED, HAS_NAME] = [0x10, 0x40];
/** The one kind of relocation that names a type, and no symbol. */
const OF_TYPE = 6;
const WITH_ADDEND = [3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25];

export function itemsOf(linked: Binary): Item[] {
  const linking = linked.read("linking");
  if (linking.number() !== 2) throw new Error("the program was linked without its relocations");
  const subsections = new Map(linking.sections().map(({ id, content }) => [id, new Reader(content)]));
  const [table, info] = [subsections.get(SYMBOLS), subsections.get(SEGMENT_NAMES)];
  if (!table || !info) throw new Error("the program was linked without its symbols");

  const [code, names, segments] = [linked.read(SECTION.code), linked.names, linked.data];
  const imported = linked.imports.filter(({ kind }) => kind === KIND.function).length;
  const functions = code.list((index): Placed => {
    const { length } = code.sized();
    return [{ name: names.get(imported + index) ?? "", refersTo: [] }, code.position - length, code.position];
  });
  const segmentNames = info.list(() => [info.name(), info.numbers(2)][0]);

  const data: Placed[] = [];
  const symbols = table.list((): Item | undefined => {
    const [kind, flags] = [table.number(), table.number()];
    if (kind !== SYMBOL.data) {
      const index = table.number();
      if (kind !== SYMBOL.section && (!(flags & IS_UNDEFINED) || flags & HAS_NAME)) table.name();
      return kind === SYMBOL.function ? functions[index - imported]?.[0] : undefined;
    }
    table.name();
    if (flags & IS_UNDEFINED) return undefined;
    const [index, offset, size] = [table.number(), table.number(), table.number()];
    const segment = segments[index];
    // What starts as zeros has no segment.
    if (!segment) return undefined;
    const start = segment.address + offset;
    const item = { refersTo: [], memory: { start, end: start + size, isConstant: segmentNames[index] === ".rodata" } };
    data.push([item, segment.offset + offset, segment.offset + offset + size]);
    return item;
  });

  connect(functions, linked.read("reloc.CODE"), symbols);
  connect(data, linked.read("reloc.DATA"), symbols);
  return [...functions, ...data].map(([item]) => item);
}

/** Gives each item the symbols that the relocations within it name. */
function connect(items: Placed[], relocations: Reader, symbols: (Item | undefined)[]): void {
  const targets = new Map<number, Item | undefined>();
  relocations.number();
  relocations.list(() => {
    const [type, offset, symbol] = [relocations.number(), relocations.number(), relocations.number()];
    if (WITH_ADDEND.includes(type)) relocations.number();
    if (type !== OF_TYPE) targets.set(offset, symbols[symbol]);
  });
  for (const [item, start, end] of items) {
    for (let offset = start; offset < end; offset++) {
      const target = targets.get(offset);
      if (target) item.refersTo.push(target);
    }
  }
}

/** The roots, and all that they lead to by way of the items that may be entered. */
export function reach(roots: Item[], mayEnter: (item: Item) => boolean): Set<Item> {
  const reached = new Set(roots);
  for (const { refersTo } of reached) refersTo.filter(mayEnter).forEach((item) => reached.add(item));
  return reached;
}
