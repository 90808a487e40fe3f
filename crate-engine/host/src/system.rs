//! The server's own tables, as far as SQL can see them here.

use super::database::Database;
use rehearsal_database::schema::{Column, ColumnRule, Index, TableSchema};
use rehearsal_database::sql::{self, Relation};
use rehearsal_database::store::Table;
use rehearsal_database::value::{IntType, Member, Row, Type, Value};
use std::rc::Rc;

/// The rest of the server's tables. A statement that names one has no verdict.
const NOT_MODELLED: [&str; 21] = [
    "st_column",
    "st_column_accessor",
    "st_connection_credentials",
    "st_constraint",
    "st_event_table",
    "st_inbound_msg",
    "st_inbound_stream",
    "st_index",
    "st_index_accessor",
    "st_module",
    "st_outbound_msg",
    "st_outbound_stream",
    "st_outbox",
    "st_row_level_security",
    "st_scheduled",
    "st_sequence",
    "st_table",
    "st_view_arg",
    "st_view_column",
    "st_view_param",
    "st_view_sub",
];

/// Each has the server's number for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SystemTable {
    Client = 7,
    Var = 8,
    View = 12,
    TableAccessor = 18,
    Env = 21,
}

pub(crate) fn relation(name: &str) -> sql::Result<Option<Relation>> {
    if NOT_MODELLED.contains(&name) {
        return Err(sql::Error::Unsupported(format!("Rehearsal does not keep the system table `{name}`")));
    }
    Ok(SystemTable::named(name).map(|table| Relation { id: table as u32, schema: table.schema(), view: None }))
}

impl SystemTable {
    const ALL: [Self; 5] = [Self::Client, Self::Var, Self::View, Self::TableAccessor, Self::Env];

    pub fn with_id(id: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|table| *table as u32 == id)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Client => "st_client",
            Self::Var => "st_var",
            Self::View => "st_view",
            Self::TableAccessor => "st_table_accessor",
            Self::Env => "st_env",
        }
    }

    pub fn empty(self) -> Table {
        Table::new(self.schema())
    }

    pub fn rows(self, database: &Database) -> Table {
        let texts = |first: &str, second: &str| Row::from([Value::string(first), Value::string(second)]);
        let rows: Vec<Row> = match self {
            Self::Var => return database.variables.clone(),
            Self::View => return database.views.catalog.rows.clone(),
            Self::Env => database.environment.iter().map(|(key, value)| texts(key, value)).collect(),
            Self::TableAccessor => {
                let views = database.views.catalog.backings().map(|backing| &backing.schema);
                let all = database.store.tables().map(Table::schema).chain(views);
                all.map(|schema| texts(&schema.name, &schema.accessor)).collect()
            }
            Self::Client => (database.clients.values())
                .map(|it| Row::from([Value::U256(it.sender.identity.into()), Value::U128(it.connection_id.into())]))
                .collect(),
        };
        let mut table = self.empty();
        // These tables have no unique column, so no row is refused.
        rows.into_iter().for_each(|row| drop(table.insert_verbatim(row)));
        table
    }

    fn schema(self) -> Rc<TableSchema> {
        let id = Type::Int(IntType::U32);
        let (columns, unique_columns) = match self {
            Self::Client => {
                (vec![("identity", Type::Int(IntType::U256)), ("connection_id", Type::Int(IntType::U128))], 0)
            }
            Self::Var => (vec![("name", Type::String), ("value", variable_type())], 1),
            Self::View => {
                let names = ["view_id", "view_name", "table_id", "is_public", "is_anonymous"];
                let types = [id.clone(), Type::String, Type::option(id), Type::Bool, Type::Bool];
                (names.into_iter().zip(types).collect(), 2)
            }
            Self::TableAccessor => (vec![("table_name", Type::String), ("accessor_name", Type::String)], 0),
            Self::Env => (vec![("key", Type::String), ("value", Type::String)], 0),
        };
        let mut schema = TableSchema {
            name: self.name().into(),
            accessor: self.name().into(),
            columns: columns.into_iter().map(|(name, ty)| Column::new(name, ty)).collect(),
            is_public: self != Self::Env,
            ..TableSchema::default()
        };
        (0..unique_columns).for_each(|column| make_unique(&mut schema, column));
        Rc::new(schema)
    }
}

/// Gives a column of one of the server's own making an index and a unique constraint.
pub(crate) fn make_unique(schema: &mut TableSchema, column: usize) {
    let Some(Column { name, .. }) = schema.columns.get(column) else { return };
    let stem = format!("{}_{name}", schema.name);
    schema.indexes.push(Index { name: format!("{stem}_idx_btree").into(), columns: vec![column], ..Index::default() });
    schema.constraints.push(ColumnRule { name: format!("{stem}_key").into(), column });
}

fn variable_type() -> Type {
    use IntType::*;
    let integers = [I8, U8, I16, U16, I32, U32, I64, U64, I128, U128].map(Type::Int);
    let types = [Type::Bool].into_iter().chain(integers).chain([Type::F32, Type::F64, Type::String]);
    Type::sum(None, types.map(|ty| Member::new(ty.to_string(), ty)).collect())
}
