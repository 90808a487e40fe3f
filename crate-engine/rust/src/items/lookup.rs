//! Finds one name in one module, through its imports.

use super::module::{LIBRARY_ROOT, TraitsInScope};
use super::{Items, ModuleId, Namespace, Res, Visibility};
use crate::syntax::ast::Name;
use crate::types::{DefId, FloatTy, Head, IntTy};

/// How many modules one search may enter, and how many all the searches in progress may be inside.
const MAX_GLOBBED_MODULES: usize = 1000;

/// One search through a module and the globs that it imports.
#[derive(Default)]
pub(super) struct Search {
    visited: Vec<(ModuleId, ModuleId)>,
    /// It passed a module whose names are not all known.
    pub is_uncertain: bool,
}

impl Items {
    /// What `module` calls `name`, and how visible it is there. Globs yield only what `viewer` can see too.
    pub(super) fn lookup(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        viewer: ModuleId,
        search: &mut Search,
    ) -> Option<(Res, Visibility)> {
        let scope = self.module(module);
        if let Some(found) = scope.names[namespace as usize].get(name).filter(|(res, _)| !self.is_gated(res)) {
            return Some(found.clone());
        }
        let mut imports = scope.imports_by_name.get(name).into_iter().flatten().map(|&index| &scope.imports[index]);
        if let Some(found) = imports.find_map(|it| Some((self.import_target(module, it, namespace)?, it.visibility))) {
            return Some(found).filter(|(res, _)| !self.is_gated(res));
        }
        search.is_uncertain |= !self.is_module_complete(module);
        if scope.globs.is_empty() || search.visited.contains(&(module, viewer)) {
            return None;
        }
        if search.visited.len() == MAX_GLOBBED_MODULES || self.glob_depth.get() == MAX_GLOBBED_MODULES {
            search.is_uncertain = true;
            return None;
        }
        search.visited.push((module, viewer));
        let next_viewer = self.common_viewer(viewer, module);
        scope.globs.iter().filter(|glob| self.is_within(viewer, glob.visibility)).find_map(|glob| {
            let res = match self.import_target(module, glob, Namespace::Type)? {
                Res::Module(source) => {
                    self.glob_depth.update(|depth| depth + 1);
                    let found = self.lookup(source, name, namespace, next_viewer, search);
                    self.glob_depth.update(|depth| depth - 1);
                    let (res, visibility) = found?;
                    self.is_within(next_viewer, visibility).then_some(res)?
                }
                Res::Def(id) => self.variant_named(id, name).filter(|_| namespace != Namespace::Macro)?,
                _ => {
                    search.is_uncertain = true;
                    return None;
                }
            };
            Some((res, glob.visibility))
        })
    }

    /// A module that sees only what both of these do.
    fn common_viewer(&self, a: ModuleId, b: ModuleId) -> ModuleId {
        self.ancestors(a).find(|&id| self.is_within(b, Visibility::Within(id))).unwrap_or(a)
    }

    pub fn variant_named(&self, adt: DefId, name: &str) -> Option<Res> {
        let index = self.variants(adt).iter().position(|variant| &*variant.name.name == name)?;
        self.is_enum(adt).then_some(Res::Variant(adt, index as u32))
    }

    /// What a bare name means in a module or block.
    pub fn lookup_lexical(&self, module: ModuleId, name: &Name, namespace: Namespace) -> Option<Res> {
        let cache = &self.module(module).lexical_names;
        let key = (name.clone(), namespace);
        if let Some(found) = cache.borrow().get(&key) {
            return found.clone();
        }
        let found = self.search_lexical(module, name, namespace, &mut Search::default());
        let is_in_import = self.lexical_scopes(module).map(|id| self.module(id)).any(|scope| {
            let named = scope.imports_by_name.get(name).into_iter().flatten().map(|&index| &scope.imports[index]);
            named.chain(&scope.globs).any(|import| import.is_resolving.get())
        });
        if self.is_sealed && !is_in_import {
            cache.borrow_mut().insert(key, found.clone());
        }
        found
    }

