//! Everything that a transaction can change.

use super::clients::{Client, Sender};
use super::system::{self, SystemTable};
use super::timers::Timers;
use super::unrestored::Unrestored;
use super::views::{InstanceKey, Views};
use crate::program::{Artifact, Build, BuildOptions, Environment, Program};
use rehearsal_database::schema::Schema;
use rehearsal_database::sql::{self, Binder, Input, Relation};
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Name, Row, U256, Value};
use std::fmt;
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
    /// How an adopted catalog differs from the module, beyond the drift of its views.
    pub discrepancies: Rc<[String]>,
    /// Who really owns an adopted database.
    pub owner: Option<U256>,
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
            discrepancies: Rc::default(),
            owner: None,
            module,
        }
    }

    pub fn schema(&self) -> &Rc<Schema> {
        &self.module.schema
    }

    pub fn table_by_id(&self, id: u32) -> Option<&Table> {
        self.store.tables().find(|table| table.id == id)
    }

    /// The number of the table with this canonical name, or of the one that holds this view's rows.
    fn table_id(&self, name: &str) -> Option<u32> {
        let of_view = || self.views.catalog.backings().find(|it| &*it.view.name == name).map(|it| it.table_id);
        self.store.named(name).map(|table| table.id).or_else(of_view)
    }

    /// Whether a table, a view or a system table has this number.
    pub fn has_table(&self, id: u32) -> bool {
        self.table_by_id(id).is_some()
            || self.views.catalog.backings().any(|backing| backing.table_id == id)
            || SystemTable::with_id(id).is_some()
    }

    pub fn is_owned_by(&self, sender: &Sender) -> bool {
        sender.identity == Sender::owner().identity || Some(sender.identity) == self.owner
    }

    pub fn binder(&self, sender: &Sender) -> Binder<'_> {
        Binder { catalog: self, sender: sender.identity, is_owner: self.is_owned_by(sender) }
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
            None => self.table_by_id(id).cloned().or_else(|| Some(self.system_rows(SystemTable::with_id(id)?))),
        };
        found.unwrap_or_else(|| Table::new(input.relation.schema.clone()))
    }

    /// A system table as it is now.
    pub fn system_rows(&self, system: SystemTable) -> Table {
        let texts = |first: &str, second: &str| Row::from([Value::string(first), Value::string(second)]);
        let rows: Vec<Row> = match system {
            SystemTable::Var => return self.variables.clone(),
            SystemTable::View => return self.views.catalog.rows.clone(),
            SystemTable::Env => self.environment.iter().map(|(key, value)| texts(key, value)).collect(),
            SystemTable::RowLevelSecurity => (self.filters.iter())
                .filter_map(|(table, sql)| {
                    Some([Value::Int(self.table_id(table)?.into()), Value::string(&**sql)].into())
                })
                .collect(),
            SystemTable::TableAccessor => {
                let views = self.views.catalog.backings().map(|backing| &backing.schema);
                let all = self.store.tables().map(Table::schema).chain(views);
                all.map(|schema| texts(&schema.name, &schema.accessor)).collect()
            }
            SystemTable::Client => (self.clients.values())
                .map(|it| Row::from([Value::U256(it.sender.identity.into()), Value::U128(it.connection_id.into())]))
                .collect(),
        };
        let mut table = system.empty();
        // These tables have no unique column, so no row is refused.
        rows.into_iter().for_each(|row| drop(table.insert_verbatim(row)));
        table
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

/// Leaves out rows, of which there may be millions, and the environment's values, which are secret.
impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { module, store, views, filters, variables, timers, .. } = self;
        let mut database = f.debug_struct("Database");
        database.field("module", &module.name).field("store", store).field("views", views);
        database.field("filters", filters).field("variables", variables).field("timers", timers);
        database.finish_non_exhaustive()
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
