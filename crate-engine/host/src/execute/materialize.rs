//! When a view runs, and what becomes of its rows.

use super::fault::{Fault, Result};
use super::invoke::{Executor, FATAL, Invocation};
use crate::program::{Callee, Context, Returned};
use crate::state::{Database, Instance, InstanceKey, ReadSet, Sender, SystemTable, Writes};
use crate::{Cause, Ending, TableRead};
use rehearsal_database::schema::{Column, ViewSchema};
use rehearsal_database::sql::{self, Query};
use rehearsal_database::store::{Store, Table, Uncommitted, UniqueViolation};
use rehearsal_database::value::{Row, cells};
use std::mem::take;
use std::rc::Rc;

/// How the server opens an error that it meets while it prepares a view for a reader.
pub(crate) const DURING_VIEW_CALL: &str = "DB error during view call";

/// Why a view runs.
pub(crate) enum Occasion<'a> {
    /// The client of this name reads an instance that is not materialized.
    Read(&'a str),
    /// A write has reached it. It runs in that write's transaction, where an index gives the new rows first.
    Write(&'a mut Uncommitted),
    Publish,
}

/// The server's refusal of a view whose number `st_view` lacks.
pub(crate) fn unlisted_view(opening: &str, id: u32, view: String) -> Fault {
    let message = format!("{opening}: TableError: Table with ID `{id}` not found in `st_view`.");
    Fault::rejected(message).because(Cause::LostView(view))
}

/// Materializes the views that a query reads. A view that fails does not fail the reader.
pub(crate) fn materialize_for(
    executor: &mut Executor,
    database: &mut Database,
    query: &Query,
    reader: &Sender,
) -> Result {
    let keys: Vec<_> = query.inputs().filter_map(|input| database.instance_behind(input, reader.identity)).collect();
    for key in keys {
        let Some(name) = database.views.catalog.name_of(key.view) else {
            return Err(unlisted_view(DURING_VIEW_CALL, key.view, backing_name(database, &key)));
        };
        if !database.views.is_materialized(&key) {
            match run_view(executor, database, &name, &key, Occasion::Read(&reader.name)) {
                Err(Fault::Function { trapped: true, .. }) => break,
                Ok(()) | Err(Fault::Function { .. }) => {}
                Err(other) => return Err(other),
            }
        }
        if let Some(instance) = database.views.instances.get_mut(&key) {
            instance.last_used = Some(executor.runtime.clock);
        }
    }
    Ok(())
}

/// Runs the instances that a transaction's writes reach, up to the first that fails.
///
/// The transaction began with the tables of `before`, and has written to those at the positions in `touched`.
pub(crate) fn refresh_views(
    executor: &mut Executor,
    database: &mut Database,
    before: Store,
    touched: impl IntoIterator<Item = usize>,
) -> Result {
    let writes = Writes::between(&before, &database.store, touched);
    let reached = database.views.select(|_, instance| instance.read_set.is_reached_by(&writes));
    for key in &reached {
        database.views.instances.get_mut(key).into_iter().for_each(|instance| instance.is_stale = true);
    }
    let mut uncommitted = Uncommitted::since(before);
    for key in reached {
        let id = key.view;
        let name = match database.views.catalog.name_of(id) {
            Some(name) if database.schema().view(&name).is_some() => Ok(name),
            Some(name) => Err(format!("view `{name}` for view id `{id}` not found in current module")),
            None => Err(format!("failed to look up view {id}")),
        };
        let name = name.map_err(|why| {
            Fault::failed(format!("failed to resolve view: {why}"))
                .because(Cause::LostView(backing_name(database, &key)))
        })?;
        if !database.views.is_materialized(&key) {
            let fault = Fault::failed(format!("failed to look up materialized view args for view {id}"));
            return Err(fault.because(Cause::OrphanedReadSet(name)));
        }
        run_view(executor, database, &name, &key, Occasion::Write(&mut uncommitted))?;
    }
    Ok(())
}

/// Runs every materialized instance, as a publish does, up to the first that fails.
pub(crate) fn refresh_all_views(executor: &mut Executor, database: &mut Database) -> Result {
    let mut calls = Vec::new();
    for view in &database.schema().views {
        let Some(id) = database.views.catalog.id_of(&view.name) else {
            let fault = Fault::rejected(format!("view {} not found in database", view.name));
            return Err(fault.because(Cause::LostView(view.name.to_string())));
        };
        calls.extend(database.views.materialized_of(id).map(|(key, _)| (view.name.clone(), key.clone())));
    }
    calls.iter().try_for_each(|(name, key)| run_view(executor, database, name, key, Occasion::Publish))
}

/// Runs the module's view of this name for one instance, and stores its rows and what it read.
pub(crate) fn run_view(
    executor: &mut Executor,
    database: &mut Database,
    name: &str,
    key: &InstanceKey,
    mut occasion: Occasion<'_>,
) -> Result {
    let schema = database.schema().clone();
    let declared = schema.views.iter().enumerate().find(|(_, view)| &*view.name == name);
    let (Some((position, view)), Some(backing)) = (declared, database.views.catalog.backing(key.view)) else {
        return Err(Fault::rejected("no such view").because(Cause::LostView(backing_name(database, key))));
    };
    if backing.view.name != view.name {
        let table = &backing.view.name;
        return Err(Fault::unsupported(format!("`st_view` sends the rows of `{name}` to the table of `{table}`")));
    }
    database.unrestored.forbid(|unrestored| unrestored == name)?;
    let empty = Table::new(backing.schema.clone());
    let mut instance = database.views.instances.get(key).cloned().unwrap_or_else(|| Instance {
        client: if let Occasion::Read(reader) = occasion { key.sender.map(|_| reader.into()) } else { None },
        rows: empty.clone(),
        read_set: Rc::default(),
        last_used: None,
        fuel: 0,
        is_stale: false,
    });

    let cells = cells(view.parameters.iter().map(|parameter| &parameter.ty), &key.args);
    let (callee, sender) = (Callee::View(position), instance.client.clone());
    let invocation = Invocation { callee, args: &key.args, function: name, sender, cells };
    let caller = executor.runtime.caller(key.sender.unwrap_or_default(), None);
    let mut context = Context::for_view(schema.clone(), database.store.clone(), database.environment.clone(), caller);
    if let Occasion::Write(uncommitted) = &mut occasion {
        context = context.within(take(uncommitted));
    }
    let (returned, effects) = executor.invoke(database, invocation, context)?;
    if let Occasion::Write(uncommitted) = occasion {
        *uncommitted = effects.uncommitted;
    }

    let fuel = executor.report.calls.last().map_or(0, |call| call.fuel);
    let mut read_set = ReadSet::of(effects.reads, &database.store);
    let stored = returned.and_then(|returned| {
        let rows = match returned {
            Returned::Rows(rows) => rows,
            Returned::Query(sql) => run_view_query(executor, database, view, sql, &mut read_set)?,
            Returned::Error(error) => return Err(executor.fail_call(Ending::Error(error), FATAL.into())),
            Returned::Garbled(error) => {
                let message = format!("Error materializing view `{name}`: {error}");
                return Err(executor.fail_call(Ending::Error(error), message));
            }
            Returned::Value(_) | Returned::Response(_) => return Err(Fault::wrong_return(name)),
        };
        instance.rows = empty;
        store_rows(executor, &mut instance.rows, rows)
    });
    if stored.is_err() {
        read_set.absorb(&instance.read_set);
    }
    let instance = Instance { read_set: read_set.into(), fuel, is_stale: stored.is_err(), ..instance };
    database.views.instances.insert(key.clone(), instance);
    stored
}

/// The server runs the query as the owner, and follows each of its tables whole. Blank SQL gives no rows.
fn run_view_query(
    executor: &mut Executor,
    database: &Database,
    view: &ViewSchema,
    sql: String,
    read: &mut ReadSet,
) -> Result<Vec<Row>> {
    if sql.trim().is_empty() {
        return Ok(Vec::new());
    }
    let query = match bind_view_query(database, view, &sql) {
        Err(sql::Error::Refused(error)) => {
            let message = format!("Error materializing view `{}`: Error executing raw SQL returned by view", view.name);
            return Err(executor.fail_call(Ending::BadQuery { query: sql, error }, message));
        }
        other => other?,
    };
    for input in query.inputs() {
        if read.whole_tables.insert(input.relation.id)
            && let Some(call) = executor.report.calls.last_mut()
        {
            let table = input.relation.schema.name.to_string();
            call.tables_read.push(TableRead { table, rows_scanned: 0, whole_table: true, keys: 0 });
        }
    }
    let owner = Sender::owner().identity;
    Ok(query.run(&|input| database.rows_behind(input, owner), &mut executor.effort)?)
}

/// A view's query is a subscription's, with a few more rules.
fn bind_view_query(database: &Database, view: &ViewSchema, sql: &str) -> sql::Result<Query> {
    let bound = database.binder(&Sender::owner()).subscription(sql)?;
    let (given, wanted) = (Column::row_type(&bound.relation.schema.columns), Column::row_type(&view.columns));
    let refusal = if bound.mentions_sender {
        "parameterized SQL is not supported for view materialization yet".into()
    } else if bound.query.inputs().any(|input| input.relation.id == SystemTable::Env as u32) {
        "module SQL views cannot read a module-restricted table".into()
    } else if bound.query.inputs().any(|input| input.relation.view.is_some()) {
        "view definition cannot read from other views".into()
    } else if !given.same_shape(&wanted) {
        format!("query returns `{given}` but view expects `{wanted}`")
    } else {
        return Ok(bound.query);
    };
    Err(sql::Error::Refused(refusal))
}

/// Equal rows collapse. At a repeated key, the rows before it stay.
fn store_rows(executor: &mut Executor, table: &mut Table, rows: Vec<Row>) -> Result {
    let stored = rows.into_iter().try_for_each(|row| table.insert_verbatim(row).map(drop));
    if let Some(call) = executor.report.calls.last_mut() {
        call.rows = table.len() as u64;
    }
    stored.map_err(|violation| {
        let message = format!("Error materializing view `{}`: Error materializing view", table.schema().name);
        executor.fail_call(duplicate_key(table, &violation).unwrap_or(Ending::Returned), message)
    })
}

fn duplicate_key(table: &Table, UniqueViolation { index, row, .. }: &UniqueViolation) -> Option<Ending> {
    let schema = table.schema();
    let (column, key) = schema.primary_key.and_then(|position| schema.columns.get(position).zip(row.get(position)))?;
    Some(Ending::DuplicateKey {
        column: column.name.to_string(),
        key: key.cell(&column.ty),
        first: schema.cells(&table.find(*index, std::slice::from_ref(key))?),
        second: schema.cells(row),
    })
}

fn backing_name(database: &Database, key: &InstanceKey) -> String {
    database.views.catalog.backing(key.view).map(|backing| backing.view.name.to_string()).unwrap_or_default()
}
