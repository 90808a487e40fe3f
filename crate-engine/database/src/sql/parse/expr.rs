//! Conditions and literals.

use super::{Reader, dotted};
use crate::sql::ast::{ColumnRef, Comparison, Expr, Literal};
use crate::sql::{Error, Result};
use sqlparser::ast::{self as syntax, BinaryOperator, UnaryOperator};

/// The server's limit on the depth of a condition.
const MAX_DEPTH: usize = 1_600;

pub fn too_deep() -> Error {
    Error::refused("Recursion limit exceeded, `sql-parser::parse_expr`")
}

pub fn column(expr: &syntax::Expr) -> Option<ColumnRef> {
    match expr {
        syntax::Expr::Identifier(name) => Some(ColumnRef { table: None, name: name.value.clone() }),
        syntax::Expr::CompoundIdentifier(parts) => {
            let (name, table) = parts.split_last()?;
            Some(ColumnRef { table: Some(dotted(table)), name: name.value.clone() })
        }
        _ => None,
    }
}

impl Reader {
    pub(super) fn condition(&self, expr: &syntax::Expr) -> Result<Expr> {
        self.expr(expr, 0)
    }

    fn expr(&self, expr: &syntax::Expr, depth: usize) -> Result<Expr> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        match expr {
            syntax::Expr::Nested(inner) => self.expr(inner, depth + 1),
            syntax::Expr::Value(syntax::Value::Placeholder(name)) if name == ":sender" => Ok(Expr::Sender),
            syntax::Expr::BinaryOp { op: op @ BinaryOperator::And, .. } => self.chain(expr, op, depth).map(Expr::And),
            syntax::Expr::BinaryOp { op: op @ BinaryOperator::Or, .. } => self.chain(expr, op, depth).map(Expr::Or),
            syntax::Expr::BinaryOp { left, op, right } => {
                // `a + b + c + ...` leans left without brackets, so only this check bounds the recursion.
                if !self.can_quote && matches!(**left, syntax::Expr::BinaryOp { .. }) {
                    return Err(too_deep());
                }
                let (left, right) = (self.expr(left, depth + 1)?, self.expr(right, depth + 1)?);
                Ok(Expr::Compare(left.into(), self.comparison(op)?, right.into()))
            }
            _ => match column(expr) {
                Some(column) => Ok(Expr::Column(column)),
                None => self.literal(expr, "expression").map(Expr::Literal),
            },
        }
    }

    /// The operands of `a OR b OR c`, which the parser nests to the left.
    fn chain(&self, mut expr: &syntax::Expr, link: &BinaryOperator, mut depth: usize) -> Result<Vec<Expr>> {
        let mut operands = Vec::new();
        while let syntax::Expr::BinaryOp { left, op, right } = expr
            && op == link
        {
            depth += 1;
            operands.push((&**right, depth));
            expr = left;
        }
        operands.push((expr, depth));
        operands.into_iter().rev().map(|(operand, depth)| self.expr(operand, depth)).collect()
    }

    fn comparison(&self, op: &BinaryOperator) -> Result<Comparison> {
        Ok(match op {
            BinaryOperator::Eq => Comparison::Equal,
            BinaryOperator::NotEq => Comparison::NotEqual,
            BinaryOperator::Lt => Comparison::Less,
            BinaryOperator::LtEq => Comparison::LessOrEqual,
            BinaryOperator::Gt => Comparison::Greater,
            BinaryOperator::GtEq => Comparison::GreaterOrEqual,
            _ => return Err(self.unsupported("binary operator", op)),
        })
    }

    /// A literal, with its sign. Anything else is an unsupported `role`.
    pub(super) fn literal(&self, expr: &syntax::Expr, role: &str) -> Result<Literal> {
        match expr {
            syntax::Expr::Value(syntax::Value::Boolean(value)) => Ok(Literal::Bool(*value)),
            syntax::Expr::Value(syntax::Value::Number(digits, _)) => Ok(Literal::Number(digits.clone())),
            syntax::Expr::Value(syntax::Value::SingleQuotedString(text)) => Ok(Literal::Text(text.clone())),
            syntax::Expr::Value(syntax::Value::HexStringLiteral(digits)) => Ok(Literal::Hex(digits.clone())),
            syntax::Expr::Value(other) => Err(self.unsupported("literal expression", other)),
            syntax::Expr::UnaryOp { op: sign @ (UnaryOperator::Plus | UnaryOperator::Minus), expr: operand } => {
                match &**operand {
                    syntax::Expr::Value(syntax::Value::Number(digits, _)) => {
                        Ok(Literal::Number(format!("{sign}{digits}")))
                    }
                    _ => Err(self.unsupported(role, expr)),
                }
            }
            _ => Err(self.unsupported(role, expr)),
        }
    }
}
