//! The tables that a query has named so far, and the expressions over them.

use crate::sql::ast::{self, ColumnRef, Literal, Projection};
use crate::sql::literal::{has_literals, mismatch, unknown_type};
use crate::sql::plan::{Expr, Field, Input, Output, Relation, Selection};
use crate::sql::{Error, Result};
use crate::value::{IntType, Type, U256, Value};
use std::rc::Rc;

/// A join runs one level of recursion a table.
pub const MAX_INPUTS: usize = 64;

pub struct Scope {
    pub selection: Selection,
    aliases: Vec<String>,
    sender: U256,
}

/// A column's position and type. Its accessor wins over another column's canonical name.
pub fn column<'a>(relation: &'a Relation, name: &str) -> Option<(usize, &'a Type)> {
    let columns = || relation.schema.columns.iter().enumerate();
    let found = columns().find(|(_, it)| &*it.accessor == name).or_else(|| columns().find(|(_, it)| &*it.name == name));
    found.map(|(position, column)| (position, &column.ty))
}

fn not_in_scope(name: &str) -> Error {
    Error::Refused(format!("`{name}` is not in scope"))
}

fn duplicate(name: &str) -> Error {
    Error::Refused(format!("Duplicate name `{name}`"))
}

impl Scope {
    pub fn new(sender: U256) -> Self {
        Self { selection: Selection::default(), aliases: Vec::new(), sender }
    }

    pub fn add(&mut self, alias: &str, input: Input) -> Result<()> {
        if self.aliases.iter().any(|taken| taken == alias) {
            return Err(duplicate(alias));
        }
        if self.aliases.len() == MAX_INPUTS {
            return Err(Error::Unsupported(format!("a query can join at most {MAX_INPUTS} tables here")));
        }
        self.aliases.push(alias.into());
        self.selection.inputs.push(input);
        Ok(())
    }

    pub fn require(&mut self, condition: Option<&ast::Expr>) -> Result<()> {
        if let Some(condition) = condition {
            let condition = self.checked(condition, &Type::Bool)?;
            self.selection.require(condition);
        }
        Ok(())
    }

    /// What to take from each match, and the headings and types of that.
    pub fn project(&self, projection: &Projection) -> Result<(Output, Vec<(String, Type)>)> {
        match projection {
            Projection::Star(None) if self.aliases.len() > 1 => {
                Err(Error::refused("SELECT * is not supported for joins"))
            }
            Projection::Star(alias) => {
                let (position, relation) = self.input(alias.as_deref())?;
                let columns = relation.schema.columns.iter().map(|column| (column.name.to_string(), column.ty.clone()));
                Ok((Output::Rows(position), columns.collect()))
            }
            Projection::Count(heading) => Ok((Output::Count, vec![(heading.clone(), Type::Int(IntType::U64))])),
            Projection::Columns(wanted) => {
                let (mut fields, mut columns) = (Vec::new(), Vec::new());
                for (column, heading) in wanted {
                    if columns.iter().any(|(taken, _)| taken == heading) {
                        return Err(duplicate(heading));
                    }
                    let (field, ty) = self.field(column)?;
                    fields.push(field);
                    columns.push((heading.clone(), ty));
                }
                Ok((Output::Fields(fields), columns))
            }
        }
    }

    /// Without an alias, the only table.
    fn input(&self, alias: Option<&str>) -> Result<(usize, &Relation)> {
        let mut inputs = self.selection.inputs.iter().zip(&self.aliases).enumerate();
        let found = inputs.find(|(_, (_, known))| alias.is_none_or(|alias| alias == *known));
        found.map(|(position, (it, _))| (position, &it.relation)).ok_or_else(|| not_in_scope(alias.unwrap_or_default()))
    }

    fn field(&self, wanted: &ColumnRef) -> Result<(Field, Type)> {
        let (input, relation) = self.input(wanted.table.as_deref())?;
        let (column, ty) = column(relation, &wanted.name).ok_or_else(|| not_in_scope(&wanted.name))?;
        Ok((Field { input, column }, ty.clone()))
    }

    fn checked(&self, expr: &ast::Expr, wanted: &Type) -> Result<Expr> {
        match expr {
            ast::Expr::Literal(literal) => literal.compared_with(wanted).map(Expr::Constant),
            ast::Expr::Sender if wanted.is_bytes() => Ok(Expr::Constant(Value::bytes(&self.sender.to_be_bytes()))),
            _ => match self.inferred(expr)? {
                (expr, found) if found.same_shape(wanted) => Ok(expr),
                (_, found) => Err(mismatch(&found, wanted)),
            },
        }
    }

    fn inferred(&self, expr: &ast::Expr) -> Result<(Expr, Type)> {
        let conditions =
            |all: &[ast::Expr]| all.iter().map(|part| self.checked(part, &Type::Bool)).collect::<Result<_>>();
        Ok(match expr {
            ast::Expr::Literal(Literal::Bool(value)) => (Expr::Constant(Value::Bool(*value)), Type::Bool),
            ast::Expr::Literal(_) => return Err(Error::refused("Cannot resolve type for literal expression")),
            ast::Expr::Sender => (Expr::Constant(Value::U256(Rc::new(self.sender))), Type::Identity),
            ast::Expr::Column(column) => self.field(column).map(|(field, ty)| (Expr::Field(field), ty))?,
            ast::Expr::And(all) => (Expr::And(conditions(all)?), Type::Bool),
            ast::Expr::Or(all) => (Expr::Or(conditions(all)?), Type::Bool),
            ast::Expr::Compare(left, how, right) => {
                let (left, right, ty) = if matches!(**left, ast::Expr::Literal(_) | ast::Expr::Sender) {
                    let (right, ty) = self.inferred(right)?;
                    (self.checked(left, &ty)?, right, ty)
                } else {
                    let (left, ty) = self.inferred(left)?;
                    (left, self.checked(right, &ty)?, ty)
                };
                if !has_literals(&ty) {
                    let invalid =
                        || Error::Refused(format!("Invalid binary operator `{}` for type `{ty}`", how.symbol()));
                    return Err(ty.opaque().map_or_else(invalid, |path| unknown_type(path)));
                }
                (Expr::Compare(left.into(), *how, right.into()), Type::Bool)
            }
        })
    }
}
