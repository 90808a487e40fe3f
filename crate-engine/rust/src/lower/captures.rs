//! What a closure captures, and how.

use super::facts::Fact;
use super::patterns::borrows_mutably;
use super::{Linker, internal};
use crate::problem::Checked;
use crate::syntax::ast::Span;
use crate::tree::{Body, Closure, ExprId, ExprKind, LocalId, PatternId, Statement};
use crate::types::{Head, Ty};
use std::rc::Rc;

pub(super) struct Capture {
    pub local: LocalId,
    pub ty: Ty,
    pub mode: CaptureMode,
}

/// How a closure holds a capture. A call works on a copy of the closure, so what the closure changes must live outside
/// it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaptureMode {
    /// A `&T`, which is the value.
    Shared,
    Moved,
    /// A `&mut` to the variable.
    Place,
    /// A `&mut` to a cell of the closure's own, into which the variable was moved.
    Cell,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    /// Moved, unless its type is `Copy`.
    Consumed,
    Changed,
}

impl Linker {
    pub(super) fn captures_of(&self, ty: &Ty) -> Checked<Rc<[Capture]>> {
        if let Some(known) = self.captures.borrow().get(ty) {
            return Ok(known.clone());
        }
        let not_a_closure = || internal(Span::default(), "a closure");
        let (Head::Closure(def, index), [args @ .., _]) = (ty.head(), ty.args()) else { return Err(not_a_closure()) };
        let body = self.instances.body(def, args)?;
        let closure = body.closures.get(index as usize).ok_or_else(not_a_closure)?;
        let mut captures: Vec<Capture> = Vec::new();
        let uses = outer_uses(&body, closure);
        for &(local, _) in &uses {
            if captures.iter().any(|capture| capture.local == local) {
                continue;
            }
            let ty = self.instances.concrete(&body[local].ty, args, body[local].span)?;
            let is_consumed =
                || uses.contains(&(local, Use::Consumed)) && ty.head() != Head::RefMut && !self.holds(Fact::Copy, &ty);
            let mode = match (closure.is_move || is_consumed(), uses.contains(&(local, Use::Changed))) {
                (false, false) => CaptureMode::Shared,
                (true, false) => CaptureMode::Moved,
                (false, true) => CaptureMode::Place,
                (true, true) => CaptureMode::Cell,
            };
            captures.push(Capture { local, ty, mode });
        }
        Ok(self.captures.borrow_mut().entry(ty.clone()).or_insert(captures.into()).clone())
    }

    /// Whether a capture leaves its closure `Copy`.
    pub(super) fn copies(&self, capture: &Capture) -> bool {
        match capture.mode {
            CaptureMode::Shared => true,
            CaptureMode::Place => false,
            CaptureMode::Moved | CaptureMode::Cell => self.holds(Fact::Copy, &capture.ty),
        }
    }
}

/// Each use in a closure of a local that is declared outside it.
fn outer_uses(body: &Body, closure: &Closure) -> Vec<(LocalId, Use)> {
    let (mut uses, mut pending) = (Vec::new(), vec![(closure.value, Use::Consumed)]);
    while let Some((expr, how)) = pending.pop() {
        match body[expr].kind {
            ExprKind::Local(local) => uses.push((local, how)),
            ExprKind::Closure => {
                if let Head::Closure(_, index) = body[expr].ty.head()
                    && let Some(inner) = body.closures.get(index as usize)
                {
                    let seen_outside = |(local, how)| (local, if inner.is_move { Use::Consumed } else { how });
                    uses.extend(outer_uses(body, inner).into_iter().map(seen_outside));
                }
            }
            _ => add_operands(body, expr, how, &mut pending),
        }
    }
    uses.retain(|(local, _)| !closure.locals.contains(local));
    uses
}

fn add_operands(body: &Body, expr: ExprId, how: Use, pending: &mut Vec<(ExprId, Use)>) {
    let of_part = if how == Use::Changed { Use::Changed } else { Use::Read };
    let matched = |pattern: PatternId| if borrows_mutably(body, pattern) { Use::Changed } else { Use::Read };
    let consumed = |expr: ExprId| (expr, Use::Consumed);
    match body[expr].kind {
        ExprKind::Deref(pointer) if body[pointer].ty.referent().is_some() => pending.push((pointer, Use::Read)),
        ExprKind::Field(whole, _) | ExprKind::Deref(whole) => pending.push((whole, of_part)),
        ExprKind::Index(list, index) => pending.extend([(list, of_part), consumed(index)]),
        ExprKind::Borrow { mutable, place } => pending.push((place, if mutable { Use::Changed } else { Use::Read })),
        ExprKind::Call(callee, ref args) => {
            pending.extend(args.iter().copied().map(consumed).chain([(callee, Use::Read)]))
        }
        ExprKind::Record { ref fields, base, .. } => {
            pending.extend(fields.iter().map(|field| consumed(field.1)).chain(base.map(|base| (base, Use::Read))));
        }
        ExprKind::Array(ref items) => pending.extend(items.iter().copied().map(consumed)),
        ExprKind::Binary(_, left, right) => pending.extend([(left, Use::Read), (right, Use::Read)]),
        ExprKind::Assign(place, value) | ExprKind::CompoundAssign(_, place, value) => {
            pending.extend([(place, Use::Changed), consumed(value)]);
        }
        ExprKind::Repeat(operand)
        | ExprKind::Not(operand)
        | ExprKind::Neg(operand)
        | ExprKind::Cast(operand)
        | ExprKind::Coerce(_, operand)
        | ExprKind::Loop(_, operand)
        | ExprKind::Try { operand, .. } => pending.push(consumed(operand)),
        ExprKind::Break(_, value) | ExprKind::Return(value) => pending.extend(value.map(consumed)),
        ExprKind::Block { ref statements, tail, .. } => {
            for statement in statements {
                match *statement {
                    Statement::Let { pattern, value, otherwise } => {
                        pending.extend(
                            value.map(|value| (value, matched(pattern))).into_iter().chain(otherwise.map(consumed)),
                        );
                    }
                    Statement::Expr(expr) => pending.push(consumed(expr)),
                }
            }
            pending.extend(tail.map(consumed));
        }
        ExprKind::If(condition, then, otherwise) => {
            pending.extend([condition, then].into_iter().chain(otherwise).map(consumed))
        }
        ExprKind::Let(pattern, scrutinee) => pending.push((scrutinee, matched(pattern))),
        ExprKind::Match(scrutinee, ref arms) => {
            let is_changed = arms.iter().any(|arm| borrows_mutably(body, arm.pattern));
            pending.push((scrutinee, if is_changed { Use::Changed } else { Use::Read }));
            pending.extend(arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.value])).map(consumed));
        }
        ExprKind::While { condition: head, body, .. } | ExprKind::For { iterable: head, body, .. } => {
            pending.extend([head, body].map(consumed));
        }
        ExprKind::Int(_)
        | ExprKind::Float(_)
        | ExprKind::Str(_)
        | ExprKind::Bytes(_)
        | ExprKind::Function
        | ExprKind::Const(..)
        | ExprKind::ConstParam(_)
        | ExprKind::Closure
        | ExprKind::Local(_)
        | ExprKind::Static(_)
        | ExprKind::Continue(_) => {}
    }
}
