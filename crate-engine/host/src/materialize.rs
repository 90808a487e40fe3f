//! When a view runs, and what becomes of its rows.

use super::clients::Sender;
use super::database::Database;
use super::invoke::Invocation;
use super::read_set::{ReadSet, Writes};
use super::turn::{Fault, Result, Turn};
use super::views::{Instance, InstanceKey};
use super::{Cause, Ending, TableRead};
use crate::program::{Callee, Context, Returned};
use rehearsal_database::sql::{self, Query};
use rehearsal_database::store::{Table, UniqueViolation};
use rehearsal_database::value::{Row, cells};
use std::rc::Rc;

/// How the server opens an error that it meets while it prepares a view for a reader.
pub(crate) const DURING_VIEW_CALL: &str = "DB error during view call";

impl Turn {
    /// The server's refusal of a view whose number `st_view` lacks.
    pub fn refuse_lost_view(&mut self, opening: &str, id: u32, view: String) -> Fault {
        let message = format!("{opening}: TableError: Table with ID `{id}` not found in `st_view`.");
        self.blame(Cause::LostView(view), Fault::rejected(message))
    }

    /// Materializes the views that a query reads. A view that fails does not fail the reader.
    pub fn materialize_for(&mut self, database: &mut Database, query: &Query, reader: &Sender) -> Result {
        let keys: Vec<_> =
            query.inputs().filter_map(|input| database.instance_behind(input, reader.identity)).collect();
        for key in keys {
            let Some(name) = database.views.catalog.name_of(key.view) else {
                return Err(self.refuse_lost_view(DURING_VIEW_CALL, key.view, backing_name(database, &key)));
            };
            if !database.views.is_materialized(&key) {
                match self.run_view(database, &name, &key, Some(&reader.name)) {
                    Err(Fault::Function { trapped: true, .. }) => break,
                    Ok(()) | Err(Fault::Function { .. }) => {}
                    Err(other) => return Err(other),
                }
            }
            if let Some(instance) = database.views.instances.get_mut(&key) {
                instance.last_used = Some(self.server.clock);
            }
        }
        Ok(())
    }

    /// Runs the instances that these writes reach, up to the first that fails.
    pub fn refresh_views(&mut self, database: &mut Database, writes: &Writes) -> Result {
        let reached = database.views.select(|_, instance| instance.read_set.is_reached_by(writes));
        for key in &reached {
            database.views.instances.get_mut(key).into_iter().for_each(|instance| instance.is_stale = true);
        }
        for key in reached {
            let id = key.view;
            let name = match database.views.catalog.name_of(id) {
                Some(name) if database.schema().view(&name).is_some() => Ok(name),
                Some(name) => Err(format!("view `{name}` for view id `{id}` not found in current module")),
                None => Err(format!("failed to look up view {id}")),
            };
            let name = name.map_err(|why| {
                let lost = Cause::LostView(backing_name(database, &key));
                self.blame(lost, Fault::failed(format!("failed to resolve view: {why}")))
            })?;
            if !database.views.is_materialized(&key) {
                let fault = Fault::failed(format!("failed to look up materialized view args for view {id}"));
                return Err(self.blame(Cause::OrphanedReadSet(name), fault));
            }
            self.run_view(database, &name, &key, None)?;
        }
        Ok(())
    }

    /// Runs every materialized instance, as a publish does, up to the first that fails.
    pub fn refresh_all_views(&mut self, database: &mut Database) -> Result {
        let mut calls = Vec::new();
        for view in &database.schema().views {
            let Some(id) = database.views.catalog.id_of(&view.name) else {
                let fault = Fault::rejected(format!("view {} not found in database", view.name));
                return Err(self.blame(Cause::LostView(view.name.to_string()), fault));
            };
            calls.extend(database.views.materialized_of(id).map(|(key, _)| (view.name.clone(), key.clone())));
        }
        calls.iter().try_for_each(|(name, key)| self.run_view(database, name, key, None))
    }

