//! What generic code means once its parameters are known.

use crate::flow;
use crate::items::{Items, Lang};
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Span;
use crate::traits::{Solver, Source};
use crate::tree::Body;
use crate::types::{DefId, Head, Predicate, TraitRef, Ty, Tys};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How many `impl Trait`s may hide each other. One that hides itself would go on for ever.
const MAX_REVEALED: u32 = 64;

/// A function or constant, with the number types that its body is checked for.
pub type BodyKey = (DefId, Tys);
pub type Bodies = FxHashMap<BodyKey, Checked<Rc<Body>>>;

/// What a call of a function, or a use of a constant, reaches.
#[derive(Clone, Debug)]
pub enum Instance {
    /// It has a body, or is a native or an intrinsic, or is only declared. It may be a trait's default.
    Item(DefId, Tys),
    /// A trait's method whose `Self` is `dyn`.
    Virtual,
    /// `Clone::clone` of a closure, a function, a function pointer or `!`.
    BuiltinClone,
}

pub struct Instances {
    pub items: Rc<Items>,
    /// The library's bodies outlive every edit.
    pub(super) library_bodies: Rc<RefCell<Bodies>>,
    pub(super) own_bodies: RefCell<Bodies>,
    /// Those that read more than their own text, such as `env!`.
    pub(super) volatile: RefCell<Vec<DefId>>,
    concrete_types: RefCell<FxHashMap<Ty, Ty>>,
    resolved: RefCell<FxHashMap<(DefId, Tys), Instance>>,
    revealing: Cell<u32>,
}

impl Instances {
    pub fn new(items: Rc<Items>, library_bodies: Rc<RefCell<Bodies>>, own_bodies: Bodies) -> Instances {
        let (volatile, concrete_types, resolved, revealing) = Default::default();
        Instances {
            items,
            library_bodies,
            own_bodies: own_bodies.into(),
            volatile,
            concrete_types,
            resolved,
            revealing,
        }
    }

    /// The body of a function, constant or static. `args` are concrete, or the item's own parameters. A closure's
    /// body is in that of its `DefId`, for all of its type's arguments but the last.
    pub fn body(&self, id: DefId, args: &[Ty]) -> Checked<Rc<Body>> {
        let is_library = self.items.defs.is_library(id);
        let bodies = if is_library { &self.library_bodies } else { &self.own_bodies };
        let key = (id, self.numbers_among(id, args)?);
        if let Some(body) = bodies.borrow().get(&key) {
            return body.clone();
        }
        let surroundings_read = self.items.resolver.expander.surroundings_read();
        let body = self.check(id, &key.1).map(Rc::new);
        if self.items.resolver.expander.surroundings_read() != surroundings_read {
            self.volatile.borrow_mut().push(id);
        }
        bodies.borrow_mut().insert(key, body.clone());
        body
    }

    fn check(&self, id: DefId, args: &[Ty]) -> Checked<Body> {
        let (body, def) = (super::check_body(self.items.owner(id), id, args), self.items.def(id));
        // A fault in the library, or in an impl that it derived, is not the user's.
        if self.items.defs.is_library(id) || (def.is_generated && def.parent.is_some()) {
            return body.map_err(|problem| Problem::unsupported(problem.span, problem.message));
        }
        body.and_then(|body| flow::check(&self.items, id, &body).map(|()| body))
    }

    /// The arguments that a body is checked for. They are the item's own parameters, except that one bounded by a
    /// family of numbers is replaced from `args`: `impl<T: Integer>` is checked once for `u8`, once for `i64`, and so
    /// on.
    fn numbers_among(&self, id: DefId, args: &[Ty]) -> Checked<Tys> {
        let mut params = self.items.generics(id).identity.to_vec();
        for predicate in self.items.predicates(id)? {
            if let Predicate::Implements(bound) = predicate
                && self.items.lang.is_number_marker(bound.id)
                && let Head::Param(index) = bound.self_ty().head()
                && let Some(number) = args.get(index as usize)
            {
                params[index as usize] = number.clone();
            }
        }
        Ok(params.into())
    }

    /// `ty` with `args` for its parameters, and with no associated type or `impl Trait` left in it.
    pub fn concrete(&self, ty: &Ty, args: &[Ty], span: Span) -> Checked<Ty> {
        let ty = ty.substitute(args);
        if !ty.has_aliases() {
            return Ok(ty);
        }
        if let Some(known) = self.concrete_types.borrow().get(&ty) {
            return Ok(known.clone());
        }
        if self.revealing.get() == MAX_REVEALED {
            return Err(Problem::unsupported(span, "a type that is defined by itself"));
        }
        self.revealing.set(self.revealing.get() + 1);
        let revealed = self.reveal(&ty, span);
        self.revealing.set(self.revealing.get() - 1);
        self.concrete_types.borrow_mut().insert(ty, revealed.clone()?);
        revealed
    }

