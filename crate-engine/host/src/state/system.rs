//! The server's own tables, as far as SQL can see them here.

use rehearsal_database::schema::{Column, ColumnRule, Index, TableSchema, is_system_table};
use rehearsal_database::sql::{self, Relation};
use rehearsal_database::store::Table;
use rehearsal_database::value::{IntType, Member, Type};
use std::rc::Rc;

/// Each has the server's number for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SystemTable {
    Client = 7,
    Var = 8,
    RowLevelSecurity = 10,
    View = 12,
    TableAccessor = 18,
    Env = 21,
}

/// Fails as unsupported for a system table that Rehearsal does not keep.
pub(crate) fn relation(name: &str) -> sql::Result<Option<Relation>> {
    if is_system_table(name) && SystemTable::named(name).is_none() {
        return Err(sql::Error::Unsupported(format!("Rehearsal does not keep the system table `{name}`")));
    }
    Ok(SystemTable::named(name).map(|table| Relation { id: table as u32, schema: table.schema(), view: None }))
}

impl SystemTable {
    const ALL: [Self; 6] =
        [Self::Client, Self::Var, Self::RowLevelSecurity, Self::View, Self::TableAccessor, Self::Env];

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
            Self::RowLevelSecurity => "st_row_level_security",
            Self::View => "st_view",
            Self::TableAccessor => "st_table_accessor",
            Self::Env => "st_env",
        }
    }

    pub fn empty(self) -> Table {
        Table::new(self.schema())
    }

    fn schema(self) -> Rc<TableSchema> {
        let id = Type::Int(IntType::U32);
        let (columns, unique_columns) = match self {
            Self::Client => {
                (vec![("identity", Type::Int(IntType::U256)), ("connection_id", Type::Int(IntType::U128))], 0)
            }
            Self::Var => (vec![("name", Type::String), ("value", variable_type())], 1),
            Self::RowLevelSecurity => (vec![("table_id", id), ("sql", Type::String)], 0),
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

/// Gives an index and a unique constraint to a column of a table that the server makes itself.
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
