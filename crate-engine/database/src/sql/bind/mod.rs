//! Looks up a statement's names and checks its types.

mod scope;

use super::ast::{self, Literal, Projection};
use super::literal::{has_literals, mismatch};
use super::plan::{Input, Query, Relation, Selection, Statement, Write};
use super::{Error, Result, parse};
use crate::value::{IntType, Name, Row, Type, U256, Value};
pub(super) use scope::MAX_INPUTS;
use scope::Scope;

const ROW_LIMIT: &str = "row_limit";

/// The names that SQL can see.
pub trait Catalog {
    /// The table or view with this name or accessor, public or not.
    fn relation(&self, name: &str) -> Result<Option<Relation>>;

    /// The rules of row-level security on a table.
    fn filters(&self, table: &str) -> Vec<Name>;
}

/// Reads SQL on behalf of one sender.
pub struct Binder<'a> {
    pub catalog: &'a dyn Catalog,
    pub sender: U256,
    /// The owner sees private tables, and is not subject to row-level security.
    pub is_owner: bool,
}

impl Binder<'_> {
    /// Plans a query or a write, for this sender.
    ///
    /// # Errors
    ///
    /// `Refused` if the server could not parse or type the text, and `Unsupported` if Rehearsal cannot tell.
    pub fn statement(&self, sql: &str) -> Result<Statement> {
        Ok(match parse::statement(sql)? {
            ast::Statement::Select(select) => Statement::Query(self.secured(self.query(&select)?)?),
            ast::Statement::Insert { table, column_count, rows } => {
                let table = self.writable(&table)?;
                let rows = typed_rows(&table, column_count, &rows)?;
                Statement::Write(table, Write::Insert(rows))
            }
            ast::Statement::Update { table: name, assignments, filter } => {
                let table = self.writable(&name)?;
                let assign = |(column, value): &(String, Literal)| match scope::column(&table, column) {
                    Some((position, ty)) => Ok((position, value.stored_as(ty)?)),
                    None => Err(Error::Refused(format!("`{}` does not have a field `{column}`", table.schema.name))),
                };
                let values = assignments.iter().map(assign).collect::<Result<_>>()?;
                Statement::Write(table.clone(), Write::Update(self.rows_of(&name, table, filter.as_ref())?, values))
            }
            ast::Statement::Delete { table: name, filter } => {
                let table = self.writable(&name)?;
                Statement::Write(table.clone(), Write::Delete(self.rows_of(&name, table, filter.as_ref())?))
            }
            ast::Statement::Set { variable, value } => self.set(&variable, &value)?,
            ast::Statement::Show { variable } => {
                check_variable(&variable)?;
                self.statement(&format!("SELECT value FROM st_var WHERE name = '{ROW_LIMIT}'"))?
            }
        })
    }

    /// The query as its text has it, before row-level security.
    pub(super) fn query(&self, select: &ast::Select) -> Result<Query> {
        let mut scope = Scope::new(self.sender);
        for table in &select.from {
            let relation = self.relation(&table.name)?;
            scope.add(&table.alias, Input { args: view_args(&relation, &table.args)?, relation })?;
            scope.require(table.on.as_ref())?;
        }
        scope.selection.mentions_sender = select.mentions_sender();
        scope.selection.has_cross_join = select.from.iter().skip(1).any(|table| table.on.is_none());
        scope.require(select.filter.as_ref())?;
        let (output, columns) = scope.project(&select.projection)?;
        let limit = match &select.limit {
            Some(digits) => Literal::Number(digits.clone()).compared_with(&Type::Int(IntType::U64))?.as_i128(),
            None => None,
        };
        let query = Query { branches: vec![scope.selection], output, limit: limit.map(|limit| limit as u64), columns };

        let is_select_all = matches!(select.projection, Projection::Star(_)) && query.is_plain_scan();
        if let Some(call) = query.inputs().find(|input| !is_select_all && !input.args.is_empty()) {
            let name = &call.relation.schema.name;
            return Err(Error::Refused(format!(
                "View `{name}` takes arguments, so it can only be queried as `SELECT * FROM {name}(...)`"
            )));
        }
        Ok(query)
    }

    fn relation(&self, name: &str) -> Result<Relation> {
        self.catalog.relation(name)?.filter(|found| found.schema.is_public || self.is_owner).ok_or_else(|| {
            Error::Refused(format!("no such table: `{name}`. If the table exists, it may be marked private."))
        })
    }

    fn writable(&self, name: &str) -> Result<Relation> {
        let table = self.relation(name)?;
        match table.view {
            None => Ok(table),
            Some(_) => Err(Error::Refused(format!("`{}` is a view; DML on views is not supported", table.schema.name))),
        }
    }

    fn rows_of(&self, alias: &str, relation: Relation, filter: Option<&ast::Expr>) -> Result<Selection> {
        let mut scope = Scope::new(self.sender);
        scope.add(alias, Input { relation, args: Vec::new() })?;
        scope.require(filter)?;
        Ok(scope.selection)
    }

    /// `SET` inserts a row, and so cannot change a variable that has one.
    fn set(&self, variable: &str, value: &Literal) -> Result<Statement> {
        check_variable(variable)?;
        let wanted = Type::Int(IntType::U64);
        let value = match value {
            Literal::Number(_) => value.compared_with(&wanted)?,
            Literal::Bool(_) => return Err(mismatch(&wanted, &Type::Bool)),
            Literal::Text(_) => return Err(mismatch(&wanted, &Type::String)),
            Literal::Hex(_) => return Err(mismatch(&wanted, &Type::array(Type::Int(IntType::U8)))),
        };
        let table = self.relation("st_var")?;
        let variants = scope::column(&table, "value").map_or(&[][..], |(_, ty)| ty.members());
        let tag = variants.iter().position(|variant| variant.ty == wanted).unwrap_or_default() as u8;
        let row = Row::from([Value::string(variable), Value::sum(tag, value)]);
        Ok(Statement::Write(table, Write::Insert(vec![row])))
    }
}

