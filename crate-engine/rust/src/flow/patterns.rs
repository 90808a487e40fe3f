//! Checks that a `match` covers every value, and that a pattern with no alternative cannot fail.

use super::Subject;
use super::coverage::{self, Constructor, Numbers, Shape, TooComplex};
use crate::items::TypeScope;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Span;
use crate::tree::{ExprId, ExprKind, PatternId, PatternKind, Statement};
use crate::types::{DefId, Head, Ty};

pub(super) fn check(subject: &Subject<'_>) -> Checked<()> {
    let body = subject.body;
    for pattern in &body.patterns {
        if let PatternKind::Range { start, end, inclusive } = pattern.kind
            && Reader::new(subject).range(&pattern.ty, start, end, inclusive).is_some_and(|range| range.is_empty())
        {
            return Err(Problem::error(pattern.span, "lower bound for range pattern must be less than upper bound"));
        }
    }
    let irrefutable = |pattern: PatternId, place: &str| {
        cover(subject, &[pattern], &body[pattern].ty, body[pattern].span, &format!("refutable pattern in {place}"))
    };
    let mut params = body.params.iter().chain(body.closures.iter().flat_map(|closure| &closure.params));
    params.try_for_each(|&param| irrefutable(param, "function argument"))?;
    body.exprs.iter().try_for_each(|expr| match &expr.kind {
        ExprKind::Match(scrutinee, arms) => {
            let unguarded: Vec<_> = arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| arm.pattern).collect();
            cover(subject, &unguarded, &body[*scrutinee].ty, body[*scrutinee].span, "non-exhaustive patterns")
        }
        ExprKind::For { pattern, .. } => irrefutable(*pattern, "`for` loop binding"),
        ExprKind::Block { statements, .. } => statements.iter().try_for_each(|statement| match statement {
            Statement::Let { pattern, otherwise: None, .. } => irrefutable(*pattern, "local binding"),
            _ => Ok(()),
        }),
        _ => Ok(()),
    })
}

fn cover(subject: &Subject<'_>, patterns: &[PatternId], ty: &Ty, span: Span, mistake: &str) -> Checked<()> {
    let mut reader = Reader::new(subject);
    let shapes: Vec<_> = patterns.iter().map(|&pattern| reader.shape(pattern)).collect();
    match coverage::uncovered(subject.items, &shapes, ty) {
        Ok(None) => Ok(()),
        Ok(Some(_)) if reader.is_unsure => {
            Err(Problem::unsupported(span, "a match that relies on such constants alone"))
        }
        Ok(Some(example)) => Err(Problem::error(span, format!("{mistake}: `{example}` not covered"))),
        Err(TooComplex) => Err(Problem::unsupported(span, "a match that is too intricate to check")),
    }
}

/// Reduces patterns to what they match.
struct Reader<'a> {
    subject: &'a Subject<'a>,
    /// A pattern named a constant whose value is not known here. It was taken to match nothing, so a gap in the arms
    /// may not be real.
    is_unsure: bool,
}

impl<'a> Reader<'a> {
    fn new(subject: &'a Subject<'a>) -> Self {
        Reader { subject, is_unsure: false }
    }

