//! Patterns, and the locals that they declare.

use super::Checker;
use super::path::Value;
use crate::defs::{DefKind, Namespace, Res};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, PatternKind as Syntax, Shape, Span};
use crate::tree::{BindingMode, ExprId, ExprKind, Local, LocalId, Pattern, PatternId, PatternKind};
use crate::types::{Head, Ty, TyKind};

#[derive(Default)]
struct Bindings {
    /// Those of the alternative that is being checked.
    current: Vec<(Ident, LocalId)>,
    /// Those of all alternatives, which share their locals.
    all: Vec<(Ident, LocalId)>,
}

/// What a part of a pattern is matched against.
#[derive(Clone)]
struct Subject {
    ty: Ty,
    /// How a plain name binds, after the references that were looked through.
    mode: BindingMode,
}

impl Subject {
    fn part(&self, ty: Ty) -> Subject {
        Subject { ty, mode: self.mode }
    }
}

impl Checker<'_> {
    /// Checks a whole pattern, and brings its bindings into scope.
    pub(super) fn declare(&mut self, pattern: &ast::Pattern, ty: &Ty) -> Checked<PatternId> {
        let mut bindings = Bindings::default();
        let id = self.pattern(pattern, &Subject { ty: ty.clone(), mode: BindingMode::Move }, &mut bindings)?;
        self.scope.append(&mut bindings.current);
        Ok(id)
    }

    fn add_pattern(&mut self, kind: PatternKind, ty: &Ty, span: Span) -> PatternId {
        self.body.patterns.push(Pattern { kind, ty: ty.clone(), span });
        PatternId(self.body.patterns.len() as u32 - 1)
    }

    fn pattern(&mut self, pattern: &ast::Pattern, subject: &Subject, bindings: &mut Bindings) -> Checked<PatternId> {
        let span = pattern.span;
        let kind = match &pattern.kind {
            Syntax::Wild => PatternKind::Wild,
            Syntax::Ident { name, by_ref: false, mutable: false, sub: None } if self.names_value(name) => {
                let segment = ast::Segment { ident: name.clone(), args: Vec::new(), bindings: Vec::new() };
                let path = ast::Path { global: false, segments: vec![segment], span };
                let value = self.path(&ast::QualifiedPath { qualifier: None, path }, span)?;
                return self.value_pattern(value, subject);
            }
            Syntax::Ident { name, by_ref, mutable, sub } => {
                let (local, mode) = self.bind(name, *by_ref, *mutable, subject, bindings)?;
                let sub = sub.as_deref().filter(|sub| !matches!(sub.kind, Syntax::Rest));
                PatternKind::Bind { local, mode, sub: sub.map(|sub| self.pattern(sub, subject, bindings)).transpose()? }
            }
            Syntax::Value(value) => {
                let value = self.expr(value, None)?;
                return self.value_pattern(value, subject);
            }
            Syntax::Ref { mutable, inner } => {
                let referent = self.fresh();
                self.unify(&subject.ty, &Ty::reference(*mutable, referent.clone()), span)?;
                PatternKind::Deref(self.pattern(inner, &Subject { ty: referent, mode: BindingMode::Move }, bindings)?)
            }
            Syntax::Or(alternatives) => self.alternatives(alternatives, subject, bindings)?,
            Syntax::Macro(call) => {
                let expansion = self.items.resolver.expander.pattern(&*self.macro_of(call)?, call)?;
                return self.pattern(&expansion, subject, bindings);
            }
            Syntax::Rest => return Err(Problem::error(span, "`..` patterns are not allowed here")),
            Syntax::Unsupported(what) => return Err(Problem::unsupported(span, *what)),
            _ => {
                return self.through_references(subject, 0, span, &mut |checker, subject| {
                    checker.structure(pattern, subject, bindings)
                });
            }
        };
        Ok(self.add_pattern(kind, &subject.ty, span))
    }

    /// Looks through all but the last `kept` references.
    fn through_references(
        &mut self,
        subject: &Subject,
        kept: usize,
        span: Span,
        check: &mut dyn FnMut(&mut Self, &Subject) -> Checked<PatternKind>,
    ) -> Checked<PatternId> {
        let ty = self.shallow(&subject.ty)?;
        let kind = match ty.referent() {
            Some(referent) if self.reference_depth(&ty) > kept => {
                let is_unique = ty.head() == Head::RefMut && subject.mode != BindingMode::Ref;
                let inner = Subject {
                    ty: referent.clone(),
                    mode: if is_unique { BindingMode::RefMut } else { BindingMode::Ref },
                };
                PatternKind::Deref(self.through_references(&inner, kept, span, check)?)
            }
            _ => check(self, &subject.part(ty.clone()))?,
        };
        Ok(self.add_pattern(kind, &ty, span))
    }

    fn reference_depth(&mut self, ty: &Ty) -> usize {
        self.solver.table.shallow(ty).referent().map_or(0, |referent| 1 + self.reference_depth(referent))
    }

    fn names_value(&self, name: &Ident) -> bool {
        match self.items.resolver.lookup_lexical(self.module, &name.name, Namespace::Value) {
            Some(Res::Variant(..)) => true,
            Some(Res::Def(id)) => matches!(self.items.def(id).kind, DefKind::Const(_) | DefKind::Adt(_)),
            Some(Res::Unknown(_)) => name.name.starts_with(char::is_uppercase),
            _ => false,
        }
    }

    fn bind(
        &mut self,
        name: &Ident,
        by_ref: bool,
        mutable: bool,
        subject: &Subject,
        bindings: &mut Bindings,
    ) -> Checked<(LocalId, BindingMode)> {
        let mode = match (by_ref, mutable) {
            (true, true) => BindingMode::RefMut,
            (true, false) => BindingMode::Ref,
            (false, true) => BindingMode::Move,
            (false, false) => subject.mode,
        };
        let ty = if mode == BindingMode::Move {
            subject.ty.clone()
        } else {
            Ty::reference(mode == BindingMode::RefMut, subject.ty.clone())
        };
        let is_same = |(other, _): &&(Ident, LocalId)| other.name == name.name && other.mark == name.mark;
        if bindings.current.iter().any(|bound| is_same(&bound)) {
            return Err(Problem::error(
                name.span,
                format!("`{}` is bound more than once in the same pattern", name.name),
            ));
        }
        let local = match bindings.all.iter().find(is_same) {
            Some(&(_, local)) => self.unify(&self.body[local].ty.clone(), &ty, name.span).map(|()| local)?,
            None => {
                self.body.locals.push(Local {
                    name: name.name.clone(),
                    ty,
                    is_mutable: mutable && !by_ref,
                    span: name.span,
                });
                let local = LocalId(self.body.locals.len() as u32 - 1);
                bindings.all.push((name.clone(), local));
                local
            }
        };
        bindings.current.push((name.clone(), local));
        Ok((local, mode))
    }

    fn alternatives(
        &mut self,
        alternatives: &[ast::Pattern],
        subject: &Subject,
        bindings: &mut Bindings,
    ) -> Checked<PatternKind> {
        let (outer, mut first) = (bindings.current.len(), None);
        let mut checked = Vec::new();
        for alternative in alternatives {
            checked.push(self.pattern(alternative, subject, bindings)?);
            let mut bound = bindings.current.split_off(outer);
            bound.sort_by_key(|(_, local)| *local);
            let first: &Vec<_> = first.get_or_insert_with(|| bound.clone());
            if !first.iter().map(|(_, local)| local).eq(bound.iter().map(|(_, local)| local)) {
                return Err(Problem::error(alternative.span, "a variable is not bound in all patterns"));
            }
        }
        bindings.current.extend(first.into_iter().flatten());
        Ok(PatternKind::Or(checked))
    }

    /// A literal, a constant or a variant without fields.
    fn value_pattern(&mut self, value: ExprId, subject: &Subject) -> Checked<PatternId> {
        let (ty, span) = (self.ty_of(value), self.body[value].span);
        let kept = self.reference_depth(&ty);
        self.through_references(subject, kept, span, &mut |checker, subject| {
            let referent = subject.ty.referent().map(|referent| checker.solver.table.shallow(referent));
            let is_slice = referent.is_some_and(|referent| referent.head() == Head::Slice);
            let (kind, is_bytes) = match checker.body[value].kind {
                ExprKind::Record { variant, .. } => (PatternKind::Record { variant, fields: Vec::new() }, false),
                ExprKind::Function | ExprKind::Local(_) | ExprKind::Static(_) => {
                    return Err(Problem::error(span, "expected a unit struct, a unit variant or a constant"));
                }
                ref other => (PatternKind::Value(value), matches!(other, ExprKind::Bytes(_))),
            };
            if !(is_bytes && is_slice) {
                checker.unify(&subject.ty, &ty, span)?;
            }
            Ok(kind)
        })
    }

    /// The patterns that take a value apart, once no reference is in the way.
    fn structure(
        &mut self,
        pattern: &ast::Pattern,
        subject: &Subject,
        bindings: &mut Bindings,
    ) -> Checked<PatternKind> {
        let span = pattern.span;
        let (ty, variant, parts) = match &pattern.kind {
            Syntax::Range { start, end, inclusive } => {
                let mut bound = |value: &Option<Box<ast::Expr>>| {
                    value.as_deref().map(|it| self.coerced(it, &subject.ty)).transpose()
                };
                return Ok(PatternKind::Range { start: bound(start)?, end: bound(end)?, inclusive: *inclusive });
            }
            Syntax::Slice(parts) => return self.list(parts, subject, bindings, span),
            Syntax::Tuple(parts) => {
                let is_open_ended = parts.iter().any(is_rest) && subject.ty.head() == Head::Tuple;
                let count = if is_open_ended { subject.ty.args().len() } else { parts.len() };
                (Ty::new(Head::Tuple, self.solver.table.fresh_args(count)), 0, positions(parts, count, span)?)
            }
            Syntax::TupleStruct(path, parts) => {
                let not_a_tuple = || Problem::error(path.path.span, "expected a tuple struct or a tuple variant");
                let Value::Variant(ty, variant) = self.value(path)? else { return Err(not_a_tuple()) };
                let (_, syntax) = self.variant_syntax(&ty, variant, span)?;
                if syntax.shape != Shape::Tuple {
                    return Err(not_a_tuple());
                }
                (ty, variant, positions(parts, syntax.fields.len(), span)?)
            }
            Syntax::Struct { path, fields, has_rest } => {
                let (ty, variant) = self.braced_variant(path)?;
                let indexes = self.field_indexes(&ty, variant, fields.iter().map(|(name, _)| name), span)?;
                if !has_rest {
                    self.require_all_fields(&ty, variant, &indexes, span)?;
                }
                (ty, variant, indexes.into_iter().zip(fields.iter().map(|(_, part)| part)).collect())
            }
            _ => return Err(Problem::unsupported(span, "this pattern")),
        };
        self.unify(&subject.ty, &ty, span)?;
        let mut fields = Vec::new();
        for (index, part) in parts {
            let field = subject.part(self.field_ty(&ty, variant, index, part.span)?);
            fields.push((index as u32, self.pattern(part, &field, bindings)?));
        }
        Ok(PatternKind::Record { variant, fields })
    }

    fn list(
        &mut self,
        parts: &[ast::Pattern],
        subject: &Subject,
        bindings: &mut Bindings,
        span: Span,
    ) -> Checked<PatternKind> {
        let gap = parts.iter().position(is_rest);
        let named = parts.len() - usize::from(gap.is_some());
        if gap.is_none() && self.is_open(&subject.ty) {
            let array = Ty::array(self.fresh(), named);
            self.unify(&subject.ty, &array, span)?;
        }
        let ty = self.settled(&subject.ty, span)?;
        let (element, rest_ty) = match self.solver.table.resolve(&ty).kind() {
            TyKind::Slice(element) => (element.clone(), ty.clone()),
            TyKind::Array(element, length) => {
                let left = match (length.head(), gap) {
                    (Head::Const(length), Some(_)) => (length as usize).saturating_sub(named),
                    _ => 0,
                };
                self.unify(&ty, &Ty::array(element.clone(), named + left), span)?;
                (element.clone(), Ty::array(element.clone(), left))
            }
            _ => {
                return Err(Problem::error(
                    span,
                    format!("expected an array or slice, found `{}`", self.solver.show(&ty)),
                ));
            }
        };
        let mut checked = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            checked.push(match part.kind {
                Syntax::Rest if Some(index) == gap => self.add_pattern(PatternKind::Wild, &rest_ty, part.span),
                _ => self.pattern(
                    part,
                    &subject.part(if Some(index) == gap { &rest_ty } else { &element }.clone()),
                    bindings,
                )?,
            });
        }
        let after = checked.split_off(gap.map_or(parts.len(), |gap| gap + 1));
        let rest = gap.and_then(|_| checked.pop());
        Ok(PatternKind::List { before: checked, rest, after })
    }
}

fn is_rest(pattern: &ast::Pattern) -> bool {
    match &pattern.kind {
        Syntax::Ident { sub: Some(sub), .. } => is_rest(sub),
        kind => matches!(kind, Syntax::Rest),
    }
}

/// Pairs the parts with the fields that they stand for, of `count`.
fn positions(parts: &[ast::Pattern], count: usize, span: Span) -> Checked<Vec<(usize, &ast::Pattern)>> {
    let gap = parts.iter().position(|part| matches!(part.kind, Syntax::Rest));
    let (before, after) = gap.map_or((parts, &[][..]), |gap| (&parts[..gap], &parts[gap + 1..]));
    let named = before.len() + after.len();
    if named > count || (gap.is_none() && named < count) {
        return Err(Problem::error(span, format!("this pattern has {named} fields, but what it matches has {count}")));
    }
    Ok((0..).zip(before).chain((count - after.len()..).zip(after)).collect())
}
