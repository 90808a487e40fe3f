//! Works out the integers that types depend on: array lengths, const arguments and discriminants.

use super::TypeScope;
use crate::defs::{DefKind, Namespace, Res};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, BinaryOp, ExprKind, Literal, Span, UnaryOp};
use crate::types::{DefId, Head, IntTy, Ty, TyKind};

impl TypeScope<'_> {
    pub fn const_arg(&mut self, expr: &ast::Expr) -> Checked<Ty> {
        match &expr.kind {
            ExprKind::Block(_, ast::Block { statements, tail: Some(tail), .. }) if statements.is_empty() => {
                return self.const_arg(tail);
            }
            ExprKind::Path(qualified) if qualified.path.segments.len() == 1 => {
                if let Some(param) = self.local_type(&qualified.path)? {
                    return Ok(param);
                }
            }
            ExprKind::Underscore if let Some(infer) = &mut self.infer => return Ok(infer()),
            _ => {}
        }
        match self.integer(expr) {
            Ok(value) => Ok(Ty::simple(Head::Const(value as i64))),
            Err(problem) if problem.is_error() => Err(problem),
            Err(problem) => Ok(Ty::unknown(problem.message)),
        }
    }

    pub fn constant_value(&self, id: DefId, span: Span) -> Checked<i128> {
        let items = self.items.owner(id);
        let DefKind::Const(constant) = &items.def(id).kind else { return Err(too_hard(span)) };
        let value = constant.value.as_ref().ok_or_else(|| too_hard(span))?;
        let value = items.nested(span, || TypeScope::of_item(items, id).integer(value))?;
        Ok(wrap(value, items.type_of(id)?))
    }

    pub fn integer(&mut self, expr: &ast::Expr) -> Checked<i128> {
        let value = match &expr.kind {
            ExprKind::Literal(Literal::Int { value, .. }) => i128::try_from(*value).ok(),
            ExprKind::Literal(Literal::Bool(value)) => Some((*value).into()),
            ExprKind::Literal(Literal::Byte(value)) => Some((*value).into()),
            ExprKind::Literal(Literal::Char(value)) => Some(u32::from(*value).into()),
            ExprKind::Unary(UnaryOp::Neg, inner) => self.integer(inner)?.checked_neg(),
            ExprKind::Binary(op, left, right) => arithmetic(*op, self.integer(left)?, self.integer(right)?),
            ExprKind::Cast(inner, ty) => {
                let ty = self.ty(ty)?;
                Some(wrap(self.integer(inner)?, &ty)).filter(|_| matches!(ty.head(), Head::Int(_)))
            }
            ExprKind::Block(_, ast::Block { statements, tail: Some(tail), .. }) if statements.is_empty() => {
                Some(self.integer(tail)?)
            }
            ExprKind::Path(path) => self.named_integer(path)?,
            ExprKind::MethodCall { receiver, method, args } => match (&*method.ident.name, &args[..]) {
                ("len", []) => self.length(receiver)?,
                ("pow", [exponent]) => {
                    let base = self.integer(receiver)?;
                    u32::try_from(self.integer(exponent)?).ok().and_then(|exponent| base.checked_pow(exponent))
                }
                _ => None,
            },
            _ => None,
        };
        value.ok_or_else(|| too_hard(expr.span))
    }

    fn named_integer(&mut self, qualified: &ast::QualifiedPath) -> Checked<Option<i128>> {
        if let Some(id) = self.constant(qualified)? {
            return self.constant_value(id, qualified.path.span).map(Some);
        }
        let segments = &qualified.path.segments;
        let (Some(last), 2..) = (segments.last(), segments.len()) else { return Ok(None) };
        Ok(match (self.qualified_path(qualified, segments.len() - 1, false)?.kind(), &*last.ident.name) {
            (TyKind::Int(ty), "MAX") => i128::try_from(ty.max()).ok(),
            (TyKind::Int(ty), "MIN") => Some(ty.min()),
            (TyKind::Int(ty), "BITS") => Some(ty.bits().into()),
            (TyKind::Adt(adt, _), name) => match self.items.defs.variant_named(adt, name) {
                Some(Res::Variant(_, index)) => Some(self.items.discriminants(adt)?[index as usize]),
                _ => None,
            },
            _ => None,
        })
    }

    /// The free constant, or the inherent one of a struct or enum, that a path names.
    fn constant(&mut self, qualified: &ast::QualifiedPath) -> Checked<Option<DefId>> {
        let (items, path) = (self.items, &qualified.path);
        let count = path.segments.len();
        if qualified.qualifier.is_none() && self.local_type(path)?.is_none() {
            match items.resolver.resolve(self.module, path, Namespace::Value)? {
                (Res::Def(id), used) if used == count => return Ok(Some(id)),
                (Res::Def(id), _) if !items.def(id).is_trait() => {}
                _ => return Ok(None),
            }
        }
        let (Some(last), 2..) = (path.segments.last(), count) else { return Ok(None) };
        let ty = self.qualified_path(qualified, count - 1, false)?;
        let is_on_type = |impl_id| items.impl_header(impl_id).is_ok_and(|header| header.self_ty == ty);
        Ok(items.members_named(&last.ident.name).find(|&id| items.def(id).parent.is_some_and(is_on_type)))
    }

    pub(super) fn length(&mut self, list: &ast::Expr) -> Checked<Option<i128>> {
        Ok(match &list.kind {
            ExprKind::Array(elements) => Some(elements.len() as i128),
            ExprKind::Literal(Literal::Str(text)) => Some(text.len() as i128),
            ExprKind::Literal(Literal::Bytes(bytes)) => Some(bytes.len() as i128),
            ExprKind::Repeat(_, length) => Some(self.integer(length)?),
            ExprKind::Borrow { inner, .. } => self.length(inner)?,
            ExprKind::Path(path) => {
                let items = self.items;
                let Some(id) = self.constant(path)? else { return Ok(None) };
                let (DefKind::Const(constant) | DefKind::Static(constant)) = &items.def(id).kind else {
                    return Ok(None);
                };
                let Some(value) = &constant.value else { return Ok(None) };
                items.nested(list.span, || TypeScope::of_item(items.owner(id), id).length(value))?
            }
            _ => None,
        })
    }
}

fn arithmetic(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div => left.checked_div(right),
        BinaryOp::Rem => left.checked_rem(right),
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::Shl => left.checked_shl(right.try_into().ok()?),
        BinaryOp::Shr => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

fn wrap(value: i128, ty: &Ty) -> i128 {
    match ty.head() {
        Head::Int(ty) if ty.is_signed() => value << (128 - ty.bits()) >> (128 - ty.bits()),
        Head::Int(ty) if ty != IntTy::U128 => value & ty.max() as i128,
        _ => value,
    }
}

fn too_hard(span: Span) -> Box<Problem> {
    Problem::unsupported(span, "a length or discriminant that is more than arithmetic on constants")
}