fn check_variable(name: &str) -> Result<()> {
    if name == ROW_LIMIT { Ok(()) } else { Err(Error::Refused(format!("{name} is not a valid system variable"))) }
}

/// The server counts the columns that an INSERT names, and then goes by position.
fn typed_rows(table: &Relation, named: usize, rows: &[Vec<Literal>]) -> Result<Vec<Row>> {
    let (name, columns) = (&table.schema.name, &table.schema.columns);
    let width = columns.len();
    if named != width {
        return Err(Error::Refused(format!(
            "The number of fields ({named}) in the INSERT does not match the number of columns ({width}) of the table `{name}`"
        )));
    }
    let typed_row = |row: &Vec<Literal>| match row.len() {
        given if given == width => row.iter().zip(columns).map(|(value, column)| value.stored_as(&column.ty)).collect(),
        given => {
            Err(Error::Refused(format!("Inserting a row with {given} values into `{name}` which has {width} fields")))
        }
    };
    rows.iter().map(typed_row).collect()
}

fn view_args(relation: &Relation, args: &[Literal]) -> Result<Vec<Value>> {
    let name = &relation.schema.name;
    let refusal = match relation.view.as_ref().map(|view| &view.parameters) {
        None if args.is_empty() => return Ok(Vec::new()),
        None => format!("`{name}` is a table, not a view; it does not take arguments"),
        Some(wanted) if wanted.len() != args.len() => {
            format!("View `{name}` takes {} argument(s), but {} were given", wanted.len(), args.len())
        }
        Some(wanted) => match wanted.iter().find(|it| !has_literals(&it.ty) && it.ty.opaque().is_none()) {
            Some(it) => {
                format!("Parameter `{}` of view `{name}` has type {}, which cannot be passed from SQL", it.name, it.ty)
            }
            None => return args.iter().zip(wanted).map(|(arg, it)| arg.compared_with(&it.ty)).collect(),
        },
    };
    Err(Error::Refused(refusal))
}
