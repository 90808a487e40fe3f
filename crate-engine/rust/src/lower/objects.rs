//! Trait objects. Instead of a table of methods, an object has a number, and a method is found when it is first called.

use super::{Linker, internal};
use crate::problem::Checked;
use crate::syntax::ast::Span;
use crate::types::{DefId, Head, Ty, Tys};
use crate::vm::code::{FunctionId, Selector};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Objects {
    kinds: Vec<Kind>,
    numbers: FxHashMap<(Ty, Ty), u32>,
    /// A trait's method with its arguments, the `dyn` first. Their selectors follow [`Selector::CALL`].
    methods: Vec<(DefId, Tys)>,
}

/// The objects of one `dyn` type that are made from one concrete type.
struct Kind {
    concrete: Ty,
    object: Ty,
    generation: u32,
    found: Vec<(Selector, FunctionId)>,
}

impl Objects {
    pub fn number(&mut self, concrete: &Ty, object: &Ty, generation: u32) -> u32 {
        *self.numbers.entry((concrete.clone(), object.clone())).or_insert_with(|| {
            self.kinds.push(Kind { concrete: concrete.clone(), object: object.clone(), generation, found: Vec::new() });
            self.kinds.len() as u32 - 1
        })
    }

    pub fn selector(&mut self, method: DefId, args: &[Ty]) -> Selector {
        let known = self.methods.iter().position(|known| known.0 == method && *known.1 == *args);
        let index = known.unwrap_or_else(|| {
            self.methods.push((method, args.into()));
            self.methods.len() - 1
        });
        Selector(index as u32 + 1)
    }

    fn method(&self, Selector(selector): Selector) -> Option<&(DefId, Tys)> {
        self.methods.get(selector.checked_sub(1)? as usize)
    }

    /// Whether the selector belongs to the `dyn` type that objects with this number were made as.
    pub fn answers_to(&self, number: u32, selector: Selector) -> bool {
        let object = self.kinds.get(number as usize).map(|kind| &kind.object);
        self.method(selector).is_some_and(|(_, args)| args.first() == object)
    }
}

impl Linker {
    #[inline]
    pub(super) fn method_of(&self, number: u32, selector: Selector) -> Checked<FunctionId> {
        let objects = self.objects.borrow();
        let found = objects.kinds.get(number as usize).and_then(|kind| kind.found.iter().find(|it| it.0 == selector));
        let found = found.map(|it| it.1);
        drop(objects);
        found.map_or_else(|| self.find_method(number, selector), Ok)
    }

    #[cold]
    fn find_method(&self, number: u32, selector: Selector) -> Checked<FunctionId> {
        let (span, mut objects) = (Span::default(), self.objects.borrow_mut());
        let method = objects.method(selector).cloned();
        let kind = objects.kinds.get_mut(number as usize).ok_or_else(|| internal(span, "a trait object"))?;
        let (callee, signature) = match (method, kind.object.args()) {
            (Some((method, args)), _) => {
                let args: Vec<Ty> = [&kind.concrete].into_iter().chain(args.iter().skip(1)).cloned().collect();
                let signature = self.signature_of(method, &args, span)?;
                (Ty::new(Head::FnItem(method), args), signature)
            }
            (None, [params, output]) => (kind.concrete.clone(), Ty::fn_pointer(params.args(), output)),
            (None, _) => return Err(internal(span, "a `dyn Fn`")),
        };
        let function = self.pointer_to(&callee, &signature, kind.generation, span)?;
        kind.found.push((selector, function));
        Ok(function)
    }

    /// As the type of a function pointer.
    pub(super) fn signature_of(&self, function: DefId, args: &[Ty], span: Span) -> Checked<Ty> {
        let signature = self.instances.items.signature(function)?;
        self.instances.concrete(&Ty::fn_pointer(&signature.params, &signature.output), args, span)
    }
}
