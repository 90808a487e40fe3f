//! Proves bounds and works out associated types, while inference is still filling the types in.

mod builtin;
mod certainty;
mod project;
mod select;
mod table;

pub use builtin::FnSignature;
pub use select::may_unify;
pub use table::{Table, VarKind};

use super::items::Items;
use super::problem::{Checked, Problem};
use super::syntax::ast::Span;
use super::types::{DefId, Predicate, TraitRef, Ty};
use rustc_hash::FxHashSet;
use select::Candidate;

/// How many impls may lead from a bound to its proof. It is also what bounds the solver's stack.
const MAX_DEPTH: u32 = 96;
/// Steps for one body. Impls can be written so that a search takes exponential time.
const MAX_WORK: u32 = 2_000_000;
/// Each round looks again at every stalled bound, so a body with many of them takes quadratic time.
const MAX_IDLE_LOOKS: u32 = 200_000_000;

pub struct Solver<'a> {
    pub items: &'a Items,
    pub table: Table,
    /// What the enclosing item's bounds let it assume.
    env: Vec<Predicate>,
    pending: Vec<Obligation>,
    /// Bounds without variables that are known to hold.
    proven: FxHashSet<TraitRef>,
    work: u32,
    idle_looks: u32,
    /// How many choices between impls are being tried inside each other.
    choices: u32,
    has_given_up: bool,
}

#[derive(Clone)]
struct Obligation {
    predicate: Predicate,
    cause: Cause,
    /// It was tried as it stands, and waits for its variables.
    is_stalled: bool,
}

#[derive(Clone, Copy)]
struct Cause {
    span: Span,
    depth: u32,
}

/// What makes a bound on concrete types hold.
pub enum Source {
    Impl(DefId, Vec<Ty>),
    /// `Self` is `dyn` of the trait or of a subtrait.
    Object,
    Builtin,
}

enum Failure {
    Unimplemented(TraitRef),
    Mismatch { expected: Ty, found: Ty },
    Declaration(Box<Problem>),
}

type Attempt<T> = Result<T, Failure>;

impl From<Box<Problem>> for Failure {
    fn from(problem: Box<Problem>) -> Failure {
        Failure::Declaration(problem)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Done,
    Stalled,
}

impl Cause {
    fn at(span: Span) -> Cause {
        Cause { span, depth: 0 }
    }

