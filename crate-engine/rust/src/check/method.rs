//! Finds the method behind `value.name(..)`, and the item behind `Type::name`.

use super::real_members::Existence;
use super::{Checker, Hint, known};
use crate::items::Lang;
use crate::problem::{Checked, Problem};
use crate::resolve::TraitScope;
use crate::syntax::ast::{self, Ident, Segment, Span};
use crate::traits::may_unify;
use crate::tree::{Coercion, ExprId, ExprKind};
use crate::types::{DefId, Head, TraitRef, Ty};
use rehearsal_host::program::Mistake;

/// How a method is in reach. Where several of one name fit, the earliest rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Inherent,
    /// Of a trait that the type is bounded by.
    Assumed,
    Imported,
    /// Private, or of a trait that is not imported. It can only explain a failure.
    OutOfReach,
}

struct Candidate<'a> {
    member: DefId,
    parent: DefId,
    rank: Rank,
    /// What must match: the receiver's type in a method call, and `Self` in a path.
    pattern: &'a Ty,
}

/// How a receiver becomes the first argument.
struct Adjustment {
    derefs: usize,
    /// `Some(mutable)` if it is borrowed.
    borrow: Option<bool>,
    ty: Ty,
    to_slice: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn method_call(
        &mut self,
        receiver: &ast::Expr,
        method: &Segment,
        args: &[ast::Expr],
        hint: Hint<'_>,
        span: Span,
    ) -> Checked<ExprId> {
        let is_bare_number = matches!(
            &receiver.kind,
            ast::ExprKind::Literal(ast::Literal::Int { suffix, .. } | ast::Literal::Float { suffix, .. }) if suffix.is_empty()
        );
        let receiver = self.expr(receiver, None)?;
        let callee = self.method(receiver, method, is_bare_number)?;
        let signature = self.solver.signature_of(&self.ty_of(callee), method.ident.span)?;
        let signature = signature.ok_or_else(|| Problem::unsupported(span, "this method"))?;
        self.apply(callee, &signature, Some(receiver), args, hint, span)
    }

    /// Adjusts the receiver, and returns the function to call.
    fn method(&mut self, receiver: ExprId, method: &Segment, is_bare_number: bool) -> Checked<ExprId> {
        let (items, name) = (self.items, &method.ident);
        let steps = self.deref_steps(receiver)?;
        let mut candidates = self.candidates(name, &steps, |member| {
            items.def(member).as_fn().filter(|function| function.has_receiver)?;
            items.signature(member).ok()?.params.first()
        });
        let adjustments = self.adjustments(&steps);
        let (in_reach, out_of_reach) = split_by_reach(&mut candidates);
        let mut pick = |candidates: &[Candidate<'a>]| {
            adjustments.iter().find_map(|adjustment| Some((self.first_fit(candidates, &adjustment.ty)?, adjustment)))
        };
        let (index, adjustment, candidate) = match pick(in_reach) {
            Some((index, adjustment)) => (index, adjustment, in_reach),
            None => match (pick(out_of_reach), self.is_trusted(name)) {
                (Some((index, adjustment)), true) => (index, adjustment, out_of_reach),
                (None, _) if let Some(problem) = self.unmet_bound(in_reach, &adjustments, name.span) => {
                    return Err(problem);
                }
                (hidden, _) => {
                    return Err(self.not_found(
                        true,
                        name,
                        &steps,
                        hidden.map(|(index, _)| out_of_reach[index].member),
                    ));
                }
            },
        };
        let candidate = &candidate[index];
        // rustc refuses `2.0.sqrt()`, since it cannot tell whether `f32` or `f64` is meant. It allows the methods of
        // traits.
        if is_bare_number && in_reach.iter().all(|it| it.rank == Rank::Inherent) && !self.is_trusted(name) {
            let message = format!("can't call method `{}` on ambiguous numeric type: give it a suffix", name.name);
            return Err(Problem::error(name.span, message));
        }
        self.dereference(receiver, &steps[1..=adjustment.derefs]);
        if let Some(mutable) = adjustment.borrow {
            self.take_reference(receiver, mutable);
        }
        if adjustment.to_slice {
            self.wrap(receiver, |inner| ExprKind::Coerce(Coercion::Slice, inner), adjustment.ty.clone());
        }
        let parent_args = self.confirm(candidate, &adjustment.ty, name.span)?;
        let args = self.item_args(candidate.member, method, parent_args)?;
        self.item(candidate.member, args, name.span)
    }

