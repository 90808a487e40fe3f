//! What the server's own tables refuse when a table, a view or an index is entered in them.
//!
//! Validation looks at one module alone, and not at every name. So two columns `line1` and `line_1` are valid, and fail
//! only here, where both are entered as `line_1`. An accessor can also be refused because the step that frees it has
//! not run yet.

use super::{Crash, Failure, Layout, Recursion, Unknown};
use crate::schema::{Column, Index, Schema, TableSchema, ViewSchema, is_system_table};
use crate::value::{Location, Name};
use rustc_hash::FxHashSet;
use std::fmt;

/// The bytes of one of the server's pages that rows can use.
const PAGE_BYTES: u32 = 64 * 1024 - 64;

/// A name that a unique index of a system table holds already. `Display` gives the server's message.
#[derive(Clone, Debug)]
pub struct Clash {
    pub kind: ClashKind,
    pub name: Name,
    /// What wants the name.
    pub at: Option<Location>,
}

#[derive(Clone, Debug)]
pub enum ClashKind {
    /// A view has the name of a system table.
    SystemTable,
    /// The table or view `holder` has this accessor. A view keeps the one that it was created with.
    Accessor { holder: Name },
    /// Another column of the table or view `owner` has this canonical name.
    Column { owner: Name },
    /// An index of the table `holder` has this source name, which is made from its table's accessor.
    IndexSource { holder: Name },
}

impl Clash {
    /// The first column of a table or a view that has the canonical name of an earlier one.
    pub fn among_columns(owner: &Name, columns: &[Column]) -> Option<Clash> {
        let mut seen = FxHashSet::default();
        let Column { name, at, .. } = columns.iter().find(|column| !seen.insert(&column.name))?.clone();
        Some(Clash { kind: ClashKind::Column { owner: owner.clone() }, name, at })
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("{:?}", self.name);
        let (table, columns, value): (_, &[&str], _) = match &self.kind {
            ClashKind::SystemTable => ("st_table", &["table_name"], name),
            ClashKind::Accessor { .. } => ("st_table_accessor", &["accessor_name"], name),
            ClashKind::IndexSource { .. } => ("st_index_accessor", &["accessor_name"], name),
            ClashKind::Column { owner } => {
                ("st_column_accessor", &["table_name", "col_name"], format!("(0 = {owner:?}, 1 = {name})"))
            }
        };
        let index = format!("{table}_{}_idx_btree", columns.join("_"));
        write!(f, "Unique constraint violation '{index}' in table '{table}': column(s): '{columns:?}' value: {value}")
    }
}

/// The tables and views that a database has at one moment.
pub(super) struct Catalog<'a> {
    pub tables: Vec<&'a TableSchema>,
    pub views: Vec<&'a ViewSchema>,
    /// The module that is being published.
    pub module: &'a Schema,
}

/// Checks that a new database can be given a module's tables and views.
///
/// # Errors
///
/// The first that the server cannot create. It makes the tables first, each kind in the order of their names.
pub fn check_creation(module: &Schema) -> Result<(), Failure> {
    let mut tables: Vec<&TableSchema> = module.tables.iter().map(|table| &**table).collect();
    let mut views: Vec<&ViewSchema> = module.views.iter().map(|view| &**view).collect();
    tables.sort_by_key(|table| &table.name);
    views.sort_by_key(|view| &view.name);
    // Validation has kept the tables' accessors and indexes apart.
    let mut catalog = Catalog { tables: Vec::new(), views: Vec::new(), module };
    tables.iter().try_for_each(|table| catalog.admit_table(table))?;
    catalog.tables = tables;
    for view in views {
        catalog.admit_view(view)?;
        catalog.views.push(view);
    }
    Ok(())
}

impl Catalog<'_> {
    pub fn admit_table(&self, table: &TableSchema) -> Result<(), Failure> {
        self.check_storable(&table.name, &table.columns)?;
        let clash = (self.accessor_clash(&table.name, &table.accessor, &table.at))
            .or_else(|| Clash::among_columns(&table.name, &table.columns))
            .or_else(|| table.indexes.iter().find_map(|index| self.index_clash(index)));
        clash.map_or(Ok(()), |clash| Err(Failure::CreatingTable { table: table.name.clone(), clash }))
    }

    pub fn admit_view(&self, view: &ViewSchema) -> Result<(), Failure> {
        self.check_storable(&view.name, &view.columns)?;
        let system = || Clash { kind: ClashKind::SystemTable, name: view.name.clone(), at: view.at.clone() };
        let clash = (is_system_table(&view.name).then(system))
            .or_else(|| self.accessor_clash(&view.name, &view.accessor, &view.at))
            .or_else(|| Clash::among_columns(&view.name, &view.columns));
        clash.map_or(Ok(()), |clash| Err(Failure::CreatingView { view: view.name.clone(), clash }))
    }

    /// Checks the new columns of a table that exists.
    pub fn admit_columns(&self, table: &TableSchema) -> Result<(), Failure> {
        self.check_storable(&table.name, &table.columns)?;
        refuse(Clash::among_columns(&table.name, &table.columns))
    }

    /// Checks the new accessor of a table that exists.
    pub fn admit_accessor(&self, table: &TableSchema) -> Result<(), Failure> {
        refuse(self.accessor_clash(&table.name, &table.accessor, &table.at))
    }

    pub fn admit_index(&self, index: &Index) -> Result<(), Failure> {
        refuse(self.index_clash(index))
    }

    fn check_storable(&self, owner: &Name, columns: &[Column]) -> Result<(), Failure> {
        if let Some(recursion) = Recursion::among(columns, owner, self.module) {
            return Err(Failure::from(Crash::StoresRecursion(recursion)));
        }
        match Layout::of_row(columns.iter().map(|column| &column.ty)) {
            Some(row) if row.size > PAGE_BYTES => Err(Failure::Unknown(Unknown {
                reason: format!("a row of `{owner}` takes {} bytes, and does not fit in a page", row.size),
                at: columns.first().and_then(|column| column.at.clone()),
            })),
            _ => Ok(()),
        }
    }

    fn accessor_clash(&self, claimant: &Name, accessor: &Name, at: &Option<Location>) -> Option<Clash> {
        let tables = self.tables.iter().map(|table| (&table.name, &table.accessor));
        let mut held = tables.chain(self.views.iter().map(|view| (&view.name, &view.accessor)));
        let (holder, _) = held.find(|&(holder, held)| held == accessor && holder != claimant)?;
        Some(Clash { kind: ClashKind::Accessor { holder: holder.clone() }, name: accessor.clone(), at: at.clone() })
    }

    fn index_clash(&self, index: &Index) -> Option<Clash> {
        let is_rival = |other: &Index| other.source_name == index.source_name && other.name != index.name;
        let holder = self.tables.iter().find(|table| table.indexes.iter().any(is_rival))?.name.clone();
        Some(Clash { kind: ClashKind::IndexSource { holder }, name: index.source_name.clone(), at: index.at.clone() })
    }
}

fn refuse(clash: Option<Clash>) -> Result<(), Failure> {
    clash.map_or(Ok(()), |clash| Err(Failure::Renaming(clash)))
}