    fn deeper(self) -> Cause {
        Cause { depth: self.depth + 1, ..self }
    }
}

impl<'a> Solver<'a> {
    pub fn new(items: &'a Items, assumed: &[Predicate]) -> Solver<'a> {
        // A bound without parameters, such as `where u8: Add`, is not assumed. Assumptions win over impls, so it would
        // hide the impl that gives the `Output`.
        let mut env = items.elaborate(assumed.to_vec());
        env.retain(|predicate| predicate.trait_ref().args.iter().any(Ty::has_params));
        let (table, pending, proven) = Default::default();
        let mut solver =
            Solver { items, table, env, pending, proven, work: 0, idle_looks: 0, choices: 0, has_given_up: false };
        for index in 0..solver.env.len() {
            let predicate = solver.env[index].clone();
            solver.env[index] = predicate.map(|ty| solver.evaluate(ty, Span::default()).unwrap_or_else(|_| ty.clone()));
        }
        solver
    }

    /// Notes a bound that must hold by the end.
    pub fn require(&mut self, predicate: &Predicate, span: Span) {
        self.push(predicate, Cause::at(span));
    }

    /// Requires the bounds of an item, for these arguments.
    pub fn require_bounds(&mut self, id: DefId, args: &[Ty], span: Span) -> Checked<()> {
        for predicate in self.items.predicates(id)? {
            self.require(&predicate.substitute(args), span);
        }
        Ok(())
    }

    fn push(&mut self, predicate: &Predicate, cause: Cause) {
        let predicate = predicate.map(|ty| self.normalize_for(ty, cause));
        self.pending.push(Obligation { predicate, cause, is_stalled: false });
    }

    /// Learns all that follows from the bounds so far.
    pub fn solve(&mut self) -> Checked<()> {
        self.solve_from(0).map_err(|(failure, span)| self.explain(failure, span))
    }

    /// The bounds that still wait for their variables.
    pub fn waiting(&self) -> impl Iterator<Item = (&Predicate, Span)> {
        self.pending.iter().map(|obligation| (&obligation.predicate, obligation.cause.span))
    }

    /// Whether a limit was reached, so that a failure says nothing of the source.
    pub fn is_exhausted(&self) -> bool {
        self.has_given_up || self.table.has_overflowed
    }

    /// Works on the obligations from `first` on, until none moves.
    fn solve_from(&mut self, first: usize) -> Result<(), (Failure, Span)> {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            let mut index = first;
            while let Some(obligation) = self.pending.get(index) {
                let args = &obligation.predicate.trait_ref().args;
                let is_idle = obligation.is_stalled && !args.iter().any(|ty| self.table.has_changed(ty));
                if is_idle && self.idle_looks < MAX_IDLE_LOOKS {
                    self.idle_looks += 1;
                    index += 1;
                    continue;
                }
                let Obligation { predicate, cause, .. } = self.pending.remove(index);
                let predicate = predicate.map(|ty| self.table.resolve(ty));
                match self.step(&predicate, cause).map_err(|failure| (failure, cause.span))? {
                    Step::Done => has_moved = true,
                    Step::Stalled => {
                        self.pending.insert(index, Obligation { predicate, cause, is_stalled: true });
                        index += 1;
                    }
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, predicate: &Predicate, cause: Cause) -> Attempt<Step> {
        self.work += 1;
        if cause.depth > MAX_DEPTH || self.work > MAX_WORK || self.idle_looks == MAX_IDLE_LOOKS {
            self.has_given_up = true;
            return Err(Failure::Unimplemented(predicate.trait_ref().clone()));
        }
        match predicate {
            Predicate::Implements(bound) => self.prove(bound, cause),
            Predicate::Projects { of, item, value } => {
                let Some(found) = self.project(of, *item, cause)? else { return Ok(Step::Stalled) };
                match self.table.unify(value, &found) {
                    true => Ok(Step::Done),
                    false => Err(Failure::Mismatch { expected: value.clone(), found }),
                }
            }
        }
    }

    fn prove(&mut self, bound: &TraitRef, cause: Cause) -> Attempt<Step> {
        let is_settled = !bound.args.iter().any(Ty::has_vars);
        if is_settled && self.proven.contains(bound) {
            return Ok(Step::Done);
        }
        let Some(candidate) = self.select(bound, cause)? else { return Ok(Step::Stalled) };
        let first = self.pending.len();
        self.confirm(&candidate, bound, cause)?;
        if is_settled {
            self.solve_from(first).map_err(|(failure, _)| failure)?;
            if self.pending.len() == first {
                self.proven.insert(bound.clone());
            }
        }
        Ok(Step::Done)
    }

    /// Runs `attempt`, and then forgets all that it inferred and required.
    pub fn probe<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let (snapshot, pending) = (self.table.snapshot(), self.pending.len());
        let result = attempt(self);
        self.pending.truncate(pending);
        self.table.roll_back(snapshot);
        result
    }

    /// Whether `attempt` succeeds, and nothing that it requires is known to fail. It leaves no trace.
    pub fn could(&mut self, attempt: impl FnOnce(&mut Self) -> bool) -> bool {
        let first = self.pending.len();
        self.probe(|solver| attempt(solver) && solver.solve_from(first).is_ok())
    }

    pub fn may_hold(&mut self, bound: &TraitRef) -> bool {
        self.could(|solver| {
            solver.require(&Predicate::Implements(bound.clone()), Span::default());
            true
        })
    }

    pub fn holds(&mut self, bound: &TraitRef) -> bool {
        let first = self.pending.len();
        self.probe(|solver| {
            solver.require(&Predicate::Implements(bound.clone()), Span::default());
            solver.solve_from(first).is_ok() && solver.pending.len() == first
        })
    }

    /// The type without the associated types that can be worked out. It must have no variables.
    pub fn evaluate(&mut self, ty: &Ty, span: Span) -> Checked<Ty> {
        if !ty.has_aliases() {
            return Ok(ty.clone());
        }
        let first = self.pending.len();
        self.probe(|solver| {
            let normalized = solver.normalize(ty, span);
            solver.solve_from(first).map_err(|(failure, span)| solver.explain(failure, span))?;
            let found = Some(solver.table.resolve(&normalized)).filter(|ty| !ty.has_vars());
            found.ok_or_else(|| Problem::unsupported(span, format!("the type `{}`", solver.items.printer().show(ty))))
        })
    }

    /// What makes a bound on concrete types hold.
    pub fn source(&mut self, bound: &TraitRef, span: Span) -> Checked<Source> {
        let (items, cause) = (self.items, Cause::at(span));
        let lacking = || {
            Problem::unsupported(
                span,
                format!("`{}` for `{}`", items.printer().show_trait(bound), items.printer().show(bound.self_ty())),
            )
        };
        match self.select_among(self.declared_candidates(bound), bound, cause).ok().flatten().ok_or_else(lacking)? {
            Candidate::Impl(id) => {
                let args = self.confirm_impl(id, bound, cause).map_err(|_| lacking())?;
                // The header may leave a parameter open: `T` in `impl<I: Iterator<Item = T>, T> Trait for I`.
                // Solving the impl's bounds fills it in.
                if args.iter().any(|arg| self.table.resolve(arg).has_vars()) {
                    self.solve().map_err(|_| lacking())?;
                }
                Ok(Source::Impl(id, args.iter().map(|arg| self.table.resolve(arg)).collect()))
            }
            Candidate::Assumed(_) => Ok(Source::Object),
            Candidate::Builtin => Ok(Source::Builtin),
        }
    }
}