    fn shape(&mut self, id: PatternId) -> Shape {
        let pattern = &self.subject.body[id];
        let ty = &pattern.ty;
        let shape = match &pattern.kind {
            PatternKind::Wild | PatternKind::Bind { sub: None, .. } => Some(Shape::Any),
            PatternKind::Bind { sub: Some(sub), .. } => Some(self.shape(*sub)),
            PatternKind::Or(alternatives) => {
                Some(Shape::OneOf(alternatives.iter().map(|&it| self.shape(it)).collect()))
            }
            PatternKind::Deref(inner) => Some(self.built(ty, Constructor::Variant(0), [(0, *inner)])),
            PatternKind::Record { variant, fields } => {
                let fields = fields.iter().map(|&(index, field)| (index as isize, field));
                Some(self.built(ty, Constructor::Variant(*variant), fields))
            }
            PatternKind::List { before, rest, after } => {
                let list = Constructor::List { before: before.len(), after: rest.map(|_| after.len()) };
                let from_end = (-(after.len() as isize)..).zip(after.iter().copied());
                Some(self.built(ty, list, (0..).zip(before.iter().copied()).chain(from_end)))
            }
            PatternKind::Value(value) => self.value(ty, *value),
            PatternKind::Range { .. } if matches!(ty.head(), Head::Float(_)) => Some(Shape::NOTHING),
            PatternKind::Range { start, end, inclusive } => {
                self.range(ty, *start, *end, *inclusive).map(|range| self.built(ty, Constructor::Numbers(range), []))
            }
        };
        self.is_unsure |= shape.is_none();
        shape.unwrap_or(Shape::NOTHING)
    }

    fn built(&mut self, ty: &Ty, by: Constructor, parts: impl IntoIterator<Item = (isize, PatternId)>) -> Shape {
        let parts = parts.into_iter().map(|(position, part)| (position, self.shape(part)));
        let parts: Vec<_> = parts.filter(|(_, shape)| !matches!(shape, Shape::Any)).collect();
        let is_enum = matches!(ty.head(), Head::Adt(id) if self.subject.items.defs.is_enum(id));
        if parts.is_empty() && matches!(by, Constructor::Variant(_)) && !is_enum {
            return Shape::Any;
        }
        Shape::Built { ty: ty.clone(), by, parts }
    }

    fn value(&mut self, ty: &Ty, value: ExprId) -> Option<Shape> {
        let items = self.subject.items;
        let by = match ty.without_shared_refs().head() {
            Head::Str | Head::Float(_) => return Some(Shape::NOTHING),
            Head::Slice if matches!(self.subject.body[value].kind, ExprKind::Bytes(ref it) if !it.is_empty()) => {
                return Some(Shape::NOTHING);
            }
            Head::Adt(id)
                if ty.referent().is_none() && items.defs.variants(id).iter().all(|it| it.fields.is_empty()) =>
            {
                let discriminant = self.integer(value)?;
                Constructor::Variant(items.discriminants(id).ok()?.iter().position(|&it| it == discriminant)? as u32)
            }
            _ => Constructor::Numbers(self.range(ty, Some(value), Some(value), true)?),
        };
        Some(self.built(ty, by, []))
    }

    fn range(&self, ty: &Ty, start: Option<ExprId>, end: Option<ExprId>, inclusive: bool) -> Option<Numbers> {
        let all = coverage::numbers_of(ty)?;
        let bound = |expr: ExprId| match self.subject.body[expr].kind {
            ExprKind::Const(id, _) if self.is_library_constant(id, "MIN") => Some(*all.start()),
            ExprKind::Const(id, _) if self.is_library_constant(id, "MAX") => Some(*all.end()),
            _ => self.integer(expr).map(|value| coverage::rank(value, ty)),
        };
        let first = start.map_or(Some(*all.start()), bound)?;
        let last = end.map_or(Some(*all.end()), |end| bound(end)?.checked_sub(u128::from(!inclusive)))?;
        Some(first..=last)
    }

    fn is_library_constant(&self, id: DefId, name: &str) -> bool {
        self.subject.items.defs.is_library(id) && &*self.subject.items.def(id).name == name
    }

    fn integer(&self, expr: ExprId) -> Option<i128> {
        let (items, expr) = (self.subject.items, &self.subject.body[expr]);
        match expr.kind {
            ExprKind::Int(value) => Some(value as i128),
            ExprKind::Const(id, _) if items.defs.trait_of(id).is_none() => {
                TypeScope::of_item(items, self.subject.def).constant_value(id, expr.span).ok()
            }
            _ => None,
        }
    }
}
