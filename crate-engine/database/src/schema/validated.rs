//! A module's declarations as the server accepts them: `name` is canonical, and `accessor` is the source's spelling.

use super::typespace::Typespace;
use super::{CasePolicy, ColumnDefault, EnvironmentVariable, IndexKind, Lifecycle, Route, RowFilter, ViewShape};
use crate::value::{Location, Member, Name, Type, TypeName, Value, cells};
use std::rc::Rc;

/// Made by [`Declarations::validate`](super::Declarations::validate), whose order every list keeps.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub case_policy: CasePolicy,
    pub is_1x: bool,
    pub tables: Vec<Rc<TableSchema>>,
    pub reducers: Vec<Function>,
    pub procedures: Vec<Function>,
    pub handlers: Vec<Function>,
    pub routes: Vec<Route>,
    pub views: Vec<Rc<ViewSchema>>,
    /// By name.
    pub environment: Vec<EnvironmentVariable>,
    /// Without repeats.
    pub filters: Vec<RowFilter>,
    pub(super) typespace: Rc<Typespace>,
}

impl Schema {
    /// The type as the compiled module refers to it, with numbers for its own structs and enums.
    pub(crate) fn spell_use(&self, ty: &Type) -> String {
        self.typespace.spell_use(ty)
    }

    /// The number by which the compiled module refers to one of its own structs and enums.
    pub(crate) fn type_number(&self, ty: &Type) -> Option<usize> {
        self.typespace.number_of(ty)
    }

    pub fn table(&self, name: &str) -> Option<&Rc<TableSchema>> {
        self.tables.iter().find(|table| &*table.name == name)
    }

    pub fn view(&self, name: &str) -> Option<&Rc<ViewSchema>> {
        self.views.iter().find(|view| &*view.name == name)
    }

    /// The reducer's position, and the reducer.
    pub fn reducer(&self, name: &str) -> Option<(usize, &Function)> {
        self.reducers.iter().enumerate().find(|(_, reducer)| &*reducer.name == name)
    }

    /// The procedure's position, and the procedure.
    pub fn procedure(&self, name: &str) -> Option<(usize, &Function)> {
        self.procedures.iter().enumerate().find(|(_, procedure)| &*procedure.name == name)
    }

    /// The position of the handler that a request goes to, and the handler.
    pub fn route(&self, method: &str, path: &str) -> Option<(usize, &Function)> {
        let takes = |route: &&Route| &*route.path == path && route.method.as_deref().is_none_or(|it| it == method);
        let position = self.routes.iter().find(takes)?.handler;
        Some((position, self.handlers.get(position)?))
    }

    /// The reducer's position, and the reducer.
    pub fn lifecycle_reducer(&self, event: Lifecycle) -> Option<(usize, &Function)> {
        self.reducers.iter().enumerate().find(|(_, reducer)| reducer.lifecycle == Some(event))
    }
}

#[derive(Clone, Debug, Default)]
pub struct TableSchema {
    pub name: Name,
    pub accessor: Name,
    pub row_name: Option<TypeName>,
    pub columns: Vec<Column>,
    pub primary_key: Option<usize>,
    pub indexes: Vec<Index>,
    /// The unique columns, the primary key among them.
    pub constraints: Vec<ColumnRule>,
    /// The `auto_inc` columns.
    pub sequences: Vec<ColumnRule>,
    pub schedule: Option<Schedule>,
    pub is_public: bool,
    pub is_event: bool,
    pub at: Option<Location>,
}

impl TableSchema {
    /// The position of the column with this canonical name, or else with this accessor.
    pub fn column_position(&self, name: &str) -> Option<usize> {
        let by_name = self.columns.iter().position(|column| &*column.name == name);
        by_name.or_else(|| self.columns.iter().position(|column| &*column.accessor == name))
    }

    /// Whether a constraint makes this column unique.
    pub fn is_unique(&self, column: usize) -> bool {
        self.constraints.iter().any(|constraint| constraint.column == column)
    }

    /// Whether a sequence fills this column in.
    pub fn is_numbered(&self, column: usize) -> bool {
        self.sequences.iter().any(|sequence| sequence.column == column)
    }

    /// Whether this is its canonical name or its accessor.
    pub fn answers_to(&self, name: &str) -> bool {
        *self.name == *name || *self.accessor == *name
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.columns.iter().map(|column| &column.ty)
    }

    pub fn cells(&self, row: &[Value]) -> Vec<String> {
        cells(self.types(), row)
    }

    /// The columns at these positions.
    pub fn project<'a>(&'a self, positions: &'a [usize]) -> impl Iterator<Item = &'a Column> {
        positions.iter().filter_map(|&position| self.columns.get(position))
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: Name,
    pub accessor: Name,
    /// With canonical names for its fields and variants.
    pub ty: Type,
    pub default: Option<ColumnDefault>,
    pub at: Option<Location>,
}

impl Column {
    pub fn new(name: &str, ty: Type) -> Column {
        Column { name: name.into(), accessor: name.into(), ty, default: None, at: None }
    }

    /// The struct that has these columns for its fields.
    pub fn row_type(columns: &[Column]) -> Type {
        Type::product(None, columns.iter().map(|it| Member::new(it.name.clone(), it.ty.clone())).collect())
    }

    /// Whether an identity may stand anywhere in its values.
    pub fn holds_identities(&self) -> bool {
        self.ty.find(&|ty| *ty == Type::Identity).is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub name: Name,
    pub accessor: Name,
    /// The name by which the compiled module finds it, made of its table's and columns' accessors.
    pub source_name: Name,
    pub kind: IndexKind,
    pub columns: Vec<usize>,
    pub at: Option<Location>,
}

/// A unique constraint or a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnRule {
    pub name: Name,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub name: Name,
    pub function: Name,
    pub is_procedure: bool,
    pub at_column: usize,
    pub id_column: usize,
}

/// A reducer, a procedure or an HTTP handler.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub accessor: Name,
    /// The parameters keep their spelling, and their types have canonical names.
    pub parameters: Vec<Member>,
    /// What a procedure returns.
    pub returns: Option<Type>,
    pub lifecycle: Option<Lifecycle>,
    /// Whether only the owner may call it.
    pub is_private: bool,
    pub at: Option<Location>,
}

#[derive(Clone, Debug)]
pub struct ViewSchema {
    pub name: Name,
    pub accessor: Name,
    pub is_public: bool,
    pub is_anonymous: bool,
    pub parameters: Vec<Column>,
    pub shape: ViewShape,
    pub row_name: Option<TypeName>,
    /// Empty if the row is opaque.
    pub columns: Vec<Column>,
    /// The path of the row's type, if Rehearsal cannot see its definition.
    pub opaque_row: Option<Name>,
    /// Declared, or taken from the table that a query view selects from.
    pub primary_key: Option<usize>,
    pub at: Option<Location>,
}
