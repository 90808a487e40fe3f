//! Whether a function can run: all that it could ever call must be checked and lowered.

use super::Linker;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::Span;
use crate::types::{DefId, Ty};
use crate::vm::code::{FunctionId, Selector};
use rustc_hash::FxHashSet;

/// Something that a function's code refers to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reached {
    Function(FunctionId),
    /// It makes trait objects with this number.
    Object(u32),
    /// It calls this method of some trait object.
    Method(Selector),
}

impl Linker {
    /// The first thing that keeps a function from running, at a place in the user's source.
    pub fn first_lack(&self, def: DefId, type_args: &[Ty]) -> Option<Problem> {
        self.lower_all(def, type_args).err().map(|problem| *problem)
    }

    fn lower_all(&self, def: DefId, type_args: &[Ty]) -> Checked<()> {
        let entry = Reached::Function(self.entry_point(def, type_args)?);
        let mut pending = vec![(entry, self.instances.items.def(def).span)];
        let (mut seen, mut objects, mut selectors) = (FxHashSet::default(), Vec::new(), Vec::new());
        while let Some((reached, via)) = pending.pop() {
            if !seen.insert(reached) {
                continue;
            }
            let visible = |span: Span| if self.map.file_of(span).is_some() { span } else { via };
            let placed = |problem: Box<Problem>| Problem::unsupported(visible(problem.span), problem.message);
            let calls: Vec<(u32, Selector)> = match reached {
                Reached::Function(id) => {
                    pending.extend(self.lower(id).map_err(placed)?.iter().rev().map(|&(it, span)| (it, visible(span))));
                    continue;
                }
                Reached::Object(number) => {
                    objects.push(number);
                    selectors.iter().map(|&selector| (number, selector)).collect()
                }
                Reached::Method(selector) => {
                    selectors.push(selector);
                    objects.iter().map(|&number| (number, selector)).collect()
                }
            };
            for (number, selector) in calls {
                if self.objects.borrow().answers_to(number, selector) {
                    pending.push((Reached::Function(self.method_of(number, selector).map_err(placed)?), via));
                }
            }
        }
        Ok(())
    }
}
