//! Reading and writing tables. Each native's first argument is the table's accessor.

use super::call::{Call, IndexLayout, TableLayout};
use super::codec::{Codec, ShapeId};
use super::cost;
use super::key::{self, Key};
use crate::natives::cost::{self as bulk, effort};
use crate::vm::{Halt, Machine, Native, Val, VmResult};
use rehearsal_database::store::KeyRange;
use rehearsal_database::value::{IntType, Row, Type, Value};
use rehearsal_host::program::{Context, Scan, WriteError};
use std::cell::RefCell;
use std::rc::Rc;

pub(super) fn find(name: &str) -> Option<Native> {
    Some(match name {
        "count" => |machine, _, args| access(machine, args, cost::HOST_CALL, count),
        "scan" => |machine, _, args| access(machine, args, cost::SCAN, scan),
        "filter" => |machine, _, args| access(machine, args, cost::SCAN, filter),
        "find" => |machine, _, args| access(machine, args, cost::FIND, find_row),
        "insert" => |machine, _, args| access(machine, args, cost::INSERT, insert),
        "try_insert" => |machine, _, args| access(machine, args, cost::INSERT, try_insert),
        "update" => |machine, _, args| access(machine, args, cost::INSERT, update),
        "delete" => |machine, _, args| access(machine, args, cost::HOST_CALL, delete),
        "delete_matching" => |machine, _, args| access(machine, args, cost::DELETE, delete_matching),
        "delete_rival" => |machine, _, args| access(machine, args, cost::DELETE, delete_rival),
        "clear" => |machine, _, args| access(machine, args, cost::HOST_CALL, clear),
        "next_row" => |machine, _, args| next_row(machine, &args[0]),
        _ => return None,
    })
}

struct Access<'a> {
    context: &'a mut Context,
    table: &'a TableLayout,
    codec: Codec<'a>,
}

fn access(
    machine: &mut Machine,
    args: &mut [Val],
    fuel: u64,
    operation: fn(&mut Access, &mut [Val]) -> VmResult<Val>,
) -> VmResult<Val> {
    let Call { context, layout, .. } = Call::of(machine)?;
    let mut access = Access { context, table: layout.table(&args[0])?, codec: layout.shapes.codec() };
    let result = operation(&mut access, args);
    let (fuel, text) = (fuel + access.codec.fuel, access.codec.text_written);
    machine.charge(fuel)?;
    machine.exert(bulk::of(text, effort::STORED_BYTE))?;
    result
}

impl<'a> Access<'a> {
    fn index(&self, number: &Val) -> VmResult<(usize, &'a IndexLayout)> {
        let number = number.as_usize()?;
        Ok((number, self.table.indexes.get(number).ok_or_else(|| Halt::mismatch("an index's number"))?))
    }

    /// The shape of a unique index's column.
    fn key_column(&self, index: &IndexLayout) -> VmResult<(usize, ShapeId)> {
        let column = index.columns.first().and_then(|&column| Some((column, *self.table.columns.get(column)?)));
        column.ok_or_else(|| Halt::mismatch("an index's column"))
    }

    fn key(&mut self, index: &IndexLayout, args: &[Val]) -> VmResult<Key> {
        let key = Key::read(&mut self.codec, self.table, index, args)?;
        if index.is_hash && !self.fits(index, key.range().prefix) {
            return Err(key::mistyped());
        }
        Ok(key)
    }

    fn fits(&self, index: &IndexLayout, key: &[Value]) -> bool {
        let Some(table) = self.context.schema().tables.get(self.table.position) else { return false };
        let fits = |(column, value): (&Type, &Value)| match column {
            Type::Int(int) => std::mem::discriminant(&IntType::wrapping(*int, 0)) == std::mem::discriminant(value),
            Type::String => matches!(value, Value::String(_)),
            _ => true,
        };
        key.len() == index.columns.len() && table.project(&index.columns).map(|column| &column.ty).zip(key).all(fits)
    }

    fn stored(&mut self, row: &Val) -> VmResult<Row> {
        self.codec.row_to_database(&self.table.columns, row)
    }

    /// The row that was written, which differs from the user's only where a sequence filled in a number.
    fn written(&mut self, given: &mut Val, stored: &Row) -> VmResult<Val> {
        if !self.table.has_sequence {
            return Ok(std::mem::take(given));
        }
        let fuel = self.codec.fuel;
        let row = self.codec.row_to_machine(&self.table.columns, stored);
        self.codec.fuel = fuel + cost::READ_VALUE;
        row
    }

