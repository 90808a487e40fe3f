//! Writing and deleting rows.

use super::memory::Span;
use super::reading::Search;
use super::{Answer, Errno, Fault, Host, Memory, misuse, unsupported};
use rehearsal_database::value::bsatn::{DecodeError, Reader};
use rehearsal_host::program::{Callee, WriteError};

impl Host {
    /// No SDK lets a view write, and the server does not look.
    fn forbid_view(&self) -> Answer<()> {
        if let Some(Callee::View(_)) = self.callee { Err(unsupported("a view that writes")) } else { Ok(()) }
    }

    /// Inserts a row or, given a unique index, updates one. The numbers that sequences gave it go back over the row.
    pub(super) fn write(
        &mut self,
        memory: &mut dyn Memory,
        table: u32,
        index: Option<u32>,
        row: u32,
        length_at: u32,
    ) -> Answer {
        self.forbid_view()?;
        let buffer = memory.buffer(row, length_at)?;
        let (position, table) = self.table(table)?;
        let given = Reader::new(&memory.bytes(buffer)?).row(table.columns.iter().map(|column| &column.ty));
        let given = given.map_err(|error| match error {
            DecodeError::PastLimit => Fault::from(error),
            _ => misuse(format!("a row for `{}` cannot be read: {error}", table.name)),
        })?;
        let written = match index.map(|id| self.index(id)).transpose()? {
            None => self.context.insert(position, given.clone()),
            Some(([owner, _], ..)) if owner != position => return Err(Errno::NoSuchIndex.into()),
            Some(([_, index], _, found)) if matches!(found.columns[..], [column] if table.is_unique(column)) => {
                self.context.update(position, index, given.clone())
            }
            Some(_) => return Err(Errno::IndexNotUnique.into()),
        };
        let written = written.map_err(|error| match error {
            WriteError::Unique(_) => Errno::UniqueAlreadyExists.into(),
            WriteError::NoSuchRow => Errno::NoSuchRow.into(),
            WriteError::DelayTooLong => Errno::ScheduleAtDelayTooLong.into(),
            WriteError::Trap(reason) => misuse(reason),
            WriteError::Unsupported(lack) => unsupported(lack.reason),
        })?;
        let mut generated = Vec::new();
        for column in table.sequences.iter().map(|it| it.column).filter(|&column| given[column].as_i128() == Some(0)) {
            written[column].encode(&table.columns[column].ty, &mut generated);
        }
        memory.put(row, &generated)?;
        memory.put_u32(length_at, generated.len() as u32)
    }

    /// Deletes each row that equals one of those in an array.
    pub(super) fn delete(&mut self, memory: &mut dyn Memory, table: u32, rows: Span, out: u32) -> Answer {
        self.forbid_view()?;
        let bytes = memory.bytes(rows)?;
        let (position, table) = self.table(table)?;
        let rows = Reader::new(&bytes).list(|reader| reader.row(table.columns.iter().map(|column| &column.ty)))?;
        memory.put_u32(out, rows.iter().filter(|row| self.context.delete(position, row)).count() as u32)
    }

    pub(super) fn delete_found(&mut self, memory: &mut dyn Memory, index: u32, search: Search, out: u32) -> Answer {
        self.forbid_view()?;
        let keys = self.keys(memory, index, search)?;
        memory.put_u32(out, self.context.delete_range(keys.table, keys.index, keys.range()) as u32)
    }

    pub(super) fn clear(&mut self, memory: &mut dyn Memory, table: u32, out: u32) -> Answer {
        self.forbid_view()?;
        let (table, _) = self.table(table)?;
        memory.put(out, &self.context.clear(table).to_le_bytes())
    }
}
