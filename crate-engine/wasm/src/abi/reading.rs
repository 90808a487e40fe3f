//! Finding tables and indexes, and reading their rows.
//!
//! A module looks each up once by its name, and uses a number from then on. An instance lasts no longer than its
//! schema, so that number is simply made of positions.

use super::memory::Span;
use super::{Answer, EXHAUSTED, Errno, Host, Memory, OK, misuse, unsupported};
use rehearsal_database::schema::{Index, IndexKind, TableSchema, is_system_table};
use rehearsal_database::store::KeyRange;
use rehearsal_database::value::bsatn::{DecodeError, Reader, encode_row};
use rehearsal_database::value::{Row, Type, Value};
use rehearsal_host::program::{Context, Scan};
use std::ops::Bound;
use std::rc::Rc;

/// A chunk ends with the first row that takes it past this size.
const CHUNK_BYTES: usize = 32 << 10;
/// Lower numbers are those of the server's own tables and indexes.
const FIRST_ID: u32 = 4096;
const INDEX_BITS: u32 = 12;
const MOST_OPEN_SCANS: usize = 10_000;

/// A scan, whose rows are handed over in whole chunks.
#[derive(Clone)]
pub(super) struct Chunks {
    table: Rc<TableSchema>,
    scan: Scan,
    /// Empty once there are no more rows.
    next: Vec<u8>,
}

impl Chunks {
    fn fill(&mut self, context: &mut Context) {
        let (types, mut rows) = (self.table.columns.iter().map(|column| &column.ty), 0);
        self.next.clear();
        while self.next.len() <= CHUNK_BYTES
            && let Some(row) = context.next(&mut self.scan)
        {
            encode_row(&row, types.clone(), &mut self.next);
            rows += 1;
        }
        if rows > 1 {
            context.end_batch();
        }
    }
}

/// Which keys of an index are wanted, as the module has written that in its memory.
pub(super) enum Search {
    Point(Span),
    /// The first `columns` columns equal `prefix`, and the next is between two bounds.
    Range {
        prefix: Span,
        columns: u32,
        start: Span,
        end: Span,
    },
}

impl Search {
    pub fn range([prefix, prefix_length, columns, start, start_length, end, end_length]: [u32; 7]) -> Self {
        Self::Range {
            prefix: Span(prefix, prefix_length),
            columns,
            start: Span(start, start_length),
            end: Span(end, end_length),
        }
    }
}

/// A search that has been read.
pub(super) struct Keys {
    pub table: usize,
    pub index: usize,
    prefix: Row,
    start: Bound<Value>,
    end: Bound<Value>,
}

impl Keys {
    pub fn range(&self) -> KeyRange<'_> {
        KeyRange { prefix: &self.prefix, start: self.start.as_ref(), end: self.end.as_ref() }
    }
}

fn read_bound(bytes: &[u8], ty: &Type) -> Result<Bound<Value>, DecodeError> {
    let mut reader = Reader::new(bytes);
    match reader.byte()? {
        0 => reader.value(ty).map(Bound::Included),
        1 => reader.value(ty).map(Bound::Excluded),
        2 => Ok(Bound::Unbounded),
        tag => Err(DecodeError::UnknownTag { tag, sum: "bound" }),
    }
}

impl Host {
    pub(super) fn table_named(&mut self, memory: &mut dyn Memory, name: Span, out: u32) -> Answer {
        let (name, schema) = (memory.text(name)?, self.context.schema());
        self.require_transaction()?;
        let found = schema.tables.iter().position(|table| table.answers_to(&name));
        if found.is_none()
            && (is_system_table(&name) || schema.views.iter().any(|it| *it.name == name || *it.accessor == name))
        {
            return Err(unsupported(format!("a module that reads `{name}` as one of its tables")));
        }
        memory.put_u32(out, FIRST_ID + found.ok_or(Errno::NoSuchTable)? as u32)
    }

    pub(super) fn index_named(&mut self, memory: &mut dyn Memory, name: Span, out: u32) -> Answer {
        let name = memory.text(name)?;
        self.require_transaction()?;
        let id = self.context.schema().tables.iter().zip(0..).find_map(|(table, position): (_, u32)| {
            let index = table.indexes.iter().position(|index| *index.name == name || *index.source_name == name)?;
            Some(FIRST_ID + (position << INDEX_BITS) + index as u32)
        });
        memory.put_u32(out, id.ok_or(Errno::NoSuchIndex)?)
    }

