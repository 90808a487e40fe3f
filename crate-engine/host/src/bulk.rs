//! Work on many rows or many users at once.

use super::Server;
use super::clients::Sender;
use super::turn::{Fault, Result, Turn};
use rehearsal_database::data::{self, DataError, ExportFormat};
use rehearsal_database::sql::Statement;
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

impl Turn {
    /// Materializes a view as a `SELECT` from each identity in the rows would.
    pub(crate) fn read_as_everyone(&mut self, view: &str) -> Result {
        let (mut database, text) = (self.begin()?, format!("SELECT * FROM {view}"));
        let readers = data::identities(&database.store).into_iter().map(|name| Sender::named(&name));
        let Statement::Query(query) = database.binder(&Sender::owner()).statement(&text)? else {
            return Err(Fault::rejected(format!("`{view}` is not a view")));
        };
        for reader in readers {
            self.materialize_for(&mut database, &query, &reader)?;
        }
        self.server.database = Some(database);
        Ok(())
    }
}

impl From<DataError> for Fault {
    fn from(error: DataError) -> Self {
        if error.is_unsupported() { Fault::unsupported(error) } else { Fault::rejected(error) }
    }
}
