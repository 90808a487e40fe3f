//! Resolves paths.

use super::Resolver;
use super::crates::home_named;
use super::lookup::{Search, primitive};
use crate::defs::{DefKind, LIBRARY_ROOT, ModuleId, Namespace, Res};
use crate::expand::Macro;
use crate::problem::{Checked, Problem};
use crate::syntax::ast::{self, Ident, Mark};
use crate::types::DefId;
use rehearsal_host::program::Mistake;
use std::rc::Rc;

impl Resolver {
    /// Follows a path through modules and enums. Returns what it reached, and how many segments that took: the rest
    /// name members of a type or trait.
    pub fn resolve(&self, module: ModuleId, path: &ast::Path, namespace: Namespace) -> Checked<(Res, usize)> {
        let count = path.segments.len();
        let namespace_at = |index: usize| if index + 1 == count { namespace } else { Namespace::Type };
        let first = &path.segments.first().ok_or_else(|| Problem::unsupported(path.span, "an empty path"))?.ident;
        let mut res = self.resolve_first(module, path, first, namespace_at(0))?;
        // Code that a library macro wrote may use the library's insides.
        let is_trusted = &*first.name == "$library" || (path.global && first.mark != Mark::default());
        for (index, segment) in path.segments.iter().enumerate().skip(1) {
            let ident = &segment.ident;
            res = match res {
                Res::Module(inner) if &*ident.name == "super" => self.parent_module(inner, ident)?,
                Res::Module(inner) => {
                    let viewer = if is_trusted { inner } else { module };
                    match self.resolve_in(inner, ident, namespace_at(index), viewer) {
                        // `use std::f32;` leaves `f32::from` working.
                        Err(problem) if index == 1 => return primitive(&first.name).map(|ty| (ty, 1)).ok_or(problem),
                        found => found?,
                    }
                }
                Res::Def(id) => match self.defs.variant_named(id, &ident.name) {
                    Some(variant) if namespace_at(index) != Namespace::Macro => variant,
                    _ => return Ok((res, index)),
                },
                Res::Unknown(_) => break,
                Res::Variant(..) | Res::Primitive(_) => return Ok((res, index)),
            };
        }
        Ok((res, count))
    }

    /// Resolves a path that names no member of a type.
    pub fn resolve_whole(&self, module: ModuleId, path: &ast::Path, namespace: Namespace) -> Checked<Res> {
        let (res, used) = self.resolve(module, path, namespace)?;
        match path.segments.get(used) {
            None => Ok(res),
            Some(rest) => {
                let is_certain = matches!(res, Res::Def(id) if self.defs.is_fully_known(id));
                Err(not_found(&rest.ident, noun(namespace), is_certain))
            }
        }
    }

    fn resolve_first(&self, module: ModuleId, path: &ast::Path, ident: &Ident, namespace: Namespace) -> Checked<Res> {
        let name = &ident.name;
        let found = match &**name {
            _ if namespace != Namespace::Type && (path.global || is_path_keyword(name)) => None,
            "$library" => Some(Res::Module(LIBRARY_ROOT)),
            "crate" => Some(Res::Module(self.defs.crate_root(module))),
            _ if let Some(unit) = home_named(name).filter(|&unit| unit < self.defs.configs.len()) => {
                Some(Res::Module(self.defs.root_of(unit)))
            }
            "self" => Some(Res::Module(self.defs.named_module(module))),
            "super" => Some(self.parent_module(module, ident)?),
            _ if path.global => self.extern_crate(module, name).or_else(|| self.extern_crate(LIBRARY_ROOT, name)),
            _ if namespace == Namespace::Macro => self.macro_named(module, ident, DefId(u32::MAX)),
            _ => self.lookup_lexical(module, name, namespace),
        };
        if let Some(Res::Module(named)) = found {
            self.note_named(module, named);
        }
        found.ok_or_else(|| {
            let mut search = Search::default();
            self.search_lexical(module, name, namespace, &mut search);
            let is_certain = !search.is_uncertain && !is_in_real_prelude(name, namespace);
            // The SDK gates no value or module, so a missing `handler` is the user's own.
            let may_be_gated = namespace == Namespace::Macro || (is_certain && name.starts_with(char::is_uppercase));
            if let Some(problem) = self.gate_on(ident).filter(|_| may_be_gated) {
                return problem;
            }
            match path.segments.len() > 1 && name.starts_with(char::is_lowercase) {
                true if self.defs.config_of(module).has_manifest => not_found(ident, "module or crate", is_certain),
                // Without a manifest, it may be any crate.
                true => {
                    self.note_unlisted(name);
                    not_found(ident, "module or crate", false)
                }
                false => not_found(ident, noun(namespace), is_certain),
            }
        })
    }

