//! Finds one name in one module, through its imports.

use super::Resolver;
use crate::defs::{LIBRARY_ROOT, ModuleId, Namespace, Res, Visibility};
use crate::syntax::ast::Name;
use crate::types::{FloatTy, Head, IntTy};

/// How many modules one search may enter, and how many all the searches in progress may be inside.
pub(super) const MAX_GLOBBED_MODULES: usize = 1000;

/// One search through a module and the globs that it imports.
#[derive(Default)]
pub(super) struct Search {
    visited: Vec<(ModuleId, ModuleId)>,
    /// It passed a module whose names are not all known.
    pub is_uncertain: bool,
}

impl Resolver {
    /// What `module` calls `name`, and how visible it is there. Globs yield only what `viewer` can see too.
    pub(super) fn lookup(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        viewer: ModuleId,
        search: &mut Search,
    ) -> Option<(Res, Visibility)> {
        let scope = self.defs.module(module);
        if let Some(found) = scope.names[namespace as usize].get(name).filter(|(res, _)| !self.is_gated(res)) {
            return Some(found.clone());
        }
        let mut imports = scope.imports_by_name.get(name).into_iter().flatten().map(|&index| &scope.imports[index]);
        if let Some(found) = imports.find_map(|it| Some((self.import_target(module, it, namespace)?, it.visibility))) {
            return Some(found).filter(|(res, _)| !self.is_gated(res));
        }
        search.is_uncertain |= !self.defs.is_module_complete(module);
        if scope.globs.is_empty() || search.visited.contains(&(module, viewer)) {
            return None;
        }
        if search.visited.len() == MAX_GLOBBED_MODULES || self.glob_depth.get() == MAX_GLOBBED_MODULES {
            search.is_uncertain = true;
            return None;
        }
        search.visited.push((module, viewer));
        let next_viewer = self.defs.common_viewer(viewer, module);
        scope.globs.iter().filter(|glob| self.defs.is_within(viewer, glob.visibility)).find_map(|glob| {
            let res = match self.import_target(module, glob, Namespace::Type)? {
                Res::Module(source) => {
                    self.glob_depth.update(|depth| depth + 1);
                    let found = self.lookup(source, name, namespace, next_viewer, search);
                    self.glob_depth.update(|depth| depth - 1);
                    let (res, visibility) = found?;
                    self.defs.is_within(next_viewer, visibility).then_some(res)?
                }
                Res::Def(id) => self.defs.variant_named(id, name).filter(|_| namespace != Namespace::Macro)?,
                _ => {
                    search.is_uncertain = true;
                    return None;
                }
            };
            Some((res, glob.visibility))
        })
    }

    /// What a bare name means in a module or block.
    pub fn lookup_lexical(&self, module: ModuleId, name: &Name, namespace: Namespace) -> Option<Res> {
        let cache = &self.defs.module(module).lexical_names;
        let key = (name.clone(), namespace);
        if let Some(found) = cache.borrow().get(&key) {
            return found.clone();
        }
        let found = self.search_lexical(module, name, namespace, &mut Search::default());
        let is_in_import = self.defs.lexical_scopes(module).map(|id| self.defs.module(id)).any(|scope| {
            let named = scope.imports_by_name.get(name).into_iter().flatten().map(|&index| &scope.imports[index]);
            named.chain(&scope.globs).any(|import| import.is_resolving.get())
        });
        if self.is_sealed && !is_in_import {
            cache.borrow_mut().insert(key, found.clone());
        }
        found
    }

    pub(super) fn search_lexical(&self, at: ModuleId, name: &str, ns: Namespace, search: &mut Search) -> Option<Res> {
        let declared = self.defs.lexical_scopes(at).find_map(|scope| self.lookup(scope, name, ns, scope, search));
        declared
            .map(|(res, _)| res)
            .or_else(|| self.extern_crate(at, name).filter(|_| ns == Namespace::Type))
            .or_else(|| self.public_name(self.prelude()?, name, ns))
            .or_else(|| {
                self.public_name(self.defs.library_module(&["std", "macros"])?, name, ns)
                    .filter(|_| ns == Namespace::Macro)
            })
            .or_else(|| primitive(name).filter(|_| ns == Namespace::Type))
    }

    pub(super) fn public_name(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Res> {
        let (res, visibility) = self.lookup(module, name, namespace, LIBRARY_ROOT, &mut Search::default())?;
        (visibility == Visibility::Public).then_some(res)
    }

    pub(super) fn prelude(&self) -> Option<ModuleId> {
        self.defs.library_module(&["std", "prelude", "v1"])
    }
}

pub fn primitive(name: &str) -> Option<Res> {
    let head = match name {
        "bool" => Head::Bool,
        "char" => Head::Char,
        "str" => Head::Str,
        _ => IntTy::named(name).map(Head::Int).or_else(|| FloatTy::named(name).map(Head::Float))?,
    };
    Some(Res::Primitive(head))
}