    fn reveal(&self, ty: &Ty, span: Span) -> Checked<Ty> {
        let args = self.concrete_all(ty.args(), &[], span)?;
        let next = match ty.head() {
            Head::Opaque(function, index) => self.hidden_type(function, index, &args, span)?,
            Head::Projection(_) => Solver::new(&self.items, &[]).evaluate(&Ty::new(ty.head(), args), span)?,
            head => return Ok(Ty::new(head, args)),
        };
        self.concrete(&next, &[], span)
    }

    fn hidden_type(&self, function: DefId, index: u32, args: &[Ty], span: Span) -> Checked<Ty> {
        let lacking = || Problem::unsupported(span, "this `impl Trait` in a trait's method");
        let Instance::Item(target, target_args) = self.resolve(function, args, span)? else { return Err(lacking()) };
        if target == function {
            return Ok(self
                .body(function, args)?
                .hidden_types
                .get(index as usize)
                .ok_or_else(lacking)?
                .substitute(args));
        }
        let (declared, actual) = (&self.items.signature(function)?.output, &self.items.signature(target)?.output);
        Ok(counterpart(declared, actual, Head::Opaque(function, index)).ok_or_else(lacking)?.substitute(&target_args))
    }

    pub fn concrete_all(&self, tys: &[Ty], args: &[Ty], span: Span) -> Checked<Vec<Ty>> {
        tys.iter().map(|ty| self.concrete(ty, args, span)).collect()
    }

    /// The concrete types of the fields of a concrete tuple, struct or variant.
    pub fn field_types(&self, ty: &Ty, variant: usize, span: Span) -> Checked<Vec<Ty>> {
        self.concrete_all(&self.items.field_types(ty, variant)?, &[], span)
    }

    /// Finds the impl behind a trait's function or constant. `args` are concrete.
    pub fn resolve(&self, id: DefId, args: &[Ty], span: Span) -> Checked<Instance> {
        let items = &*self.items;
        let Some(trait_id) = items.defs.trait_of(id) else { return Ok(Instance::Item(id, args.into())) };
        let key = (id, Tys::from(args));
        if let Some(known) = self.resolved.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (trait_args, own_args) = args.split_at(items.generics(trait_id).identity.len().min(args.len()));
        let default = Instance::Item(id, args.into());
        let instance = match Solver::new(items, &[]).source(&TraitRef::new(trait_id, trait_args), span)? {
            Source::Impl(impl_id, impl_args) => match items.defs.value_member(impl_id, &items.def(id).name) {
                Some(member) => {
                    let impl_args = self.concrete_all(&impl_args, &[], span)?;
                    Instance::Item(member, impl_args.iter().chain(own_args).cloned().collect())
                }
                None => default,
            },
            Source::Object if self.is_dispatched(id) => Instance::Virtual,
            Source::Builtin if trait_id == items.lang.id(Lang::Clone) && !items.def(id).has_value() => {
                Instance::BuiltinClone
            }
            Source::Object | Source::Builtin => default,
        };
        self.resolved.borrow_mut().insert(key, instance.clone());
        Ok(instance)
    }

    /// Whether a call on `dyn` goes to the type behind it. A generic method, or one that takes `self`, cannot.
    fn is_dispatched(&self, method: DefId) -> bool {
        let generics = self.items.generics(method);
        let takes_self = |ty: &Ty| ty.head() == Head::Param(0);
        let by_value = self.items.signature(method).is_ok_and(|it| it.params.first().is_some_and(takes_self));
        let has_receiver = self.items.def(method).as_fn().is_some_and(|function| function.has_receiver);
        has_receiver && !by_value && generics.first_named == generics.identity.len()
    }

    /// Whether a bound holds of concrete types.
    pub fn implements(&self, bound: &TraitRef) -> bool {
        Solver::new(&self.items, &[]).holds(bound)
    }
}

/// The part of `actual` that stands where `declared` has `head`. For `Vec<T>`, `Vec<u8>` and the head of `T`, that is
/// `u8`.
fn counterpart<'t>(declared: &Ty, actual: &'t Ty, head: Head) -> Option<&'t Ty> {
    if declared.head() == head {
        return Some(actual);
    }
    declared.args().iter().zip(actual.args()).find_map(|(declared, actual)| counterpart(declared, actual, head))
}
