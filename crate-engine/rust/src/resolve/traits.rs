//! The traits whose methods can be called in a module or a block.

use super::Resolver;
use super::lookup::MAX_GLOBBED_MODULES;
use crate::defs::{ModuleId, Namespace, Res, TraitsInScope};
use crate::types::DefId;

#[derive(Clone, Copy)]
pub struct TraitScope<'a> {
    resolver: &'a Resolver,
    module: ModuleId,
}

impl<'a> TraitScope<'a> {
    pub fn new(resolver: &'a Resolver, module: ModuleId) -> Self {
        TraitScope { resolver, module }
    }

    pub fn contains(self, id: DefId) -> bool {
        self.with_prelude().any(|traits| traits.known.contains(&id))
    }

    /// The traits that Rehearsal knows to be in scope, with those of the prelude.
    pub fn known(self) -> impl Iterator<Item = DefId> {
        self.with_prelude().flat_map(|traits| &traits.known).copied()
    }

    /// Whether something is imported that Rehearsal lacks, and that may be a trait.
    pub fn may_have_unknown(self) -> bool {
        self.declared().any(|traits| traits.may_have_more)
    }

    /// Whether real Rust may, for any reason, have a trait in scope that is not among [`Self::known`].
    pub fn may_have_unlisted(self) -> bool {
        self.resolver.defs.has_unknown_items || self.declared().any(|it| it.may_have_more || it.has_partial_glob)
    }

    fn declared(self) -> impl Iterator<Item = &'a TraitsInScope> {
        self.resolver.defs.lexical_scopes(self.module).map(move |scope| traits_of(self.resolver, scope))
    }

    fn with_prelude(self) -> impl Iterator<Item = &'a TraitsInScope> {
        self.declared().chain(self.resolver.prelude().map(|prelude| traits_of(self.resolver, prelude)))
    }
}

fn traits_of(resolver: &Resolver, module: ModuleId) -> &TraitsInScope {
    resolver.defs.module(module).traits.get_or_init(|| {
        let mut traits = TraitsInScope::default();
        gather_traits(resolver, module, module, &mut traits, &mut Vec::new());
        traits
    })
}

fn gather_traits(
    resolver: &Resolver,
    at: ModuleId,
    viewer: ModuleId,
    traits: &mut TraitsInScope,
    seen: &mut Vec<(ModuleId, ModuleId)>,
) {
    if seen.contains(&(at, viewer)) {
        return;
    }
    if seen.len() == MAX_GLOBBED_MODULES {
        traits.may_have_more = true;
        return;
    }
    seen.push((at, viewer));
    let scope = resolver.defs.module(at);
    traits.may_have_more |= scope.is_partial;
    // `std::collections` exports no trait, and is often imported whole.
    let may_lack_traits = resolver.defs.is_library_module(at) && !resolver.defs.is_module_complete(at);
    traits.has_partial_glob |= may_lack_traits && &*scope.name != "collections";
    let imported =
        scope.imports.iter().filter_map(|it| Some((resolver.import_target(at, it, Namespace::Type)?, it.visibility)));
    for (res, visibility) in scope.names[Namespace::Type as usize].values().cloned().chain(imported) {
        match res {
            _ if !resolver.defs.is_within(viewer, visibility) => {}
            Res::Def(id) if resolver.defs.def(id).is_trait() => traits.known.extend([id]),
            Res::Unknown(_) => traits.may_have_more = true,
            _ => {}
        }
    }
    for glob in scope.globs.iter().filter(|glob| resolver.defs.is_within(viewer, glob.visibility)) {
        match resolver.import_target(at, glob, Namespace::Type) {
            Some(Res::Module(source)) => {
                gather_traits(resolver, source, resolver.defs.common_viewer(viewer, at), traits, seen)
            }
            Some(Res::Unknown(_)) => traits.may_have_more = true,
            _ => {}
        }
    }
}
