// As much of wasm's binary format as cutting a program takes: its sections, and the names and data in them.

export const SECTION = { custom: 0, import: 2, export: 7, code: 10, data: 11, dataCount: 12 };
export const KIND = { function: 0, table: 1, memory: 2, global: 3 };

export interface Section {
  id: number;
  content: Buffer;
}

export interface Segment {
  address: number;
  bytes: Buffer;
}

/** An import or an export. `description` is all that follows its kind. */
export interface Link {
  name: string;
  kind: number;
  description: Buffer;
}

const HEADER = Buffer.from("\0asm\x01\0\0\0", "latin1");
const [I32_CONST, END] = [0x41, 0x0b];

export class Reader {
  readonly #bytes: Buffer;
  position = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** Also passes over a signed number. */
  number(): number {
    for (let [number, scale] = [0, 1]; ; scale *= 128) {
      const byte = this.#bytes.readUInt8(this.position++);
      number += (byte % 128) * scale;
      if (byte < 128) return number;
    }
  }

  sized(): Buffer {
    const size = this.number();
    return this.#bytes.subarray(this.position, (this.position += size));
  }

  name(): string {
    return this.sized().toString();
  }

  list<Item>(item: (index: number) => Item): Item[] {
    return Array.from({ length: this.number() }, (_, index) => item(index));
  }

  /** The bytes of so many numbers. */
  numbers(count: number): Buffer {
    const start = this.position;
    while (count-- > 0) this.number();
    return this.#bytes.subarray(start, this.position);
  }

  /** The sections, or subsections, from here to the end. */
  sections(): Section[] {
    const sections = [];
    while (this.position < this.#bytes.length) sections.push({ id: this.number(), content: this.sized() });
    return sections;
  }
}

/** It reads the same as a signed number and as an unsigned one. */
function number(value: number): Buffer {
  return value < 64 ? Buffer.of(value) : Buffer.concat([Buffer.of(128 + (value % 128)), number(value >>> 7)]);
}

const sized = (bytes: Buffer): Buffer => Buffer.concat([number(bytes.length), bytes]);
const list = (items: Buffer[][]): Buffer => Buffer.concat([number(items.length), ...items.flat()]);
const linkBytes = ({ name, kind, description }: Link): Buffer[] => [sized(Buffer.from(name)), Buffer.of(kind), description];

export class Binary {
  #sections: Section[];

  constructor(bytes: Buffer) {
    this.#sections = new Reader(bytes.subarray(HEADER.length)).sections();
  }

  bytes(): Buffer {
    return Buffer.concat([HEADER, ...this.#sections.flatMap(({ id, content }) => [Buffer.of(id), sized(content)])]);
  }

  /** A section by its number, or a custom one by its name. One that is not there reads as an empty list. */
  read(wanted: number | string): Reader {
    for (const { id, content } of this.#sections) {
      const reader = new Reader(content);
      if (wanted === (id === SECTION.custom ? reader.name() : id)) return reader;
    }
    return new Reader(Buffer.of(0));
  }

  #write(id: number, content: Buffer): void {
    const section = this.#sections.find((section) => section.id === id);
    if (section) section.content = content;
    else this.#sections.push({ id, content });
  }

  keepCustomSections(...names: string[]): this {
    this.#sections = this.#sections.filter(({ id, content }) => id !== SECTION.custom || names.includes(new Reader(content).name()));
    return this;
  }

  /** The names of its functions, by their numbers. */
  get names(): Map<number, string> {
    const reader = new Reader(this.read("name").sections().find(({ id }) => id === 1)?.content ?? Buffer.of(0));
    return new Map(reader.list(() => [reader.number(), reader.name()] as const));
  }

  get imports(): (Link & { module: string })[] {
    const reader = this.read(SECTION.import);
    const limits = (): Buffer => {
      const hasMaximum = reader.number();
      return Buffer.concat([Buffer.of(hasMaximum), reader.numbers(1 + hasMaximum)]);
    };
    return reader.list(() => {
      const [module, name, kind] = [reader.name(), reader.name(), reader.number()];
      const type = reader.numbers(kind === KIND.memory ? 0 : kind === KIND.global ? 2 : 1);
      return { module, name, kind, description: kind === KIND.table || kind === KIND.memory ? Buffer.concat([type, limits()]) : type };
    });
  }

  set imports(imports: (Link & { module: string })[]) {
    this.#write(SECTION.import, list(imports.map((link) => [sized(Buffer.from(link.module)), ...linkBytes(link)])));
  }

  get exports(): Link[] {
    const reader = this.read(SECTION.export);
    return reader.list(() => ({ name: reader.name(), kind: reader.number(), description: reader.numbers(1) }));
  }

  set exports(exports: Link[]) {
    this.#write(SECTION.export, list(exports.map(linkBytes)));
  }

  /** Each segment also says where its bytes are in the section. */
  get data(): (Segment & { offset: number })[] {
    const reader = this.read(SECTION.data);
    return reader.list(() => {
      const [flags, operator, address, , bytes] = [reader.number(), reader.number(), reader.number(), reader.number(), reader.sized()];
      if (flags !== 0 || operator !== I32_CONST) throw new Error("a segment of data has no fixed address");
      return { address, bytes, offset: reader.position - bytes.length };
    });
  }

  set data(segments: Segment[]) {
    this.#sections = this.#sections.filter(({ id }) => id !== SECTION.dataCount);
    this.#write(SECTION.data, list(segments.map(({ address, bytes }) => [Buffer.of(0, I32_CONST), number(address), Buffer.of(END), sized(bytes)])));
  }
}