    fn rows(&self, scan: Scan) -> Val {
        Val::Opaque(Rc::new(Rows { scan: RefCell::new(scan), columns: self.table.columns.clone() }))
    }
}

/// The state behind the library's `Rows`.
struct Rows {
    scan: RefCell<Scan>,
    columns: Rc<[ShapeId]>,
}

fn next_row(machine: &mut Machine, place: &Val) -> VmResult<Val> {
    let rows = machine.load(place)?;
    let rows = rows.as_opaque::<Rows>()?;
    let Call { context, layout, .. } = Call::of(machine)?;
    let Some(row) = context.next(&mut rows.scan.borrow_mut()) else { return Ok(Val::None) };
    let mut codec = layout.shapes.codec();
    let row = codec.row_to_machine(&rows.columns, &row)?;
    let fuel = cost::NEXT_ROW + codec.fuel;
    machine.charge(fuel)?;
    Ok(row)
}

fn count(access: &mut Access, _: &mut [Val]) -> VmResult<Val> {
    Ok(Val::U64(access.context.count(access.table.position)))
}

fn scan(access: &mut Access, _: &mut [Val]) -> VmResult<Val> {
    let scan = access.context.scan(access.table.position);
    Ok(access.rows(scan))
}

fn filter(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let (number, index) = access.index(&args[1])?;
    let key = access.key(index, &args[2..])?;
    let scan = access.context.filter(access.table.position, number, key.range());
    Ok(access.rows(scan))
}

fn find_row(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let (number, index) = access.index(&args[1])?;
    let key = access.codec.value_to_database(access.key_column(index)?.1, &args[2])?;
    match access.context.find(access.table.position, number, &[key]) {
        Some(row) => access.codec.row_to_machine(&access.table.columns, &row),
        None => Ok(Val::None),
    }
}

fn insert(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    match insert_unless_taken(access, &mut args[1])? {
        Some(row) => Ok(row),
        None => Err(Halt::panic(format!("insertion error on table `{}`:duplicate unique column", args[0].as_str()?))),
    }
}

fn try_insert(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let unique_constraint_violation = || Val::Record(0, [Val::Unit].into());
    Ok(Val::result(insert_unless_taken(access, &mut args[1])?.ok_or_else(unique_constraint_violation)))
}

fn insert_unless_taken(access: &mut Access, row: &mut Val) -> VmResult<Option<Val>> {
    let stored = access.stored(row)?;
    match access.context.insert(access.table.position, stored) {
        Ok(stored) => access.written(row, &stored).map(Some),
        Err(WriteError::Unique(_)) => Ok(None),
        Err(error) => Err(refusal("insertion", error)),
    }
}

fn update(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let (number, _) = access.index(&args[1])?;
    let stored = access.stored(&args[2])?;
    let stored = access.context.update(access.table.position, number, stored).map_err(|it| refusal("update", it))?;
    access.written(&mut args[2], &stored)
}

fn refusal(operation: &str, error: WriteError) -> Box<Halt> {
    let (text, number) = match error {
        WriteError::Unique(_) => ("Value with given unique identifier already exists", 12),
        WriteError::DelayTooLong => ("Specified delay in scheduling row was too long", 13),
        WriteError::NoSuchRow => ("The row was not found, e.g., in an update call", 15),
        WriteError::Trap(reason) => return Box::new(Halt::Trap(reason)),
        WriteError::Unsupported(limit) => return Halt::unsupported(limit.reason),
    };
    Halt::panic(format!("unexpected {operation} error: {text} (error {number})"))
}

fn delete(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let row = access.stored(&args[1])?;
    Ok(Val::bool(access.context.delete(access.table.position, &row)))
}

fn delete_matching(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let (number, index) = access.index(&args[1])?;
    let key = access.key(index, &args[2..])?;
    Ok(Val::U64(access.context.delete_range(access.table.position, number, key.range())))
}

fn delete_rival(access: &mut Access, args: &mut [Val]) -> VmResult<Val> {
    let (number, index) = access.index(&args[1])?;
    let (column, shape) = access.key_column(index)?;
    let field = args[2].fields().get(column).ok_or_else(|| Halt::mismatch("a row"))?;
    let key = [access.codec.value_to_database(shape, field)?];
    access.context.delete_range(access.table.position, number, KeyRange::equal(&key));
    Ok(Val::Unit)
}

fn clear(access: &mut Access, _: &mut [Val]) -> VmResult<Val> {
    Ok(Val::U64(access.context.clear(access.table.position)))
}
