//! What a bound says about types.

use super::{DefId, Ty, Tys};

/// A trait with its arguments, `Self` first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub id: DefId,
    pub args: Tys,
}

impl TraitRef {
    pub fn new(id: DefId, args: impl Into<Tys>) -> TraitRef {
        TraitRef { id, args: args.into() }
    }

    pub fn self_ty(&self) -> &Ty {
        &self.args[0]
    }

    pub fn map(&self, change: impl FnMut(&Ty) -> Ty) -> TraitRef {
        TraitRef { id: self.id, args: self.args.iter().map(change).collect() }
    }

    pub fn substitute(&self, args: &[Ty]) -> TraitRef {
        self.map(|ty| ty.substitute(args))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Implements(TraitRef),
    /// `<T as Trait>::Item == value`
    Projects {
        of: TraitRef,
        item: DefId,
        value: Ty,
    },
}

impl Predicate {
    pub fn trait_ref(&self) -> &TraitRef {
        match self {
            Predicate::Implements(of) | Predicate::Projects { of, .. } => of,
        }
    }

    pub fn map(&self, mut change: impl FnMut(&Ty) -> Ty) -> Predicate {
        match self {
            Predicate::Implements(bound) => Predicate::Implements(bound.map(change)),
            Predicate::Projects { of, item, value } => {
                Predicate::Projects { of: of.map(&mut change), item: *item, value: change(value) }
            }
        }
    }

    pub fn substitute(&self, args: &[Ty]) -> Predicate {
        self.map(|ty| ty.substitute(args))
    }
}
