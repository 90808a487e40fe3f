//! Keeps checked bodies from one edit to the next, and the library's for good.

use super::Instances;
use crate::expand::Expander;
use crate::items::{Items, compare};
use crate::library::{self, Library};
use crate::problem::{Checked, Problem};
use crate::resolve;
use crate::syntax::ast::Span;
use crate::syntax::{Config, Configs};
use std::rc::Rc;

thread_local! {
    static LIBRARY: Checked<Rc<Instances>> = library::LIBRARY.with(|library| {
        let in_library = |fault: Box<Problem>| library.describe(fault.span, &fault.message);
        read(library).map_err(|fault| Problem::unsupported(Span::default(), in_library(fault)))
    });
}

fn read(library: &Library) -> Checked<Rc<Instances>> {
    let root = library.items.as_deref().map_err(Clone::clone)?;
    let configs = Configs::from([Rc::new(Config::library())]);
    let expander = Expander::new(configs.clone(), Rc::default(), Rc::default(), Rc::default());
    let items = Items::new(None, resolve::collect(None, &[root], expander, configs)?)?;
    Ok(Rc::new(Instances::new(Rc::new(items), Rc::default(), Default::default())))
}

impl Instances {
    /// The library alone. It is read once in each thread.
    pub fn library() -> Checked<Rc<Instances>> {
        LIBRARY.with(Clone::clone)
    }

    /// A body stays checked while its text and every declaration are as they were.
    pub fn after(earlier: &Instances, items: Rc<Items>) -> Instances {
        let mut bodies = earlier.own_bodies.borrow().clone();
        let can_reuse = !bodies.is_empty() && compare::declare_alike(&items, &earlier.items);
        let volatile = earlier.volatile.borrow();
        bodies.retain(|(id, _), _| {
            can_reuse && items.def(*id).is_same_text(earlier.items.def(*id)) && !volatile.contains(id)
        });
        Instances::new(items, earlier.library_bodies.clone(), bodies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::defs::DefKind;
    use crate::types::{DefId, FloatTy, Head, IntTy, Predicate, Ty};

    /// The item's parameters, with each family of numbers stood for by one of its members.
    fn sample_args(items: &Items, id: DefId) -> Checked<Vec<Ty>> {
        let mut args = items.generics(id).identity.to_vec();
        for predicate in items.predicates(id)? {
            if let (Predicate::Implements(bound), Head::Param(index)) =
                (predicate, predicate.trait_ref().self_ty().head())
            {
                args[index as usize] = match &*items.def(bound.id).name {
                    "Integer" | "Signed" => Ty::int(IntTy::I64),
                    "Unsigned" => Ty::int(IntTy::U16),
                    "Float" => Ty::simple(Head::Float(FloatTy::F32)),
                    _ => continue,
                };
            }
        }
        Ok(args)
    }

    fn check(library: &Instances, id: DefId) -> Checked<()> {
        let (items, def) = (&library.items, library.items.def(id));
        let tys = match def.kind {
            DefKind::Fn(_) => {
                items.signature(id).map(|it| [&it.params[..], std::slice::from_ref(&it.output)].concat())?
            }
            DefKind::Adt(_) => items.declared_fields(id)?.concat(),
            DefKind::Impl(_) => vec![items.impl_header(id)?.self_ty.clone()],
            DefKind::Alias(_) if def.has_value() => vec![items.type_of(id)?.clone()],
            _ => Vec::new(),
        };
        tys.iter().try_for_each(|ty| super::super::known(ty, def.span))?;
        let args = sample_args(items, id)?;
        if def.has_value() && !def.is_alias() { library.body(id, &args).map(drop) } else { Ok(()) }
    }

    #[test]
    fn the_whole_library_is_well_typed() {
        let describe = |fault: &Problem| library::LIBRARY.with(|library| library.describe(fault.span, &fault.message));
        let library = Instances::library().unwrap();
        let bodies = library.items.defs.own_defs().filter_map(|id| check(&library, id).err().map(|problem| *problem));
        let mut faults: Vec<_> = resolve::mistakes::unresolved_paths(&library.items.resolver)
            .into_iter()
            .chain(bodies)
            .map(|it| describe(&it))
            .collect();
        faults.sort();
        faults.dedup();
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
