//! A table as the server's catalog has it, which may have drifted from the module's declaration.

use rehearsal_database::schema::{ColumnRule, TableSchema};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// What the server compares with the running module before it migrates any table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Each column's name, and its type as the hex digits of its BSATN.
    pub columns: Vec<(String, String)>,
    pub primary_key: Vec<usize>,
    pub is_public: bool,
    pub indexes: BTreeSet<String>,
    pub constraints: BTreeSet<String>,
    pub sequences: BTreeSet<String>,
    /// The function that its rows schedule.
    pub schedule: Option<String>,
}

impl Layout {
    pub(crate) fn of(table: &TableSchema) -> Self {
        let names = |rules: &[ColumnRule]| rules.iter().map(|rule| rule.name.to_string()).collect();
        let columns = table.columns.iter().map(|column| {
            let mut ty = Vec::new();
            column.ty.encode(&mut ty);
            (column.name.to_string(), hex::encode(ty))
        });
        Self {
            columns: columns.collect(),
            primary_key: table.primary_key.into_iter().collect(),
            is_public: table.is_public,
            indexes: table.indexes.iter().map(|index| index.name.to_string()).collect(),
            constraints: names(&table.constraints),
            sequences: names(&table.sequences),
            schedule: table.schedule.as_ref().map(|schedule| schedule.function.to_string()),
        }
    }

    /// The catalog lists columns in any order. `ty` is in BSATN.
    pub fn set_column(&mut self, position: usize, name: &str, ty: &[u8]) {
        self.columns.resize(self.columns.len().max(position + 1), Default::default());
        self.columns[position] = (name.into(), hex::encode(ty));
    }

    /// The parts in which two layouts differ, in words that can follow "has".
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = &'static str> + use<> {
        let parts = [
            ("other columns", self.columns != other.columns),
            ("another primary key", self.primary_key != other.primary_key),
            ("other access", self.is_public != other.is_public),
            ("other indexes", self.indexes != other.indexes),
            ("other unique constraints", self.constraints != other.constraints),
            ("other sequences", self.sequences != other.sequences),
            ("another schedule", self.schedule != other.schedule),
        ];
        parts.into_iter().filter(|(_, differs)| *differs).map(|(part, _)| part)
    }
}
