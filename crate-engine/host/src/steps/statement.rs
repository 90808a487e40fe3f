//! Reads and writes from outside the module: SQL, and the owner's edits.

use super::turn::Turn;
use crate::execute::{CallFailure, Executor, Fault, Result, materialize_for, refresh_views};
use crate::state::{Database, Sender, SystemTable};
use rehearsal_database::data::{self, DataError, Import};
use rehearsal_database::schema::Column;
use rehearsal_database::sql::{Effort, Query, Statement, Write};
use rehearsal_database::store::{MAX_ROWS, Store, Table};
use rehearsal_database::value::{Row, Value, cells};

pub(super) fn sql(turn: &mut Turn<'_>, text: &str, client: &str) -> Result {
    let (mut database, sender) = (turn.begin()?, Sender::named(client));
    match database.binder(&sender).statement(text)? {
        Statement::Query(query) => {
            let rows = read(&mut turn.executor, &mut database, &query, &sender)?;
            turn.database = Some(database);
            let outcome = &mut turn.executor.outcome;
            outcome.rows = rows.iter().map(|row| cells(query.columns.iter().map(|(_, ty)| ty), row)).collect();
            let columns = query.columns.iter().map(|(heading, ty)| Column::new(heading, ty.clone())).collect();
            outcome.columns = query.columns.into_iter().map(|(heading, _)| heading).collect();
            turn.evidence.selected = Some((columns, rows).into());
            Ok(())
        }
        Statement::Write(..) if !database.is_owned_by(&sender) => {
            Err(Fault::rejected(format!("Caller {:064x} is not authorized to run SQL DML statements", sender.identity)))
        }
        Statement::Write(relation, _) if relation.schema.schedule.is_some() => {
            Err(Fault::rejected("SQL writes to scheduled tables are not supported"))
        }
        Statement::Write(relation, write) => turn.transact(database, |executor, database| {
            if let Some(table) = SystemTable::with_id(relation.id) {
                return write_system_table(database, table, write, &mut executor.effort);
            }
            let before = database.store.clone();
            let (position, table) = table_named(&mut database.store, &relation.schema.name)?;
            let touched = execute(write, table, &mut executor.effort)?;
            after_outside_write(executor, database, before, touched.then_some(position))
        }),
    }
}

/// Materializes the views that a query reads, and runs it.
pub(super) fn read(
    executor: &mut Executor,
    database: &mut Database,
    query: &Query,
    reader: &Sender,
) -> Result<Vec<Row>> {
    materialize_for(executor, database, query, reader)?;
    if !database.variables.is_empty() && !database.is_owned_by(reader) {
        return Err(Fault::unsupported("`row_limit` is set, and Rehearsal does not estimate a query's rows"));
    }
    rows_to_give(executor, database, query, reader)
}

/// Runs a query whose rows go to a client, and so count against what one step may give.
pub(super) fn rows_to_give(
    executor: &mut Executor,
    database: &Database,
    query: &Query,
    reader: &Sender,
) -> Result<Vec<Row>> {
    let rows = query.run(&|input| database.rows_behind(input, reader.identity), &mut executor.effort)?;
    rows.iter().try_for_each(|row| executor.effort.give(row))?;
    Ok(rows)
}

/// Materializes a view as a `SELECT` from each identity in the rows would.
pub(super) fn read_as_everyone(turn: &mut Turn<'_>, view: &str) -> Result {
    let (mut database, text) = (turn.begin()?, format!("SELECT * FROM {view}"));
    let readers = data::identities(&database.store).into_iter().map(|name| Sender::named(&name));
    let Statement::Query(query) = database.binder(&Sender::owner()).statement(&text)? else {
        return Err(Fault::rejected(format!("`{view}` is not a view")));
    };
    for reader in readers {
        materialize_for(&mut turn.executor, &mut database, &query, &reader)?;
    }
    turn.database = Some(database);
    Ok(())
}

pub(super) fn import(turn: &mut Turn<'_>, import: &Import) -> Result {
    let mut notes = Vec::new();
    write_rows(turn, |store| {
        let imported = import.apply(store)?;
        notes.extend(imported.notes.iter().map(|note| note.without_quotation().to_string()));
        Ok(imported.position)
    })?;
    turn.executor.report.notes = notes;
    Ok(())
}

/// Writes to one table, whose position `write` returns. Unlike SQL, it may write to a scheduled table.
pub(super) fn write_rows(
    turn: &mut Turn<'_>,
    write: impl FnOnce(&mut Store) -> std::result::Result<usize, DataError>,
) -> Result {
    let database = turn.begin()?;
    turn.transact(database, |executor, database| {
        let before = database.store.clone();
        let position = write(&mut database.store)?;
        database.unrestored.forbid(|table| database.store.position(table) == Some(position))?;
        if let Some((old, new)) = before.table(position).zip(database.store.table(position))
            && new.schema().schedule.is_some()
        {
            for row in new.changes_since(old).inserted {
                database.timers.schedule(&database.store, (position, row), executor.runtime.clock);
            }
        }
        after_outside_write(executor, database, before, Some(position))
    })
}

fn after_outside_write(
    executor: &mut Executor,
    database: &mut Database,
    before: Store,
    touched: Option<usize>,
) -> Result {
    if database.store.tables().map(Table::len).sum::<usize>() > MAX_ROWS {
        return Err(Fault::unsupported(format!("a database can hold at most {MAX_ROWS} rows here")));
    }
    match refresh_views(executor, database, before, touched) {
        Err(Fault::Function { failure: CallFailure::Failed(why), cause, .. }) => {
            Err(Fault::rejected(format!("The module instance encountered a fatal error: {why}")).because(*cause))
        }
        // The server commits the write, and leaves the view as it was.
        Err(Fault::Function { failure: CallFailure::BudgetExceeded, .. }) => Ok(()),
        other => other,
    }
}

fn write_system_table(database: &mut Database, table: SystemTable, write: Write, effort: &mut Effort) -> Result {
    match table {
        SystemTable::Env => Err(Fault::rejected("Database environment variables can only be changed by publishing")),
        SystemTable::Var => execute(write, &mut database.variables, effort).map(drop),
        SystemTable::View => {
            execute(write, &mut database.views.catalog.rows, effort)?;
            let is_followed = database.views.catalog.differs_only_in_names();
            is_followed.then_some(()).ok_or_else(|| Fault::unsupported("only `view_name` can be set in `st_view` here"))
        }
        _ => Err(Fault::unsupported(format!("`{}` cannot be written to here", table.name()))),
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