    fn resolve_in(&self, module: ModuleId, ident: &Ident, namespace: Namespace, viewer: ModuleId) -> Checked<Res> {
        let mut search = Search::default();
        let glob_viewer = if self.defs.is_library_module(viewer) { module } else { viewer };
        match self.lookup(module, &ident.name, namespace, glob_viewer, &mut search) {
            Some((res, visibility)) if self.defs.can_see(viewer, visibility) => Ok(res),
            Some(_) => {
                let is_certain = !self.defs.is_library_module(module) || self.defs.is_module_complete(module);
                Err(Problem::error_if(is_certain, ident.span, format!("`{}` is private", ident.name)))
            }
            None if self.is_in_sdk(module)
                && let Some(problem) = self.gate_on(ident) =>
            {
                Err(problem)
            }
            None => {
                let (name, place) = (&ident.name, &self.defs.module(module).name);
                Err(match search.is_uncertain {
                    true => Problem::unsupported(ident.span, format!("`{place}::{name}`")),
                    false => Problem::error(ident.span, format!("cannot find `{name}` in `{place}`"))
                        .because(Mistake::UnknownName { name: name.to_string() }),
                })
            }
        }
    }

    fn parent_module(&self, module: ModuleId, ident: &Ident) -> Checked<Res> {
        let parent = self.defs.module(self.defs.named_module(module)).parent;
        let parent = parent.ok_or_else(|| Problem::error(ident.span, "too many leading `super` keywords"))?;
        Ok(Res::Module(self.defs.named_module(parent)))
    }

    /// The macro that a call names. Of several of one name, it is the last that is defined before `position`.
    pub fn resolve_macro(&self, module: ModuleId, path: &ast::Path, position: DefId) -> Checked<Rc<Macro>> {
        let nearby = match &path.segments[..] {
            [only] => self.macro_named(module, &only.ident, position),
            _ => None,
        };
        match nearby.map_or_else(|| self.resolve_whole(module, path, Namespace::Macro), Ok)? {
            Res::Def(id) if let DefKind::Macro(definition, _) = &self.defs.def(id).kind => Ok(definition.clone()),
            Res::Unknown(what) => Err(Problem::unsupported(path.span, &*what)),
            _ => Err(Problem::unsupported(path.span, "this macro")),
        }
    }

    fn macro_named(&self, module: ModuleId, ident: &Ident, position: DefId) -> Option<Res> {
        let named = |scope: ModuleId| {
            self.defs.module(scope).macro_rules.iter().copied().filter(|&id| self.defs.def(id).name == ident.name)
        };
        let is_before = |scope: ModuleId, id: DefId| match self.defs.module(scope).is_block {
            true => self.defs.def(id).span.line <= ident.span.line,
            false => id < position,
        };
        let textual = (self.defs.ancestors(module).find_map(|scope| named(scope).rfind(|&id| is_before(scope, id))))
            .or_else(|| self.defs.ancestors(module).find_map(|scope| named(scope).next()));
        let from_crates = || {
            self.macros.crates.iter().find_map(|path| {
                match self.extern_crate(module, &path.segments.first()?.ident.name)? {
                    Res::Module(source) => self.public_name(source, &ident.name, Namespace::Macro),
                    unknown => Some(unknown),
                }
            })
        };
        let is_library_code = self.defs.is_library_module(module) || ident.mark != Mark::default();
        let library = self.owner(LIBRARY_ROOT);
        (textual.map(Res::Def))
            .or_else(|| self.lookup_lexical(module, &ident.name, Namespace::Macro))
            .or_else(|| library.macros.global.get(&ident.name).filter(|_| is_library_code).copied().map(Res::Def))
            .or_else(from_crates)
    }

    /// An item of the library, by a path such as `std::vec::Vec`.
    pub fn library_item(&self, path: &str, namespace: Namespace) -> Option<DefId> {
        let (modules, name) = path.rsplit_once("::")?;
        let find =
            |module, name, namespace| Some(self.lookup(module, name, namespace, module, &mut Search::default())?.0);
        let module = modules.split("::").try_fold(LIBRARY_ROOT, |at, name| match find(at, name, Namespace::Type)? {
            Res::Module(inner) => Some(inner),
            _ => None,
        })?;
        if let Res::Def(id) = find(module, name, namespace)? { Some(id) } else { None }
    }
}

fn is_path_keyword(name: &str) -> bool {
    matches!(name, "$library" | "crate" | "self" | "super")
}

/// The names that real Rust has in scope and the library may leave out.
fn is_in_real_prelude(name: &str, namespace: Namespace) -> bool {
    let names = match namespace {
        Namespace::Type => "Drop Future IntoFuture AsyncFn AsyncFnMut AsyncFnOnce f16 f128 proc_macro",
        Namespace::Value => "align_of align_of_val size_of size_of_val",
        Namespace::Macro => "cfg_select column dbg include include_bytes is_x86_feature_detected module_path try",
    };
    names.split(' ').any(|known| known == name)
}

fn noun(namespace: Namespace) -> &'static str {
    ["type", "value", "macro"][namespace as usize]
}

pub(super) fn not_found(ident: &Ident, noun: &str, is_certain: bool) -> Box<Problem> {
    match is_certain {
        true => Problem::error(ident.span, format!("cannot find {noun} `{}` in this scope", ident.name))
            .because(Mistake::UnknownName { name: ident.name.to_string() }),
        false => Problem::unsupported(ident.span, format!("the {noun} `{}`", ident.name)),
    }
}