    /// The table's position, and the table.
    pub(super) fn table(&self, id: u32) -> Answer<(usize, Rc<TableSchema>)> {
        self.require_transaction()?;
        let position = own_position(id)? as usize;
        Ok((position, self.context.schema().tables.get(position).ok_or(Errno::NoSuchTable)?.clone()))
    }

    /// The positions of the index's table and of the index, and the two themselves.
    pub(super) fn index(&self, id: u32) -> Answer<([usize; 2], &TableSchema, &Index)> {
        self.require_transaction()?;
        let both = own_position(id)? as usize;
        let positions @ [table, index] = [both >> INDEX_BITS, both % (1 << INDEX_BITS)];
        let table = self.context.schema().tables.get(table).ok_or(Errno::NoSuchIndex)?;
        Ok((positions, table, table.indexes.get(index).ok_or(Errno::NoSuchIndex)?))
    }

    pub(super) fn keys(&self, memory: &dyn Memory, id: u32, search: Search) -> Answer<Keys> {
        let ([table, index], schema, found) = self.index(id)?;
        let mut types = schema.project(&found.columns).map(|column| &column.ty);
        let (prefix, start, end) = match search {
            Search::Point(key) => (Reader::new(&memory.bytes(key)?).row(types)?, Bound::Unbounded, Bound::Unbounded),
            Search::Range { .. } if found.kind == IndexKind::Hash => {
                return Err(misuse(format!("the hash index `{}` cannot be searched for a range", found.name)));
            }
            Search::Range { prefix, columns, start, end } => {
                let prefix = if columns == 0 { Default::default() } else { memory.bytes(prefix)? };
                let (start, end) = (memory.bytes(start)?, memory.bytes(end)?);
                let prefix = Reader::new(&prefix).row(types.by_ref().take(columns as usize))?;
                let ty = types.next().ok_or(Errno::BsatnDecodeError)?;
                (prefix, read_bound(&start, ty)?, read_bound(&end, ty)?)
            }
        };
        Ok(Keys { table, index, prefix, start, end })
    }

    pub(super) fn count(&mut self, memory: &mut dyn Memory, table: u32, out: u32) -> Answer {
        let (table, _) = self.table(table)?;
        memory.put(out, &self.context.count(table).to_le_bytes())
    }

    pub(super) fn scan(&mut self, memory: &mut dyn Memory, table: u32, out: u32) -> Answer {
        let (table, _) = self.table(table)?;
        let scan = self.context.scan(table);
        memory.put_u32(out, self.open(table, scan)?)
    }

    pub(super) fn filter(&mut self, memory: &mut dyn Memory, index: u32, search: Search, out: u32) -> Answer {
        let keys = self.keys(memory, index, search)?;
        let scan = self.context.filter(keys.table, keys.index, keys.range());
        memory.put_u32(out, self.open(keys.table, scan)?)
    }

    fn open(&mut self, table: usize, scan: Scan) -> Answer<u32> {
        if self.handles.scans.len() == MOST_OPEN_SCANS {
            return Err(unsupported(format!("a module can have at most {MOST_OPEN_SCANS} scans open here")));
        }
        let mut chunks = Chunks { table: self.context.schema().tables[table].clone(), scan, next: Vec::new() };
        chunks.fill(&mut self.context);
        Ok(self.handles.scans.insert(chunks))
    }

    /// Copies as many whole chunks as fit. If none does, it says how large the next is.
    pub(super) fn advance(&mut self, memory: &mut dyn Memory, scan: u32, buffer: u32, length_at: u32) -> Answer {
        let chunks = self.handles.scans.get(scan).ok_or(Errno::NoSuchIter)?;
        let (Span(_, room), mut written) = (memory.buffer(buffer, length_at)?, 0);
        while !chunks.next.is_empty() && chunks.next.len() <= (room - written) as usize {
            memory.put(buffer + written, &chunks.next)?;
            written += chunks.next.len() as u32;
            chunks.fill(&mut self.context);
        }
        let (length, answer) = match (written, chunks.next.len() as u32) {
            (_, 0) => (written, self.close(scan).map(|_| EXHAUSTED)),
            (0, needed) => (needed, Err(Errno::BufferTooSmall.into())),
            _ => (written, Ok(OK)),
        };
        memory.put_u32(length_at, length).and(answer)
    }

    pub(super) fn close(&mut self, scan: u32) -> Answer {
        self.handles.scans.take(scan).map(|_| OK).ok_or(Errno::NoSuchIter.into())
    }
}

fn own_position(id: u32) -> Answer<u32> {
    id.checked_sub(FIRST_ID)
        .ok_or_else(|| unsupported("a module that uses one of the server's own tables by its number"))
}
