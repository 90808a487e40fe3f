//! The mark that private data carries.

use rehearsal_host::snapshot::Snapshot;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Private data, named by where it came in: as the values of environment keys, or as the rows of tables.
///
/// On a [step](crate::Step), it says what the step's own text holds. An import names its table. So does a statement
/// that was written from those rows, such as `DELETE FROM player WHERE email = 'kit@example.com'`. A publish names the
/// keys of its `env` and `build_env` whose values are secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    pub keys: BTreeSet<String>,
    pub tables: BTreeSet<String>,
}

impl Marks {
    /// The table that stands for the clients of a snapshot.
    pub const CLIENTS: &str = "st_client";

    pub fn of_table(table: &str) -> Self {
        Self { tables: [table.into()].into(), ..Self::default() }
    }

    /// All that was pulled. Who was connected is as private as any row.
    pub fn of_snapshot(snapshot: &Snapshot) -> Self {
        let values = snapshot.environment.iter().filter(|(_, value)| value.is_some());
        let tables = snapshot.tables.iter().filter(|(_, table)| table.count > 0).map(|(name, _)| name.clone());
        Self {
            keys: values.map(|(key, _)| key.clone()).collect(),
            tables: tables.chain([Self::CLIENTS.into()]).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.tables.is_empty()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.keys.is_subset(&other.keys) && self.tables.is_subset(&other.tables)
    }

    pub fn absorb(&mut self, other: &Self) {
        self.keys.extend(other.keys.iter().cloned());
        self.tables.extend(other.tables.iter().cloned());
    }
}
