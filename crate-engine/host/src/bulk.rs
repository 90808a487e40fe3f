//! Work on many rows at once.

use super::Server;
use rehearsal_database::data::{self, ExportFormat};
use rehearsal_database::store::{Store, Table};

impl Server {
    /// A table as a file, or a view as it is materialized: all its instances, or the one at a position.
    pub fn export(&self, table: &str, instance: Option<usize>, format: ExportFormat) -> Option<String> {
        let (schema, tables) = self.tables_named(table, instance)?;
        Some(data::export(format, &schema, tables.iter().flat_map(Table::scan)))
    }

    /// A copy with other rows, of which no view or subscriber has heard.
    pub fn with_store(&self, store: Store) -> Server {
        let mut copy = self.clone();
        if let Some(database) = &mut copy.database {
            database.store = store;
        }
        copy
    }
}
