//! The database's own record of its views. It is kept apart from the module, so the two can drift.

use super::system::{SystemTable, make_unique};
use crate::Drift;
use crate::snapshot::{ListedView, Snapshot};
use rehearsal_database::schema::{Schema, TableSchema, ViewSchema};
use rehearsal_database::sql::{self, Relation};
use rehearsal_database::store::Table;
use rehearsal_database::value::{Row, Value};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The server numbers a module's views from here, and also its tables.
pub(crate) const FIRST_ID: u32 = 4096;

#[derive(Clone, Debug)]
pub(crate) struct Catalog {
    /// `st_view`, which the owner can change with SQL.
    pub rows: Table,
    /// In the order of the views' numbers. SQL on `st_view` leaves these as they are.
    backings: Rc<Vec<Backing>>,
    next_id: u32,
}

/// The table that holds a view's rows.
#[derive(Clone, Debug)]
pub(crate) struct Backing {
    pub view_id: u32,
    pub table_id: u32,
    /// The view as it was declared when the table was made.
    pub view: Rc<ViewSchema>,
    pub schema: Rc<TableSchema>,
}

/// A row of `st_view`.
struct Listing {
    id: u32,
    name: String,
    row: Row,
}

impl Catalog {
    pub fn new() -> Self {
        Self { rows: SystemTable::View.empty(), backings: Rc::default(), next_id: FIRST_ID }
    }

    /// The catalog that a real database has. A view whose row is gone may still have its table.
    pub fn of(snapshot: &Snapshot, schema: &Schema) -> Self {
        let mut catalog = Self::new();
        for listed in &snapshot.views {
            catalog.list(listed);
            catalog.next_id = catalog.next_id.max(listed.id.saturating_add(1));
        }
        let mut backings = Vec::new();
        for (view, table) in schema.views.iter().filter_map(|view| Some((view, snapshot.tables.get(&*view.name)?))) {
            let listed = snapshot.views.iter().find(|listed| listed.table_id == Some(table.id));
            let view_id = listed.map_or_else(|| catalog.take_id(), |listed| listed.id);
            backings.push(Backing { view_id, table_id: table.id, view: view.clone(), schema: table_for(view) });
        }
        backings.sort_by_key(|backing| backing.view_id);
        Self { backings: backings.into(), ..catalog }
    }

    pub fn backings(&self) -> impl Iterator<Item = &Backing> {
        self.backings.iter()
    }

    pub fn backing(&self, id: u32) -> Option<&Backing> {
        self.backings().find(|backing| backing.view_id == id)
    }

    fn listings(&self) -> impl Iterator<Item = Listing> {
        self.rows.scan().filter_map(|row| {
            let [Value::Int(id), Value::String(name), ..] = &*row else { return None };
            Some(Listing { id: *id as u32, name: name.to_string(), row })
        })
    }

    /// The number that `st_view` gives for this name.
    pub fn id_of(&self, name: &str) -> Option<u32> {
        let row = self.rows.find(1, &[Value::string(name)])?;
        row.first()?.as_i128()?.try_into().ok()
    }

    /// The name that `st_view` gives for this number.
    pub fn name_of(&self, id: u32) -> Option<String> {
        let row = self.rows.find(0, &[Value::Int(id.into())])?;
        row.get(1)?.as_str().map(String::from)
    }

    /// Whether `st_view` or a backing table has this name.
    pub fn is_taken(&self, name: &str) -> bool {
        self.id_of(name).is_some() || self.backings().any(|backing| &*backing.view.name == name)
    }

    /// Lists a view whose name is not taken.
    pub fn add(&mut self, view: &Rc<ViewSchema>, table_id: u32) {
        let (view_id, name) = (self.take_id(), view.name.to_string());
        let ViewSchema { is_public, is_anonymous, .. } = **view;
        if self.list(&ListedView { id: view_id, name, table_id: Some(table_id), is_public, is_anonymous }) {
            let backing = Backing { view_id, table_id, view: view.clone(), schema: table_for(view) };
            Rc::make_mut(&mut self.backings).push(backing);
        }
    }

    fn take_id(&mut self) -> u32 {
        let id = self.next_id;
        self.next_id = id.saturating_add(1);
        id
    }

    /// Writes a row of `st_view`, and says whether its number and its name were free.
    fn list(&mut self, view: &ListedView) -> bool {
        let row = [
            Value::Int(view.id.into()),
            Value::string(&*view.name),
            Value::option(view.table_id.map(|id| Value::Int(id.into()))),
            Value::Bool(view.is_public),
            Value::Bool(view.is_anonymous),
        ];
        self.rows.insert_verbatim(row.into()).is_ok()
    }

    pub fn remove(&mut self, id: u32) {
        if let Some(row) = self.rows.find(0, &[Value::Int(id.into())]) {
            self.rows.delete(&row);
        }
        Rc::make_mut(&mut self.backings).retain(|backing| backing.view_id != id);
    }

    /// Whether every row of `st_view` is as the server wrote it, apart from its name. Rows may have been deleted.
    pub fn differs_only_in_names(&self) -> bool {
        self.listings().all(|Listing { id, row, .. }| {
            let flags = |view: &ViewSchema| [view.is_public, view.is_anonymous].map(Value::Bool);
            self.backing(id).is_some_and(|backing| row.ends_with(&flags(&backing.view)))
        })
    }

    /// The views whose row is missing or renamed, or which the module does not declare.
    pub fn unsound_ids(&self, schema: &Schema) -> Vec<u32> {
        let is_sound = |Backing { view_id, view, .. }: &Backing| {
            self.id_of(&view.name) == Some(*view_id) && schema.view(&view.name).is_some()
        };
        self.backings().filter(|backing| !is_sound(backing)).map(|backing| backing.view_id).collect()
    }

    pub fn drift(&self, schema: &Schema) -> Drift {
        let declared = schema.views.iter().map(|view| &*view.name);
        let listed: Vec<String> = self.listings().map(|listing| listing.name).collect();
        let is_declared: FxHashSet<&str> = declared.clone().collect();
        let is_listed: FxHashSet<&str> = listed.iter().map(String::as_str).collect();
        Drift {
            lost: declared.filter(|name| !is_listed.contains(name)).map(String::from).collect(),
            stray: listed.iter().filter(|name| !is_declared.contains(name.as_str())).cloned().collect(),
        }
    }
}

impl Backing {
    pub fn answers_to(&self, name: &str) -> bool {
        self.schema.answers_to(name)
    }

    pub fn relation(&self) -> sql::Result<Relation> {
        if let Some(path) = &self.view.opaque_row {
            return Err(sql::Error::Unsupported(format!("the definition of `{path}` is not in the module")));
        }
        let view = sql::View { id: self.view_id, parameters: self.view.parameters.clone() };
        Ok(Relation { id: self.table_id, schema: self.schema.clone(), view: Some(view) })
    }
}

fn table_for(view: &ViewSchema) -> Rc<TableSchema> {
    let mut schema = TableSchema {
        name: view.name.clone(),
        accessor: view.accessor.clone(),
        columns: view.columns.clone(),
        primary_key: view.primary_key,
        is_public: view.is_public,
        at: view.at.clone(),
        ..TableSchema::default()
    };
    view.primary_key.into_iter().for_each(|column| make_unique(&mut schema, column));
    Rc::new(schema)
}
