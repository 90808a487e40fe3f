//! Follows a body in the order of evaluation, and writes down what it does to each place.

use super::closures::Habits;
use super::graph::{Access, Event, Exit, Graph};
use super::place::{Place, Root, Step};
use super::{Subject, permission};
use crate::items::Lang;
use crate::problem::Checked;
use crate::syntax::ast::{BinaryOp, Span};
use crate::tree::{Arm, BindingMode, ExprId, ExprKind, Label, PatternId, PatternKind, Statement};
use crate::types::{Head, Ty};
use rustc_hash::FxHashMap;

pub(super) struct Trace<'a> {
    pub subject: &'a Subject<'a>,
    pub graph: Graph,
    /// The expressions that the body itself evaluates.
    pub outside_closures: Vec<ExprId>,
    pub at: Exit,
    /// The events so far, but for those inside closures that have ended.
    pub events: Vec<Event>,
    pub closures: FxHashMap<u32, Habits>,
    breaks: FxHashMap<Label, Vec<Exit>>,
    continues: FxHashMap<Label, Vec<Exit>>,
    moving_types: FxHashMap<Ty, bool>,
}

/// A guard sees its arm's bindings before anything is moved into them.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Test,
    Take,
}

impl<'a> Trace<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Checked<Trace<'a>> {
        let (graph, outside_closures, at, events, closures, breaks, continues, moving_types) = Default::default();
        let mut trace =
            Trace { subject, graph, outside_closures, at, events, closures, breaks, continues, moving_types };
        trace.function(&subject.body.params, subject.body.value)?;
        Ok(trace)
    }

    /// Starts a path of its own.
    pub fn function(&mut self, params: &[PatternId], value: ExprId) -> Checked<()> {
        self.at = Some(self.graph.add([], None));
        for &param in params {
            self.bind(param, &self.temporary(param), self.subject.body[param].span)?;
        }
        self.value(value)
    }

    /// Like rustc, it takes no notice of code that cannot be reached.
    fn touch(&mut self, access: Access, place: Place, span: Span) -> Checked<()> {
        let event = Event { access, place, span };
        if self.at.is_some() {
            permission::check(self.subject, &event)?;
        }
        self.note(event);
        Ok(())
    }

    pub fn note(&mut self, event: Event) {
        if let (Some(at), Root::Local(_)) = (self.at, event.place.root) {
            self.events.push(event.clone());
            self.at = Some(self.graph.add([at], Some(event)));
        }
    }

    pub fn moves(&mut self, ty: &Ty) -> bool {
        match ty.head() {
            Head::Closure(owner, index) if owner == self.subject.def => {
                self.closures.get(&index).is_some_and(|habits| !habits.is_copy)
            }
            // Passing a `&mut` on usually reborrows it and leaves it usable, so it is never counted as a move.
            Head::Ref | Head::RefMut | Head::Never => false,
            _ if ty.is_scalar() || ty.is_unsized() => false,
            _ => {
                let lacks_copy = || self.subject.lacks(Lang::Copy, std::slice::from_ref(ty));
                *self.moving_types.entry(ty.clone()).or_insert_with(lacks_copy)
            }
        }
    }

    fn take(&mut self, place: Place, span: Span) -> Checked<()> {
        let is_whole_temporary = place.root == Root::Temporary && place.steps.is_empty();
        let access = if !is_whole_temporary && self.moves(&place.ty) { Access::Move } else { Access::Read };
        self.touch(access, place, span)
    }

    fn access(&mut self, access: Access, id: ExprId) -> Checked<()> {
        let place = self.place(id)?;
        self.touch(access, place, self.subject.body[id].span)
    }

    fn place(&mut self, id: ExprId) -> Checked<Place> {
        let body = self.subject.body;
        let ty = &body[id].ty;
        let (base, step) = match body[id].kind {
            ExprKind::Local(local) => return Ok(Place::new(Root::Local(local), ty)),
            ExprKind::Static(id) => return Ok(Place::new(Root::Static(id), ty)),
            ExprKind::Field(base, index) => (base, Step::Field { variant: 0, index }),
            ExprKind::Deref(base) => (base, Step::deref(self.subject, &body[base].ty)),
            ExprKind::Index(base, index) => (base, Step::Index(body[index].ty.clone())),
            _ => return self.value(id).map(|()| Place::new(Root::Temporary, ty)),
        };
        self.outside_closures.push(id);
        let place = self.place(base)?.then(step, ty);
        if let ExprKind::Index(_, index) = body[id].kind {
            self.value(index)?;
        }
        Ok(place)
    }

    fn values(&mut self, ids: impl IntoIterator<Item = ExprId>) -> Checked<()> {
        ids.into_iter().try_for_each(|id| self.value(id))
    }

    fn value(&mut self, id: ExprId) -> Checked<()> {
        let expr = &self.subject.body[id];
        self.outside_closures.push(id);
        self.evaluate(id)?;
        let items = self.subject.items;
        let is_empty_enum =
            matches!(expr.ty.head(), Head::Adt(id) if items.defs.is_enum(id) && items.defs.variants(id).is_empty());
        if expr.ty.head() == Head::Never || is_empty_enum {
            self.at = None;
        }
        Ok(())
    }

    fn evaluate(&mut self, id: ExprId) -> Checked<()> {
        use {BinaryOp::*, ExprKind::*};
        let expr = &self.subject.body[id];
        match expr.kind {
            Int(_) | Float(_) | Str(_) | Bytes(_) | Function | Const(..) | ConstParam(_) => Ok(()),
            Closure => self.closure(expr),
            Local(_) | Static(_) | Field(..) | Deref(_) | Index(..) => {
                self.place(id).and_then(|place| self.take(place, expr.span))
            }
            Borrow { mutable, place } => self.access(if mutable { Access::Borrow } else { Access::Read }, place),
            Call(callee, ref args) => self.call(callee, args),
            Record { ref fields, base, .. } => self.record(id, fields, base),
            Array(ref elements) => self.values(elements.iter().copied()),
            Repeat(operand)
            | Not(operand)
            | Neg(operand)
            | Cast(operand)
            | Coerce(_, operand)
            | Try { operand, .. } => self.value(operand),
            Binary(And | Or, ..) | Let(..) => self.condition(id).map(|failure| self.merge([failure])),
            Binary(Eq | Ne | Lt | Le | Gt | Ge, left, right) => {
                self.access(Access::Read, left).and_then(|()| self.access(Access::Read, right))
            }
            Binary(_, left, right) => self.values([left, right]),
            Assign(target, value) => self.value(value).and_then(|()| self.access(Access::Assign, target)),
            CompoundAssign(_, target, value) => self.value(value).and_then(|()| self.access(Access::Update, target)),
            Block { label, ref statements, tail } => self.block(label, statements, tail),
            If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Match(scrutinee, ref arms) => self.arms(scrutinee, arms),
            Loop(label, body) => self.repeat(label, body, |_| Ok(None)),
            While { label, condition, body } => self.repeat(label, body, |trace| trace.condition(condition)),
            For { label, pattern, iterable, body, .. } => self.iterate(label, pattern, iterable, body),
            Break(label, value) => {
                self.values(value).map(|()| self.breaks.entry(label).or_default().push(self.at.take()))
            }
            Continue(label) => {
                self.continues.entry(label).or_default().push(self.at.take());
                Ok(())
            }
            Return(value) => self.values(value).map(|()| self.at = None),
        }
    }

    fn call(&mut self, callee: ExprId, args: &[ExprId]) -> Checked<()> {
        self.access(self.access_to_call(&self.subject.body[callee].ty), callee)?;
        for &arg in args {
            self.value(arg)?;
        }
        self.check_closure_arguments(callee, args)
    }

    fn record(&mut self, id: ExprId, fields: &[(u32, ExprId)], base: Option<ExprId>) -> Checked<()> {
        self.values(fields.iter().map(|&(_, value)| value))?;
        let Some(base) = base else { return Ok(()) };
        let (record, base) = (&self.subject.body[id], self.place(base)?);
        for (index, ty) in (0..).zip(self.subject.items.field_types(&record.ty, 0)?) {
            if fields.iter().all(|&(given, _)| given != index) && !ty.has_aliases() {
                self.take(base.clone().then(Step::Field { variant: 0, index }, &ty), record.span)?;
            }
        }
        Ok(())
    }

    /// Joins the current path with `others`, as at the end of an `if` and its `else`.
    fn merge(&mut self, others: impl IntoIterator<Item = Exit>) {
        self.at = self.graph.join(others.into_iter().chain([self.at]));
    }

    /// Follows a condition. The current path becomes the one on which it is true, and the paths on which it is false
    /// are returned.
    fn condition(&mut self, id: ExprId) -> Checked<Exit> {
        match self.subject.body[id].kind {
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let failures = [self.condition(left)?, self.condition(right)?];
                Ok(self.graph.join(failures))
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                let failure = self.condition(left)?;
                let success = std::mem::replace(&mut self.at, failure);
                self.condition(right).inspect(|_| self.merge([success]))
            }
            ExprKind::Not(operand) => self.condition(operand).map(|failure| std::mem::replace(&mut self.at, failure)),
            ExprKind::Let(pattern, value) => self.destructure(pattern, value),
            _ => self.value(id).map(|()| self.at),
        }
    }

    fn branch(&mut self, condition: ExprId, then: ExprId, otherwise: Option<ExprId>) -> Checked<()> {
        let failure = self.condition(condition)?;
        self.value(then)?;
        let end = std::mem::replace(&mut self.at, failure);
        self.values(otherwise).map(|()| self.merge([end]))
    }

    fn arms(&mut self, scrutinee: ExprId, arms: &[Arm]) -> Checked<()> {
        let (place, span) = (self.place(scrutinee)?, self.subject.body[scrutinee].span);
        let mut ends = Vec::new();
        for arm in arms {
            let mismatch = self.at;
            self.pattern(arm.pattern, &place, span, Phase::Test)?;
            let refusal = arm.guard.map(|guard| self.condition(guard)).transpose()?.flatten();
            self.pattern(arm.pattern, &place, span, Phase::Take)?;
            self.value(arm.value)?;
            ends.push(self.at);
            self.at = self.graph.join([mismatch, refusal]);
        }
        self.at = self.graph.join(ends);
        Ok(())
    }

    fn block(&mut self, label: Option<Label>, statements: &[Statement], tail: Option<ExprId>) -> Checked<()> {
        for statement in statements {
            match *statement {
                Statement::Expr(expr) => self.value(expr)?,
                Statement::Let { pattern, value: None, .. } => self.declare(pattern)?,
                Statement::Let { pattern, value: Some(value), otherwise } => {
                    let failure = self.destructure(pattern, value)?;
                    let success = std::mem::replace(&mut self.at, failure);
                    self.values(otherwise)?;
                    self.at = success;
                }
            }
        }
        self.values(tail)?;
        let breaks = label.and_then(|label| self.breaks.remove(&label));
        self.merge(breaks.into_iter().flatten());
        Ok(())
    }

    fn iterate(&mut self, label: Label, pattern: PatternId, iterable: ExprId, body: ExprId) -> Checked<()> {
        self.value(iterable)?;
        self.repeat(label, body, |trace| {
            let exhausted = trace.at;
            trace.bind(pattern, &trace.temporary(pattern), trace.subject.body[iterable].span).map(|()| exhausted)
        })
    }

    /// Follows a loop. `start` follows the head of each turn, such as a `while`'s condition, and returns the paths that
    /// leave the loop there.
    fn repeat(&mut self, label: Label, body: ExprId, start: impl FnOnce(&mut Self) -> Checked<Exit>) -> Checked<()> {
        let head = self.at.map(|at| self.graph.add([at], None));
        self.at = head;
        let end = start(self)?;
        self.value(body)?;
        self.graph.close_loop(head, self.continues.remove(&label).into_iter().flatten().chain([self.at]));
        self.at = self.graph.join(self.breaks.remove(&label).into_iter().flatten().chain([end]));
        Ok(())
    }

    /// Follows a pattern. The current path becomes the one on which the value matches, and those on which it does not
    /// are returned.
    fn destructure(&mut self, pattern: PatternId, value: ExprId) -> Checked<Exit> {
        let place = self.place(value)?;
        let mismatch = self.at;
        self.bind(pattern, &place, self.subject.body[value].span).map(|()| mismatch)
    }

    fn temporary(&self, pattern: PatternId) -> Place {
        Place::new(Root::Temporary, &self.subject.body[pattern].ty)
    }

    fn bind(&mut self, pattern: PatternId, place: &Place, span: Span) -> Checked<()> {
        self.pattern(pattern, place, span, Phase::Test)?;
        self.pattern(pattern, place, span, Phase::Take)
    }

    fn declare(&mut self, pattern: PatternId) -> Checked<()> {
        let first = self.graph.nodes.len();
        self.pattern(pattern, &self.temporary(pattern), Span::default(), Phase::Test)?;
        let events = self.graph.nodes[first..].iter_mut().filter_map(|node| node.event.as_mut());
        events.for_each(|event| event.access = Access::Declare);
        Ok(())
    }

    /// `span` is that of the matched expression.
    fn pattern(&mut self, id: PatternId, place: &Place, span: Span, phase: Phase) -> Checked<()> {
        let (body, pattern) = (self.subject.body, &self.subject.body[id]);
        let part = |trace: &mut Self, step, id| trace.pattern(id, &place.clone().then(step, &body[id].ty), span, phase);
        let is_test = match (&pattern.kind, pattern.ty.head()) {
            (PatternKind::Record { .. }, Head::Adt(id)) => self.subject.items.defs.variants(id).len() > 1,
            (kind, _) => matches!(kind, PatternKind::Value(_) | PatternKind::Range { .. }),
        };
        if is_test && phase == Phase::Test {
            self.touch(Access::Inspect, place.clone(), span)?;
        }
        match pattern.kind {
            PatternKind::Wild | PatternKind::Value(_) | PatternKind::Range { .. } => Ok(()),
            PatternKind::Bind { local, mode, sub } => {
                sub.into_iter().try_for_each(|sub| self.pattern(sub, place, span, phase))?;
                match (phase, mode) {
                    (Phase::Test, _) => {
                        self.touch(Access::Bind, Place::new(Root::Local(local), &body[local].ty), pattern.span)
                    }
                    (Phase::Take, BindingMode::Move) => self.take(place.clone(), span),
                    (Phase::Take, BindingMode::Ref) => self.touch(Access::Read, place.clone(), pattern.span),
                    (Phase::Take, BindingMode::RefMut) => self.touch(Access::Borrow, place.clone(), pattern.span),
                }
            }
            PatternKind::Deref(inner) => part(self, Step::deref(self.subject, &pattern.ty), inner),
            PatternKind::Record { variant, ref fields } => {
                fields.iter().try_for_each(|&(index, field)| part(self, Step::Field { variant, index }, field))
            }
            PatternKind::List { ref before, ref rest, ref after } => (before.iter().chain(rest).chain(after))
                .try_for_each(|&element| part(self, Step::Element(element.0), element)),
            PatternKind::Or(ref alternatives) => {
                let (start, mut ends) = (self.at, Vec::new());
                for &alternative in alternatives {
                    self.at = start;
                    self.pattern(alternative, place, span, phase)?;
                    ends.push(self.at);
                }
                self.at = self.graph.join(ends);
                Ok(())
            }
        }
    }
}
