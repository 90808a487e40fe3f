//! Statements whose names are looked up and whose literals have types.

use super::ast::Comparison;
use crate::schema::{Column, TableSchema};
use crate::value::{Row, Type, Value};
use std::rc::Rc;

/// A table or a view, as SQL sees it.
#[derive(Clone, Debug)]
pub struct Relation {
    /// The server's number for its table.
    pub id: u32,
    pub schema: Rc<TableSchema>,
    pub view: Option<View>,
}

/// What a view has that a table has not.
#[derive(Clone, Debug)]
pub struct View {
    /// Its number in `st_view`.
    pub id: u32,
    pub parameters: Vec<Column>,
}

/// One mention of a relation in a query.
#[derive(Clone, Debug)]
pub struct Input {
    pub relation: Relation,
    /// A view's arguments.
    pub args: Vec<Value>,
}

pub enum Statement {
    Query(Query),
    Write(Relation, Write),
}

pub enum Write {
    Insert(Vec<Row>),
    /// Each column that is set, and its new value.
    Update(Selection, Vec<(usize, Value)>),
    Delete(Selection),
}

#[derive(Clone)]
pub struct Query {
    /// Their rows are concatenated. Row-level security makes one for each way of seeing a row.
    pub(super) branches: Vec<Selection>,
    pub(super) output: Output,
    pub(super) limit: Option<u64>,
    pub columns: Vec<(String, Type)>,
}

#[derive(Clone)]
pub(super) enum Output {
    /// The rows of one input.
    Rows(usize),
    Fields(Vec<Field>),
    Count,
}

/// Every way to take a row from each input so that all the conditions hold.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub(super) inputs: Vec<Input>,
    pub(super) conditions: Vec<Expr>,
    /// The server's planner pairs some input with every row of the others, whatever the conditions say.
    pub(super) has_cross_join: bool,
    /// The server's planner starts from another input than the first.
    pub(super) is_reversed: bool,
    pub(super) mentions_sender: bool,
    /// How many of the conditions stand before those of the innermost filter.
    pub(super) outer_conditions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field {
    pub input: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Expr {
    Constant(Value),
    Field(Field),
    Compare(Box<Expr>, Comparison, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

impl Query {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.branches.iter().flat_map(|branch| &branch.inputs)
    }

    /// Whether the query is one table, whole.
    pub fn is_plain_scan(&self) -> bool {
        matches!(&self.branches[..], [only] if only.inputs.len() == 1 && only.conditions.is_empty())
            && self.limit.is_none()
    }
}

impl Selection {
    pub(super) fn require(&mut self, condition: Expr) {
        match condition {
            Expr::And(all) => all.into_iter().for_each(|part| self.require(part)),
            single => self.conditions.push(single),
        }
    }

    /// Each condition that compares a column of this input with something, as the column, the comparison's being
    /// an equality, and the other side.
    pub(super) fn comparisons_on(&self, input: usize) -> impl Iterator<Item = (usize, bool, &Expr)> {
        let sides = self.conditions.iter().filter_map(|condition| match condition {
            Expr::Compare(left, how, right) => Some([(&**left, *how, &**right), (&**right, *how, &**left)]),
            _ => None,
        });
        sides.flatten().filter_map(move |(this, how, other)| match this {
            Expr::Field(field) if field.input == input => Some((field.column, how == Comparison::Equal, other)),
            _ => None,
        })
    }
}

impl Field {
    pub fn of<'a>(&self, rows: &'a [Row]) -> &'a Value {
        rows.get(self.input).and_then(|row| row.get(self.column)).unwrap_or(&Value::Unit)
    }
}

impl Expr {
    /// `rows` has a row for each input.
    pub fn holds(&self, rows: &[Row]) -> bool {
        match self {
            Self::Compare(left, how, right) => how.holds(left.value(rows).cmp(right.value(rows))),
            Self::And(all) => all.iter().all(|part| part.holds(rows)),
            Self::Or(all) => all.iter().any(|part| part.holds(rows)),
            Self::Constant(_) | Self::Field(_) => matches!(self.value(rows), Value::Bool(true)),
        }
    }

    pub fn value<'a>(&'a self, rows: &'a [Row]) -> &'a Value {
        match self {
            Self::Constant(value) => value,
            Self::Field(field) => field.of(rows),
            _ if self.holds(rows) => &Value::Bool(true),
            _ => &Value::Bool(false),
        }
    }

    pub fn reads_only(&self, inputs: &[usize]) -> bool {
        match self {
            Self::Constant(_) => true,
            Self::Field(field) => inputs.contains(&field.input),
            Self::Compare(left, _, right) => left.reads_only(inputs) && right.reads_only(inputs),
            Self::And(all) | Self::Or(all) => all.iter().all(|part| part.reads_only(inputs)),
        }
    }

    /// The same expression over inputs that have moved.
    pub fn renumbered(&self, new_position: &dyn Fn(usize) -> usize) -> Self {
        let each = |all: &[Self]| all.iter().map(|part| part.renumbered(new_position)).collect();
        match self {
            Self::Constant(_) => self.clone(),
            Self::Field(field) => Self::Field(Field { input: new_position(field.input), ..*field }),
            Self::Compare(left, how, right) => {
                Self::Compare(left.renumbered(new_position).into(), *how, right.renumbered(new_position).into())
            }
            Self::And(all) => Self::And(each(all)),
            Self::Or(all) => Self::Or(each(all)),
        }
    }
}
