//! What an import stands for, which is worked out when a lookup first meets it. That can need other imports, so a
//! tangle of them is bounded in depth and in work.

use super::Resolver;
use crate::defs::{Import, ModuleId, Namespace, Res};
use crate::problem::Problem;
use crate::syntax::ast::Span;
use std::cell::Cell;

const MAX_DEPTH: u32 = 128;
/// A step is a look at one import, on behalf of another.
const MAX_STEPS: u64 = 100_000_000;
const STEPS_TO_FOLLOW_A_PATH: u64 = 100;
const TANGLE: &str = "a tangle of imports, which is past Rehearsal's limit";

/// The state of a crate's search through its imports.
#[derive(Default)]
pub(super) struct Effort {
    depth: Cell<u32>,
    steps: Cell<u64>,
    /// How often a search has met a named import that was itself being resolved.
    names_met_again: Cell<u64>,
    /// The import at which a limit was passed. No other is followed after that.
    gave_up_at: Cell<Option<Span>>,
}

impl Resolver {
    /// The limit that the imports have passed, if any. One that was not followed may hide an error or shadow a name.
    pub fn tangle(&self) -> Option<Problem> {
        self.effort.gave_up_at.get().map(|span| *Problem::unsupported(span, TANGLE))
    }

    pub(super) fn import_target(&self, module: ModuleId, import: &Import, namespace: Namespace) -> Option<Res> {
        self.effort.steps.update(|steps| steps + u64::from(self.effort.depth.get() > 0));
        let cached = &import.targets[namespace as usize];
        if let Some(target) = cached.get() {
            return target.clone();
        }
        let owner = self.owner(module);
        let Effort { depth, steps, names_met_again, gave_up_at } = &owner.effort;
        if gave_up_at.get().is_some() || depth.get() == MAX_DEPTH || steps.get() > MAX_STEPS {
            gave_up_at.update(|first| first.or(Some(import.syntax.path.span)));
            return Some(Res::Unknown(TANGLE.into()));
        }
        if import.is_resolving.replace(true) {
            names_met_again.update(|count| count + u64::from(import.syntax.name.is_some()));
            return None;
        }
        let met_before = names_met_again.get();
        steps.update(|steps| steps + STEPS_TO_FOLLOW_A_PATH);
        depth.update(|depth| depth + 1);
        let target = owner.follow(module, import, namespace);
        depth.update(|depth| depth - 1);
        import.is_resolving.set(false);
        // A failure inside another import may only mean that the search met that import again.
        let is_found = matches!(&target, Some(res) if !matches!(res, Res::Unknown(_)));
        let is_lost_glob = import.syntax.name.is_none() && names_met_again.get() == met_before;
        if is_found || (owner.is_sealed && (depth.get() == 0 || is_lost_glob)) {
            cached.get_or_init(|| target.clone());
        }
        target
    }

    fn follow(&self, module: ModuleId, import: &Import, namespace: Namespace) -> Option<Res> {
        let resolve = |namespace| self.resolve_whole(module, &import.syntax.path, namespace);
        match resolve(namespace) {
            Ok(res) => Some(res),
            // What is not found in any namespace may exist in the real crate, in any of them.
            Err(problem) if !problem.is_error() && self.is_sealed => {
                let is_elsewhere = Namespace::ALL.into_iter().any(|other| other != namespace && resolve(other).is_ok());
                (!is_elsewhere).then(|| Res::Unknown(problem.message.into()))
            }
            Err(_) => None,
        }
    }
}
