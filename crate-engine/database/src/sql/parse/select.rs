//! Queries.

use super::expr::column;
use super::{Purpose, Reader, dotted};
use crate::sql::ast::{ColumnRef, Literal, Projection, Select, TableRef};
use crate::sql::{Error, Result};
use sqlparser::ast::{self as syntax, FunctionArg, FunctionArgExpr, JoinConstraint, JoinOperator, SelectItem};

pub fn has_only_body_and_limit(query: &syntax::Query) -> bool {
    let syntax::Query { with, body: _, order_by, limit: _, offset, fetch, locks } = query;
    with.is_none() && order_by.is_empty() && offset.is_none() && fetch.is_none() && locks.is_empty()
}

fn has_only_projection_from_and_where(select: &syntax::Select) -> bool {
    select.distinct.is_none()
        && select.top.is_none()
        && select.into.is_none()
        && select.lateral_views.is_empty()
        && matches!(&select.group_by, syntax::GroupByExpr::Expressions(keys) if keys.is_empty())
        && select.cluster_by.is_empty()
        && select.distribute_by.is_empty()
        && select.sort_by.is_empty()
        && select.having.is_none()
        && select.named_window.is_empty()
        && select.qualify.is_none()
}

fn is_plain(wildcard: &syntax::WildcardAdditionalOptions) -> bool {
    let syntax::WildcardAdditionalOptions { opt_exclude, opt_except, opt_rename, opt_replace } = wildcard;
    opt_exclude.is_none() && opt_except.is_none() && opt_rename.is_none() && opt_replace.is_none()
}

fn is_count_star(function: &syntax::Function) -> bool {
    dotted(&function.name.0).eq_ignore_ascii_case("count")
        && matches!(function.args[..], [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)])
        && function.over.is_none()
        && !function.distinct
        && function.order_by.is_empty()
}

impl Reader {
    pub(super) fn query(&self, query: &syntax::Query) -> Result<Select> {
        let subscribing = self.purpose == Purpose::Subscription;
        let limit = match &query.limit {
            _ if !has_only_body_and_limit(query) => return Err(self.unsupported("", query)),
            None => None,
            Some(syntax::Expr::Value(syntax::Value::Number(digits, _))) if !subscribing => Some(digits.clone()),
            Some(_) => return Err(self.unsupported("", query)),
        };
        let syntax::SetExpr::Select(select) = &*query.body else {
            return Err(self.unsupported(if subscribing { "set operation" } else { "" }, &query.body));
        };
        if !has_only_projection_from_and_where(select) {
            return Err(self.unsupported(if subscribing { "SELECT" } else { "" }, select));
        }
        let select = Select {
            projection: self.projection(&select.projection)?,
            from: self.tables(&select.from)?,
            filter: select.selection.as_ref().map(|expr| self.condition(expr)).transpose()?,
            limit,
        };
        if select.from.len() > 1 && select.has_unqualified_column() {
            return Err(Error::refused("Names must be qualified when using joins"));
        }
        Ok(select)
    }

    fn projection(&self, items: &[SelectItem]) -> Result<Projection> {
        match items {
            [SelectItem::Wildcard(options)] if is_plain(options) => Ok(Projection::Star(None)),
            [SelectItem::QualifiedWildcard(table, options)] if is_plain(options) => {
                Ok(Projection::Star(Some(dotted(&table.0))))
            }
            [item @ (SelectItem::Wildcard(_) | SelectItem::QualifiedWildcard(..))] => {
                Err(self.unsupported("projection", item))
            }
            [SelectItem::UnnamedExpr(syntax::Expr::Function(_))] => {
                Err(Error::refused("Aggregate expressions must have column aliases"))
            }
            [SelectItem::ExprWithAlias { expr: syntax::Expr::Function(function), alias }] => {
                match is_count_star(function) {
                    true => Ok(Projection::Count(alias.value.clone())),
                    false => Err(self.unsupported("aggregate function", function)),
                }
            }
            _ => items.iter().map(|item| self.projected(item)).collect::<Result<_>>().map(Projection::Columns),
        }
    }

    fn projected(&self, item: &SelectItem) -> Result<(ColumnRef, String)> {
        let (expr, alias) = match item {
            SelectItem::UnnamedExpr(expr) => (expr, None),
            SelectItem::ExprWithAlias { expr, alias } => (expr, Some(&alias.value)),
            _ => return Err(Error::refused("Mixed wildcard projections are not supported")),
        };
        let column = column(expr).ok_or_else(|| self.unsupported("projection expression", expr))?;
        let heading = alias.unwrap_or(&column.name).clone();
        Ok((column, heading))
    }

    fn tables(&self, from: &[syntax::TableWithJoins]) -> Result<Vec<TableRef>> {
        let from = match from {
            [] => return Err(Error::refused("A FROM clause is required")),
            [from] => from,
            _ => return Err(Error::refused("Implicit joins are not supported")),
        };
        let mut tables = vec![self.table(&from.relation)?];
        for join in &from.joins {
            let table = self.table(&join.relation)?;
            let on = match &join.join_operator {
                JoinOperator::CrossJoin | JoinOperator::Inner(JoinConstraint::None) => None,
                JoinOperator::Inner(JoinConstraint::On(
                    on @ syntax::Expr::BinaryOp { left, op: syntax::BinaryOperator::Eq, right },
                )) if column(left).is_some() && column(right).is_some() => Some(self.condition(on)?),
                _ => return Err(Error::refused("Non-inner joins are not supported")),
            };
            tables.push(TableRef { on, ..table });
        }
        match tables.iter().find(|table| tables.len() > 1 && !table.args.is_empty()) {
            Some(TableRef { name, .. }) => Err(Error::refused(format!(
                "Unsupported view call in a JOIN: `{name}`. A view that takes arguments can only be queried by itself"
            ))),
            None => Ok(tables),
        }
    }

    fn table(&self, table: &syntax::TableFactor) -> Result<TableRef> {
        match table {
            syntax::TableFactor::Table { name, alias, args, with_hints, version: None, partitions }
                if with_hints.is_empty()
                    && partitions.is_empty()
                    && alias.as_ref().is_none_or(|alias| alias.columns.is_empty()) =>
            {
                let name = dotted(&name.0);
                let alias = alias.as_ref().map_or(&name, |alias| &alias.name.value).clone();
                let args = args.iter().flatten().map(|arg| self.view_arg(arg)).collect::<Result<_>>()?;
                Ok(TableRef { name, alias, args, on: None })
            }
            _ => Err(self.unsupported("FROM expression", table)),
        }
    }

    fn view_arg(&self, arg: &FunctionArg) -> Result<Literal> {
        let (refusal, kind) = match arg {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => match self.literal(expr, "view argument") {
                Err(refusal) if !matches!(expr, syntax::Expr::Value(_)) => (refusal, "literals"),
                read => return read,
            },
            _ => (self.unsupported("view argument", arg), "positional literals"),
        };
        Err(Error::refused(format!("{refusal}. View arguments must be {kind}")))
    }
}
