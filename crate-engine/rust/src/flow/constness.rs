//! What the value of a constant or static, and the body of a `const fn`, may do.

use super::Subject;
use crate::defs::DefKind;
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{DefId, Head, Ty};

pub(super) fn check(subject: &Subject<'_>, evaluated: &[ExprId]) -> Checked<()> {
    let context = match &subject.items.def(subject.def).kind {
        DefKind::Const(_) => "constants",
        DefKind::Static(_) => "statics",
        DefKind::Fn(function) if function.is_const => "constant functions",
        _ => return Ok(()),
    };
    let exprs = evaluated.iter().map(|&id| &subject.body[id]);
    let found = exprs.filter_map(|expr| Some((expr.span, offence(subject, expr)?)));
    match found.min_by_key(|(_, offence)| matches!(offence, Offence::Possible(_))) {
        Some((span, Offence::Certain(what))) => Err(Problem::error(span, format!("cannot {what} in {context}"))),
        Some((span, Offence::Possible(id))) => {
            let name = &subject.items.def(id).name;
            Err(Problem::unsupported(
                span,
                format!("a call of `{name}` in {context}, as it is not known to be `const`"),
            ))
        }
        None => Ok(()),
    }
}

enum Offence {
    Certain(String),
    /// A call of a function that the library does not mark either way.
    Possible(DefId),
}

fn offence(subject: &Subject<'_>, expr: &Expr) -> Option<Offence> {
    let (items, body) = (subject.items, subject.body);
    let is_overloaded = |operand: ExprId| !body[operand].ty.is_scalar() && body[operand].ty.head() != Head::Never;
    let is_built_in_index = |list: &Ty| matches!(list.head(), Head::Array | Head::Slice);
    let what = match expr.kind {
        ExprKind::Call(callee, _) => match body[callee].ty.head() {
            Head::Constructor(..) => return None,
            Head::FnItem(id) => return call(subject, id),
            _ => "call a non-const closure or function pointer",
        },
        ExprKind::For { .. } => "use a `for` loop",
        ExprKind::Try { .. } => "use `?`",
        ExprKind::Not(operand) | ExprKind::Neg(operand) if is_overloaded(operand) => "call a non-const operator",
        ExprKind::Binary(_, left, right) | ExprKind::CompoundAssign(_, left, right)
            if is_overloaded(left) || is_overloaded(right) =>
        {
            "call a non-const operator"
        }
        ExprKind::Index(list, index) if !is_built_in_index(&body[list].ty) || is_overloaded(index) => {
            "call a non-const operator"
        }
        ExprKind::Deref(pointer) if items.lang.args_of(&body[pointer].ty, Lang::Vec).is_some() => {
            "call a non-const `deref`"
        }
        _ => return None,
    };
    Some(Offence::Certain(what.into()))
}

fn call(subject: &Subject<'_>, id: DefId) -> Option<Offence> {
    let (items, def) = (subject.items, subject.items.def(id));
    if def.as_fn()?.is_const {
        None
    } else if items.defs.is_library(id) && items.defs.trait_of(id).is_none() && !def.has_attribute("not_const") {
        Some(Offence::Possible(id))
    } else {
        Some(Offence::Certain(format!("call non-const function `{}`", def.name)))
    }
}
