//! The lints on numbers that rustc denies unless it is told otherwise.

use super::Subject;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::BinaryOp;
use crate::tree::{Expr, ExprKind};
use crate::types::Head;

pub(super) fn check(subject: &Subject<'_>) -> Checked<()> {
    let mut offences = subject.body.exprs.iter().filter_map(|expr| Some((expr.span, offence(subject, expr)?)));
    match offences.find(|(_, (lint, _))| !subject.items.resolver.expander.may_allow(lint)) {
        Some((span, (_, message))) => Err(Problem::error(span, message)),
        None => Ok(()),
    }
}

/// The lint's name, and its message.
fn offence(subject: &Subject<'_>, expr: &Expr) -> Option<(&'static str, String)> {
    match (&expr.kind, expr.ty.head()) {
        (&ExprKind::Int(value), Head::Int(ty)) if value > ty.max() && !(ty.min()..0).contains(&(value as i128)) => {
            Some(("overflowing_literals", format!("literal out of range for `{}`", ty.name())))
        }
        (&ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor), Head::Int(_))
            if matches!(subject.body[divisor].kind, ExprKind::Int(0)) =>
        {
            Some(("unconditional_panic", "this operation will panic at runtime: it divides by zero".into()))
        }
        _ => None,
    }
}
