// The editor pastes all that follows the import into each stage of a plan that moves rows.

/* eslint-disable @typescript-eslint/no-unused-vars -- the stage calls these */
import { SenderError } from "spacetimedb/server";

type MovedRow = Record<string, unknown>;

interface MovedTable {
  count(): bigint;
  iter(): Iterable<MovedRow>;
  insert(row: MovedRow): MovedRow;
  delete(row: MovedRow): boolean;
}

interface RowMove {
  from: string;
  /** Each table that rows move to. `numbers` has its `autoInc` columns that keep their numbers, each with the old one. */
  targets: { accessor: string; numbers: [string, string?][] }[];
  convert(old: never): object[];
}

const movedTable = (db: object, accessor: string): MovedTable => Reflect.get(db, accessor) as MovedTable;

/** Moves at most `size` rows. */
function moveRows(db: object, move: RowMove, size: number): void {
  const [from, batch] = [movedTable(db, move.from), [] as MovedRow[]];
  for (const row of from.iter()) if (batch.push(row) >= size) break;
  const [first] = batch;
  if (!first) return;

  // The old sequence may have given numbers to rows that are gone. Numbering a copy shows how far it is.
  const sequences = move.targets.map(({ numbers }) =>
    numbers.map(([column, old]) => ({ column, drawn: 0n, given: old ? drawNumber(from, first, old) - 1n : 0n })),
  );
  let draws = size;
  for (const old of batch) {
    const rows = move.convert(old as never) as MovedRow[];
    const parts = move.targets.map(({ accessor }, at) => ({ table: movedTable(db, `${accessor}New`), row: rows[at] ?? {}, at }));
    for (const { table, row, at } of parts) {
      // A new sequence starts at 1, and only an insert draws from it. So it is wound past the kept numbers.
      for (const sequence of sequences[at] ?? []) {
        const kept = BigInt(row[sequence.column] as bigint | number);
        if (kept === 0n) throw new SenderError("an `autoInc` column cannot keep the number 0");
        while (sequence.drawn < kept || sequence.drawn < sequence.given) {
          if (draws-- === 0) return;
          sequence.drawn = drawNumber(table, row, sequence.column);
        }
      }
    }
    for (const { table, row } of parts) {
      const count = table.count();
      table.insert(row);
      if (table.count() === count) throw new SenderError("two rows would become one");
    }
    from.delete(old);
  }
}

function drawNumber(table: MovedTable, row: MovedRow, column: string): bigint {
  const copy = table.insert({ ...row, [column]: typeof row[column] === "bigint" ? 0n : 0 });
  table.delete(copy);
  return BigInt(copy[column] as bigint | number);
}

function finishMove(db: object, move: RowMove): void {
  while (movedTable(db, move.from).count() > 0n) moveRows(db, move, 100_000);
}

/**
 * In each function that is declared from now on, `ctx.db.player` is the table `playerNew`. A call that can write first
 * moves the rows that are left, and so never sees only some.
 */
function redirectTables(module: object, moves: RowMove[]): void {
  type Body = (ctx: object, ...rest: unknown[]) => unknown;
  const tables = (all: object, canWrite: boolean): object => {
    const redirected = { ...all };
    for (const move of moves) {
      for (const { accessor } of move.targets) {
        const get = (): MovedTable => (canWrite && finishMove(all, move), movedTable(all, `${accessor}New`));
        Object.defineProperty(redirected, accessor, { get });
      }
    }
    return redirected;
  };
  const context = (ctx: object, canWrite: boolean): object => {
    const get = (_: object, key: string | symbol): unknown => {
      const value: unknown = Reflect.get(ctx, key);
      if (value && (key === "db" || key === "from")) return tables(value, canWrite);
      if (typeof value !== "function" || key === "random") return value;
      return key === "withTx" ? (body: Body): unknown => value.call(ctx, redirecting(body, true)) : value.bind(ctx);
    };
    return new Proxy({}, { get, has: (_, key) => key in ctx });
  };
  const redirecting = (body: Body, canWrite: boolean): Body => {
    return (ctx, ...rest) => body(context(ctx, canWrite), ...rest);
  };
  for (const kind of ["reducer", "init", "clientConnected", "clientDisconnected", "procedure", "httpHandler", "view", "anonymousView"]) {
    const declare = Reflect.get(module, kind) as (...args: unknown[]) => unknown;
    const declareRedirected = (...args: unknown[]): unknown =>
      declare.call(module, ...args.slice(0, -1), redirecting(args[args.length - 1] as Body, !/view/i.test(kind)));
    Reflect.set(module, kind, declareRedirected);
  }
}