    /// Runs the module's view of this name for one instance. `reader` is needed only for an instance that is new.
    pub fn run_view(
        &mut self,
        database: &mut Database,
        name: &str,
        key: &InstanceKey,
        reader: Option<&String>,
    ) -> Result {
        let schema = database.schema().clone();
        let declared = schema.views.iter().enumerate().find(|(_, view)| &*view.name == name);
        let (Some((position, view)), Some(backing)) = (declared, database.views.catalog.backing(key.view)) else {
            return Err(self.blame(Cause::LostView(backing_name(database, key)), Fault::rejected("no such view")));
        };
        if backing.view.name != view.name {
            let table = &backing.view.name;
            return Err(Fault::unsupported(format!("`st_view` sends the rows of `{name}` to the table of `{table}`")));
        }
        database.unrestored.forbid(|unrestored| unrestored == name)?;
        let empty = Table::new(backing.schema.clone());
        let mut instance = database.views.instances.get(key).cloned().unwrap_or_else(|| Instance {
            client: key.sender.and(reader.cloned()),
            rows: empty.clone(),
            read_set: Rc::default(),
            last_used: None,
            fuel: 0,
            is_stale: false,
        });

        let cells = cells(view.parameters.iter().map(|parameter| &parameter.ty), &key.args);
        let invocation = Invocation {
            callee: Callee::View(position),
            args: &key.args,
            function: name,
            sender: instance.client.clone(),
            cells,
        };
        let caller = self.caller(key.sender.unwrap_or_default(), None);
        let context = Context::for_view(schema.clone(), database.store.clone(), database.environment.clone(), caller);
        let (returned, effects) = self.invoke(database, invocation, context)?;

        let fuel = self.report.calls.last().map_or(0, |call| call.fuel);
        let mut read_set = ReadSet::of(effects.reads, &database.store);
        let stored = returned.and_then(|returned| {
            let rows = match returned {
                Returned::Rows(rows) => rows,
                Returned::Query(sql) => self.run_view_query(database, name, sql, &mut read_set)?,
                Returned::Value(_) | Returned::Error(_) => return Err(Fault::wrong_return(name)),
            };
            instance.rows = empty;
            self.store_rows(&mut instance.rows, rows)
        });
        if stored.is_err() {
            read_set.absorb(&instance.read_set);
        }
        database
            .views
            .instances
            .insert(key.clone(), Instance { read_set: read_set.into(), fuel, is_stale: stored.is_err(), ..instance });
        stored
    }

    /// The server runs the query as the owner, and follows each of its tables whole.
    fn run_view_query(&mut self, database: &Database, view: &str, sql: String, read: &mut ReadSet) -> Result<Vec<Row>> {
        let owner = Sender::owner();
        let checked = database.binder(&owner).subscription(&sql).and_then(|bound| {
            if bound.mentions_sender {
                return Err(sql::Error::refused("parameterized SQL is not supported for view materialization yet"));
            }
            if bound.query.inputs().any(|input| input.relation.view.is_some()) {
                return Err(sql::Error::refused("view definition cannot read from other views"));
            }
            Ok(bound.query)
        });
        let query = match checked {
            Err(sql::Error::Refused(error)) => {
                let message = format!("Error materializing view `{view}`: Error executing raw SQL returned by view");
                return Err(self.fail_call(Ending::BadQuery { query: sql, error }, message));
            }
            other => other?,
        };
        for input in query.inputs() {
            if read.whole_tables.insert(input.relation.id)
                && let Some(call) = self.report.calls.last_mut()
            {
                let table = input.relation.schema.name.to_string();
                call.tables_read.push(TableRead { table, rows_scanned: 0, whole_table: true, keys: 0 });
            }
        }
        Ok(query.run(&|input| database.rows_behind(input, owner.identity), &mut self.effort)?)
    }

    /// Equal rows collapse. At a repeated key, the rows before it stay.
    fn store_rows(&mut self, table: &mut Table, rows: Vec<Row>) -> Result {
        let stored = rows.into_iter().try_for_each(|row| table.insert_verbatim(row).map(drop));
        if let Some(call) = self.report.calls.last_mut() {
            call.rows = table.len() as u64;
        }
        stored.map_err(|violation| {
            let message = format!("Error materializing view `{}`: Error materializing view", table.schema().name);
            self.fail_call(duplicate_key(table, &violation).unwrap_or(Ending::Returned), message)
        })
    }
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
