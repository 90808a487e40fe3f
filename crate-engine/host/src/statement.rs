//! Reads and writes from outside the module: SQL, and the owner's edits.

use super::Cause;
use super::clients::Sender;
use super::database::Database;
use super::read_set::Writes;
use super::system::SystemTable;
use super::turn::{CallFailure, Fault, Result, Turn};
use rehearsal_database::data::{DataError, Import};
use rehearsal_database::sql::{Effort, Query, Statement, Write};
use rehearsal_database::store::MAX_ROWS;
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Row, Value, cells};

impl Turn {
    pub fn sql(&mut self, text: &str, client: &str) -> Result {
        let (mut database, sender) = (self.begin()?, Sender::named(client));
        match database.binder(&sender).statement(text)? {
            Statement::Query(query) => {
                let rows = self.read(&mut database, &query, &sender)?;
                self.server.database = Some(database);
                self.outcome.rows = rows.iter().map(|row| cells(query.columns.iter().map(|(_, ty)| ty), row)).collect();
                self.outcome.columns = query.columns.into_iter().map(|(heading, _)| heading).collect();
                Ok(())
            }
            Statement::Write(..) if !sender.is_owner() => Err(Fault::rejected(format!(
                "Caller {:064x} is not authorized to run SQL DML statements",
                sender.identity
            ))),
            Statement::Write(relation, _) if relation.schema.schedule.is_some() => {
                Err(Fault::rejected("SQL writes to scheduled tables are not supported"))
            }
            Statement::Write(relation, write) => self.transact(database, |turn, database| {
                if let Some(table) = SystemTable::with_id(relation.id) {
                    return turn.write_system_table(database, table, write);
                }
                let before = database.store.clone();
                let (position, table) = table_named(&mut database.store, &relation.schema.name)?;
                let touched = execute(write, table, &mut turn.effort)?;
                turn.after_outside_write(database, &before, touched.then_some(position))
            }),
        }
    }

    /// Materializes the views that a query reads, and runs it.
    pub fn read(&mut self, database: &mut Database, query: &Query, reader: &Sender) -> Result<Vec<Row>> {
        self.materialize_for(database, query, reader)?;
        if !database.variables.is_empty() && !reader.is_owner() {
            return Err(Fault::unsupported("`row_limit` is set, and Rehearsal does not estimate a query's rows"));
        }
        self.rows_to_give(database, query, reader)
    }

    pub fn rows_to_give(&mut self, database: &Database, query: &Query, reader: &Sender) -> Result<Vec<Row>> {
        let rows = query.run(&|input| database.rows_behind(input, reader.identity), &mut self.effort)?;
        rows.iter().try_for_each(|row| self.effort.give(row))?;
        Ok(rows)
    }

    pub fn import(&mut self, import: &Import) -> Result {
        let mut notes = Vec::new();
        self.write_rows(|store| {
            let imported = import.apply(store)?;
            notes.extend(imported.notes.iter().map(|note| note.without_quotation().to_string()));
            Ok(imported.position)
        })?;
        self.report.notes = notes;
        Ok(())
    }

    /// Writes to one table, whose position `write` returns. Unlike SQL, it may write to a scheduled table.
    pub fn write_rows(&mut self, write: impl FnOnce(&mut Store) -> std::result::Result<usize, DataError>) -> Result {
        let database = self.begin()?;
        self.transact(database, |turn, database| {
            let before = database.store.clone();
            let position =
                write(&mut database.store).map_err(|error| turn.blame(Cause::Data(error.clone()), error.into()))?;
            database.unrestored.forbid(|table| database.store.position(table) == Some(position))?;
            if let Some((old, new)) = before.table(position).zip(database.store.table(position))
                && new.schema().schedule.is_some()
            {
                for row in new.changes_since(old).inserted {
                    database.schedule(position, row, turn.server.clock);
                }
            }
            turn.after_outside_write(database, &before, Some(position))
        })
    }

    fn after_outside_write(&mut self, database: &mut Database, before: &Store, touched: Option<usize>) -> Result {
        if database.store.tables().map(Table::len).sum::<usize>() > MAX_ROWS {
            return Err(Fault::unsupported(format!("a database can hold at most {MAX_ROWS} rows here")));
        }
        match self.refresh_views(database, &Writes::between(before, &database.store, touched)) {
            Err(Fault::Function { failure: CallFailure::Failed(why), .. }) => {
                Err(Fault::rejected(format!("The module instance encountered a fatal error: {why}")))
            }
            // The server commits the write, and leaves the view as it was.
            Err(Fault::Function { failure: CallFailure::BudgetExceeded, .. }) => Ok(()),
            other => other,
        }
    }

    fn write_system_table(&mut self, database: &mut Database, table: SystemTable, write: Write) -> Result {
        match table {
            SystemTable::Env => {
                Err(Fault::rejected("Database environment variables can only be changed by publishing"))
            }
            SystemTable::Var => execute(write, &mut database.variables, &mut self.effort).map(drop),
            SystemTable::View => {
                execute(write, &mut database.views.catalog.rows, &mut self.effort)?;
                let is_followed = database.views.catalog.differs_only_in_names();
                is_followed
                    .then_some(())
                    .ok_or_else(|| Fault::unsupported("only `view_name` can be set in `st_view` here"))
            }
            _ => Err(Fault::unsupported(format!("`{}` cannot be written to here", table.name()))),
        }
    }
}

fn table_named<'a>(store: &'a mut Store, name: &str) -> Result<(usize, &'a mut Table)> {
    let found = store.position(name).and_then(|position| Some((position, store.table_mut(position)?)));
    found.ok_or_else(|| Fault::rejected(format!("no such table: `{name}`")))
}

/// Says whether the statement reached any row. An update deletes all its rows before it inserts one.
fn execute(write: Write, table: &mut Table, effort: &mut Effort) -> Result<bool> {
    let (deleted, inserted) = match write {
        Write::Insert(rows) => (Vec::new(), rows),
        Write::Delete(selection) => (selection.rows_in(table, effort)?, Vec::new()),
        Write::Update(selection, values) => {
            let cell = |(column, old): (usize, &Value)| {
                values.iter().find(|(assigned, _)| *assigned == column).map_or(old, |(_, new)| new).clone()
            };
            let rows = selection.rows_in(table, effort)?;
            let updated = rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect();
            (rows, updated)
        }
    };
    for row in &deleted {
        table.delete(row);
    }
    for row in &inserted {
        table.insert(row.clone()).map_err(|clash| Fault::rejected(format!("IndexError: {clash}: {clash}")))?;
    }
    Ok(!deleted.is_empty() || !inserted.is_empty())
}
