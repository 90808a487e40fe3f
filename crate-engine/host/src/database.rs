//! Everything that a transaction can change.

use super::clients::{Client, Sender};
use super::schedule::Timers;
use super::system::{self, SystemTable};
use super::unrestored::Unrestored;
use super::views::{InstanceKey, Views};
use crate::program::{Artifact, Build, BuildOptions, Environment, Program};
use rehearsal_database::schema::Schema;
use rehearsal_database::sql::{self, Binder, Input, Relation};
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Name, U256};
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Database {
    pub module: Rc<Module>,
    pub store: Store,
    pub environment: Environment,
    pub views: Views,
    /// The rules of row-level security: a table's name, and the SQL that guards it.
    pub filters: Vec<(Name, Name)>,
    /// The rows of `st_var`.
    pub variables: Table,
    /// By name.
    pub clients: imbl::OrdMap<String, Client>,
    pub timers: Timers,
    pub unrestored: Unrestored,
}

/// A module that has compiled, and whose declarations are valid.
pub(crate) struct Module {
    /// The name under which its source was defined.
    pub name: String,
    pub artifact: Artifact,
    pub options: BuildOptions,
    pub program: Rc<dyn Program>,
    pub schema: Rc<Schema>,
    pub build: Build,
}

impl Database {
    /// Empty tables and views, with no filters and no environment yet.
    pub fn new(module: Rc<Module>) -> Self {
        Self {
            store: Store::new(&module.schema),
            environment: Environment::default(),
            views: Views::new(&module.schema),
            filters: Vec::new(),
            variables: SystemTable::Var.empty(),
            clients: imbl::OrdMap::new(),
            timers: Timers::default(),
            unrestored: Unrestored::default(),
            module,
        }
    }

    pub fn schema(&self) -> &Rc<Schema> {
        &self.module.schema
    }

    pub fn table_by_id(&self, id: u32) -> Option<&Table> {
        self.store.tables().find(|table| table.id == id)
    }

    /// Whether a table, a view or a system table has this number.
    pub fn has_table(&self, id: u32) -> bool {
        self.table_by_id(id).is_some()
            || self.views.catalog.backings().any(|backing| backing.table_id == id)
            || SystemTable::with_id(id).is_some()
    }

    pub fn binder(&self, sender: &Sender) -> Binder<'_> {
        Binder { catalog: self, sender: sender.identity, is_owner: sender.is_owner() }
    }

    /// The instance that this sender reads through a query's input, if that is a view.
    pub fn instance_behind(&self, input: &Input, sender: U256) -> Option<InstanceKey> {
        let backing = self.views.catalog.backings().find(|backing| backing.table_id == input.relation.id)?;
        let sender = (!backing.view.is_anonymous).then_some(sender);
        Some(InstanceKey { view: backing.view_id, sender, args: input.args.clone() })
    }

    /// The rows that this sender reads through a query's input. What has been dropped since has none.
    pub fn rows_behind(&self, input: &Input, sender: U256) -> Table {
        let id = input.relation.id;
        let found = match self.instance_behind(input, sender) {
            Some(key) => self.views.instances.get(&key).map(|instance| instance.rows.clone()),
            None => self.table_by_id(id).cloned().or_else(|| Some(SystemTable::with_id(id)?.rows(self))),
        };
        found.unwrap_or_else(|| Table::new(input.relation.schema.clone()))
    }

    pub fn drop_view(&mut self, name: &str) -> Option<()> {
        self.views.catalog.id_of(name).map(|id| self.views.remove(id))
    }

    /// Makes the catalog agree with the module. Views on which they already agree stay materialized.
    pub fn reconcile(&mut self) {
        let schema = self.schema().clone();
        self.unrestored = Unrestored::default();
        for id in self.views.catalog.unsound_ids(&schema) {
            self.views.remove(id);
        }
        for view in &schema.views {
            if self.views.catalog.id_of(&view.name).is_none() {
                self.views.catalog.add(view, self.store.take_table_id());
            }
        }
    }

    fn relation_named(&self, name: &str) -> sql::Result<Option<Relation>> {
        let table = |table: &Table| Relation { id: table.id, schema: table.schema().clone(), view: None };
        if let Some(found) = self.store.named(name) {
            return Ok(Some(table(found)));
        }
        if let Some(backing) = self.views.catalog.backings().find(|backing| backing.answers_to(name)) {
            return backing.relation().map(Some);
        }
        match self.store.tables().find(|table| &*table.schema().accessor == name) {
            Some(found) => Ok(Some(table(found))),
            None => system::relation(name),
        }
    }
}

impl sql::Catalog for Database {
    fn relation(&self, name: &str) -> sql::Result<Option<Relation>> {
        let found = self.relation_named(name)?;
        self.unrestored.forbid(|table| found.as_ref().is_some_and(|found| &*found.schema.name == table))?;
        Ok(found)
    }

    fn filters(&self, table: &str) -> Vec<Name> {
        self.filters.iter().filter(|(guarded, _)| &**guarded == table).map(|(_, sql)| sql.clone()).collect()
    }
}