    /// At each step: the value itself, then `&` and `&mut` of it. An array ends as a slice.
    fn adjustments(&mut self, steps: &[Ty]) -> Vec<Adjustment> {
        let mut adjustments = Vec::new();
        let borrows = |derefs, ty: &Ty, to_slice| {
            [false, true].map(|mutable| Adjustment {
                derefs,
                borrow: Some(mutable),
                ty: Ty::reference(mutable, ty.clone()),
                to_slice,
            })
        };
        for (derefs, ty) in steps.iter().enumerate() {
            let ty = self.solver.table.resolve(ty);
            match ty.head() {
                _ if self.is_open(&ty) => break,
                // Passing a `&mut` on borrows it again, and so leaves it usable.
                Head::RefMut if derefs + 1 < steps.len() => {
                    adjustments.push(Adjustment {
                        derefs: derefs + 1,
                        borrow: Some(true),
                        ty: ty.clone(),
                        to_slice: false,
                    });
                }
                _ if ty.is_unsized() => {}
                _ => adjustments.push(Adjustment { derefs, borrow: None, ty: ty.clone(), to_slice: false }),
            }
            adjustments.extend(borrows(derefs, &ty, false));
            if ty.head() == Head::Array {
                adjustments.extend(borrows(derefs, &Ty::new(Head::Slice, &ty.args()[..1]), true));
            }
        }
        adjustments
    }

    /// Returns the member, with the arguments of its trait or impl.
    pub(super) fn associated_item(&mut self, ty: &Ty, name: &Ident) -> Checked<(DefId, Vec<Ty>)> {
        let (items, ty) = (self.items, self.solver.table.resolve(ty));
        let steps = std::slice::from_ref(&ty);
        let mut candidates = self.candidates(name, steps, |member| match items.def(member).parent? {
            parent if items.def(parent).is_trait() => items.generics(parent).identity.first(),
            parent => Some(&items.impl_header(parent).ok()?.self_ty),
        });
        let (in_reach, out_of_reach) = split_by_reach(&mut candidates);
        let candidate = match self.first_fit(in_reach, &ty) {
            Some(index) => &in_reach[index],
            None => match self.first_fit(out_of_reach, &ty).map(|index| &out_of_reach[index]) {
                Some(hidden) if self.is_trusted(name) => hidden,
                hidden => return Err(self.not_found(false, name, steps, hidden.map(|it| it.member))),
            },
        };
        Ok((candidate.member, self.confirm(candidate, &ty, name.span)?))
    }

