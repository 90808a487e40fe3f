//! What the server's own tables say of a database.

use crate::messages::{identity, optional};
use rehearsal_database::value::U256;
use rehearsal_database::value::bsatn::{DecodeError, Reader};
use rehearsal_host::snapshot::{Layout, ListedView, Snapshot, StoredTable};

/// The only system tables that are read besides `st_module`. Another one holds the tokens of the database's clients.
pub(crate) const TABLES: [&str; 9] = [
    "st_table",
    "st_column",
    "st_index",
    "st_constraint",
    "st_sequence",
    "st_scheduled",
    "st_view",
    "st_env",
    "st_client",
];

/// The row of `st_module`.
pub(crate) struct Deployed {
    pub database: U256,
    pub owner: U256,
    pub is_wasm: bool,
    pub hash: U256,
    pub program: Vec<u8>,
}

impl Deployed {
    pub fn read(row: &[u8]) -> Result<Self, DecodeError> {
        let reader = &mut Reader::new(row);
        let (database, owner, is_wasm) = (identity(reader)?, identity(reader)?, reader.byte()? == 0);
        Ok(Self { database, owner, is_wasm, hash: identity(reader)?, program: reader.bytes()?.into() })
    }
}

/// The name in a row of `st_table`.
pub(crate) fn table_name(row: &[u8]) -> Result<&str, DecodeError> {
    let mut reader = Reader::new(row);
    reader.u32().and_then(|_| reader.text())
}

/// Adds a row of one of [`TABLES`], which must come in that order. `connection` is the pull's own.
pub(crate) fn note(snapshot: &mut Snapshot, table: &str, row: &[u8], connection: u128) -> Result<(), DecodeError> {
    let reader = &mut Reader::new(row);
    // The server's own tables are described too, and those rows have nowhere to go.
    let mut amend = |id: u32, change: &mut dyn FnMut(&mut StoredTable)| {
        snapshot.tables.values_mut().filter(|table| table.id == id).for_each(change);
    };
    match table {
        "st_table" => {
            let (id, name, kind, access) = (reader.u32()?, reader.text()?, reader.text()?, reader.text()?);
            let primary_key = optional(reader, |reader| reader.list(position))?.unwrap_or_default();
            let layout = Layout { primary_key, is_public: access == "public", ..Layout::default() };
            if kind == "user" {
                snapshot.tables.insert(name.into(), StoredTable { id, layout, ..StoredTable::default() });
            }
        }
        "st_column" => {
            let (id, position, name, ty) = (reader.u32()?, position(reader)?, reader.text()?, reader.bytes()?);
            amend(id, &mut |table| table.layout.set_column(position, name, ty));
        }
        "st_index" => {
            let (_, id, name) = (reader.u32()?, reader.u32()?, reader.text()?);
            amend(id, &mut |table| _ = table.layout.indexes.insert(name.into()));
        }
        "st_constraint" => {
            let (_, name, id) = (reader.u32()?, reader.text()?, reader.u32()?);
            amend(id, &mut |table| _ = table.layout.constraints.insert(name.into()));
        }
        "st_sequence" => {
            let (_, name, id, column) = (reader.u32()?, reader.text()?, reader.u32()?, position(reader)?);
            let (_bounds, next) = (reader.fixed::<64>("i128")?, i128::from_le_bytes(reader.fixed("i128")?));
            amend(id, &mut |table| {
                table.layout.sequences.insert(name.into());
                table.next_numbers.insert(column, next);
            });
        }
        "st_scheduled" => {
            let (_, id, function) = (reader.u32()?, reader.u32()?, reader.text()?);
            amend(id, &mut |table| table.layout.schedule = Some(function.into()));
        }
        "st_view" => {
            let (id, name, table_id) = (reader.u32()?, reader.text()?.into(), optional(reader, Reader::u32)?);
            snapshot.views.push(ListedView {
                id,
                name,
                table_id,
                is_public: reader.bool()?,
                is_anonymous: reader.bool()?,
            });
        }
        "st_env" => drop(snapshot.environment.insert(reader.text()?.into(), Some(reader.text()?.into()))),
        _ => {
            let client = identity(reader)?;
            if u128::from_le_bytes(reader.fixed("u128")?) != connection {
                snapshot.clients.push(format!("{client:064x}"));
            }
        }
    }
    Ok(())
}

fn position(reader: &mut Reader<'_>) -> Result<usize, DecodeError> {
    reader.fixed("u16").map(|bytes| u16::from_le_bytes(bytes).into())
}