    pub(super) fn search_lexical(&self, at: ModuleId, name: &str, ns: Namespace, search: &mut Search) -> Option<Res> {
        let declared = self.lexical_scopes(at).find_map(|scope| self.lookup(scope, name, ns, scope, search));
        declared
            .map(|(res, _)| res)
            .or_else(|| self.extern_crate(at, name).filter(|_| ns == Namespace::Type))
            .or_else(|| self.public_name(self.prelude()?, name, ns))
            .or_else(|| {
                self.public_name(self.library_module(&["std", "macros"])?, name, ns).filter(|_| ns == Namespace::Macro)
            })
            .or_else(|| primitive(name).filter(|_| ns == Namespace::Type))
    }

    pub(super) fn public_name(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Res> {
        let (res, visibility) = self.lookup(module, name, namespace, LIBRARY_ROOT, &mut Search::default())?;
        (visibility == Visibility::Public).then_some(res)
    }

    fn prelude(&self) -> Option<ModuleId> {
        self.library_module(&["std", "prelude", "v1"])
    }

    pub(super) fn library_module(&self, path: &[&str]) -> Option<ModuleId> {
        path.iter().try_fold(LIBRARY_ROOT, |module, name| match self.module(module).names[0].get(*name) {
            Some((Res::Module(inner), _)) => Some(*inner),
            _ => None,
        })
    }

    pub fn is_trait_in_scope(&self, module: ModuleId, id: DefId) -> bool {
        self.lexical_scopes(module).chain(self.prelude()).any(|scope| self.traits_of(scope).known.contains(&id))
    }

    pub fn may_have_unknown_traits(&self, module: ModuleId) -> bool {
        self.lexical_scopes(module).any(|scope| self.traits_of(scope).may_have_more)
    }

    /// The traits that Rehearsal knows to be in scope, with those of the prelude.
    pub fn traits_in_scope(&self, module: ModuleId) -> impl Iterator<Item = DefId> {
        self.lexical_scopes(module).chain(self.prelude()).flat_map(|scope| &self.traits_of(scope).known).copied()
    }

    /// Whether real Rust may have a trait in scope that is not among [`Self::traits_in_scope`].
    pub fn may_have_unlisted_traits(&self, module: ModuleId) -> bool {
        self.has_unknown_items
            || self.may_have_unknown_traits(module)
            || self.lexical_scopes(module).any(|scope| self.traits_of(scope).has_partial_glob)
    }

    fn traits_of(&self, module: ModuleId) -> &TraitsInScope {
        self.module(module).traits.get_or_init(|| {
            let mut traits = TraitsInScope::default();
            self.gather_traits(module, module, &mut traits, &mut Vec::new());
            traits
        })
    }

    fn gather_traits(
        &self,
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
        let scope = self.module(at);
        traits.may_have_more |= scope.is_partial;
        // `std::collections` exports no trait, and is often imported whole.
        let may_lack_traits = self.is_library_module(at) && !self.is_module_complete(at);
        traits.has_partial_glob |= may_lack_traits && &*scope.name != "collections";
        let imported =
            scope.imports.iter().filter_map(|it| Some((self.import_target(at, it, Namespace::Type)?, it.visibility)));
        for (res, visibility) in scope.names[Namespace::Type as usize].values().cloned().chain(imported) {
            match res {
                _ if !self.is_within(viewer, visibility) => {}
                Res::Def(id) if self.def(id).is_trait() => traits.known.extend([id]),
                Res::Unknown(_) => traits.may_have_more = true,
                _ => {}
            }
        }
        for glob in scope.globs.iter().filter(|glob| self.is_within(viewer, glob.visibility)) {
            match self.import_target(at, glob, Namespace::Type) {
                Some(Res::Module(source)) => self.gather_traits(source, self.common_viewer(viewer, at), traits, seen),
                Some(Res::Unknown(_)) => traits.may_have_more = true,
                _ => {}
            }
        }
    }
}

pub(super) fn primitive(name: &str) -> Option<Res> {
    let head = match name {
        "bool" => Head::Bool,
        "char" => Head::Char,
        "str" => Head::Str,
        _ => IntTy::named(name).map(Head::Int).or_else(|| FloatTy::named(name).map(Head::Float))?,
    };
    Some(Res::Primitive(head))
}