    fn candidates(
        &self,
        name: &Ident,
        steps: &[Ty],
        pattern_of: impl Fn(DefId) -> Option<&'a Ty>,
    ) -> Vec<Candidate<'a>> {
        let items = self.items;
        let assumed: Vec<_> =
            steps.iter().flat_map(|ty| self.solver.assumed_traits(ty)).map(|bound| bound.id).collect();
        let candidate = |member| {
            let parent = items.def(member).parent?;
            let rank = match items.def(parent).is_trait() {
                true if assumed.contains(&parent) => Rank::Assumed,
                true if self.traits().contains(parent) || self.implemented_trait() == Some(parent) => Rank::Imported,
                false if !self.may_be_for(parent, steps) => return None,
                false if self.can_see(items.def(member).visibility, name) => Rank::Inherent,
                _ => Rank::OutOfReach,
            };
            Some(Candidate { member, parent, rank, pattern: pattern_of(member)? })
        };
        items.members_for(&name.name, steps).into_iter().filter_map(candidate).collect()
    }

    pub(super) fn traits(&self) -> TraitScope<'a> {
        TraitScope::new(&self.items.resolver, self.module)
    }

    /// A trait is in scope inside its impls, however they spell it.
    fn implemented_trait(&self) -> Option<DefId> {
        Some(self.items.impl_header(self.items.def(self.owner).parent?).ok()?.of_trait.as_ref()?.id)
    }

    fn may_be_for(&self, impl_id: DefId, steps: &[Ty]) -> bool {
        let Ok(header) = self.items.impl_header(impl_id) else { return false };
        !matches!(header.self_ty.head(), Head::Param(_))
            || steps.iter().any(|ty| self.solver.admits(impl_id, &header.self_ty, ty.head()))
    }

    fn first_fit(&mut self, candidates: &[Candidate<'a>], ty: &Ty) -> Option<usize> {
        candidates.iter().position(|candidate| {
            may_unify(candidate.pattern, ty)
                && self.solver.could(|solver| {
                    let args = solver.table.fresh_args(solver.items.generics(candidate.parent).identity.len());
                    solver.table.unify(&candidate.pattern.substitute(&args), ty)
                        && solver.require_bounds(candidate.parent, &args, Span::default()).is_ok()
                })
        })
    }

    /// Why the only method of that name that a struct or enum has does not apply, as when a map's key lacks `Hash`.
    fn unmet_bound(
        &mut self,
        candidates: &[Candidate<'_>],
        adjustments: &[Adjustment],
        span: Span,
    ) -> Option<Box<Problem>> {
        let [only @ Candidate { rank: Rank::Inherent, .. }] = candidates else { return None };
        let receiver = adjustments.iter().find(|adjustment| may_unify(only.pattern, &adjustment.ty))?;
        let is_of_adt = matches!(self.items.impl_header(only.parent).ok()?.self_ty.head(), Head::Adt(_));
        let args = self.confirm(only, &receiver.ty, span).ok()?;
        let problem = self.solver.require_bounds(only.parent, &args, span).and_then(|()| self.solver.solve()).err();
        problem.filter(|_| is_of_adt && !self.traits().may_have_unknown())
    }

    fn confirm(&mut self, candidate: &Candidate<'_>, ty: &Ty, span: Span) -> Checked<Vec<Ty>> {
        let args = self.solver.table.fresh_args(self.items.generics(candidate.parent).identity.len());
        self.unify(&candidate.pattern.substitute(&args), ty, span)?;
        Ok(args.iter().map(|arg| self.solver.table.shallow(arg)).collect())
    }

    /// `hidden` is a member that would fit, but is private or of a trait that is not in scope.
    fn not_found(&mut self, is_method_call: bool, name: &Ident, steps: &[Ty], hidden: Option<DefId>) -> Box<Problem> {
        let noun = if is_method_call { "method" } else { "function or constant" };
        // The library's macros call its own helpers, which the real crates know nothing of.
        let existence = match self.is_trusted(name) {
            true => Existence::Undecided,
            false => self.existence(&name.name, steps, is_method_call),
        };
        let (items, Ident { name, span, .. }) = (self.items, name);
        if let Some(problem) = steps.iter().find_map(|ty| known(ty, *span).err()) {
            return problem;
        }
        let shown = self.solver.show(&steps[0]);
        let is_certain = !self.traits().may_have_unknown() && !self.solver.is_exhausted();
        let is_complete = match existence {
            Existence::Absent => true,
            Existence::Undecided => steps.iter().all(|ty| self.has_only_known_members(ty)),
            Existence::Lacking => false,
        };
        match hidden.map(|member| (member, items.defs.trait_of(member))) {
            Some((_, Some(trait_id))) if is_certain && (is_complete || items.defs.is_fully_known(trait_id)) => {
                let needed = items.defs.path_of(trait_id);
                Problem::error(
                    *span,
                    format!("no {noun} named `{name}` found for `{shown}`: the trait `{needed}` is not in scope"),
                )
                .because(Mistake::NotImported { path: needed })
            }
            Some((member, None)) if is_complete && !items.defs.is_library(member) => {
                Problem::error(*span, format!("`{name}` is private"))
            }
            _ if is_certain && is_complete => {
                Problem::error(*span, format!("no {noun} named `{name}` found for `{shown}`"))
                    .because_absent(name, &shown)
            }
            _ => Problem::unsupported(*span, format!("the {noun} `{name}` of `{shown}`")),
        }
    }

    /// Whether the library, or the user's source, declares every method of the type. Of std's iterators it does not.
    pub(super) fn has_only_known_members(&mut self, ty: &Ty) -> bool {
        match ty.head() {
            Head::Ref | Head::RefMut | Head::Tuple => true,
            _ if self.solver.is_impl_iterator(ty) => true,
            Head::Adt(adt) if self.items.lang.is_any(adt, &[Lang::Option, Lang::Result]) => true,
            Head::Adt(adt) if self.items.defs.is_fully_known(adt) => {
                !self.solver.may_hold(&TraitRef::new(self.items.lang.id(Lang::Iterator), [ty.clone()]))
            }
            _ => false,
        }
    }
}

fn split_by_reach<'c, 'a>(candidates: &'c mut [Candidate<'a>]) -> (&'c [Candidate<'a>], &'c [Candidate<'a>]) {
    candidates.sort_by_key(|candidate| candidate.rank);
    candidates.split_at(candidates.partition_point(|candidate| candidate.rank < Rank::OutOfReach))
}
