//! How one crate names another. Only a manifest's dependencies lead from one to the next.

use super::Resolver;
use crate::defs::{ModuleId, Res};
use crate::problem::Problem;
use crate::syntax::Extern;
use crate::syntax::ast::{Ident, Name, Token, TokenKind, Tokens};

/// What the SDK has only with its feature `unstable`.
const UNSTABLE: [&str; 8] = [
    "Filter",
    "Handler",
    "HandlerContext",
    "Router",
    "client_visibility_filter",
    "handler",
    "router",
    "volatile_nonatomic_schedule_immediate",
];
/// With a unit's number after it, this names that crate's root from anywhere.
const HOME: &str = "__root_of_crate_";

impl Resolver {
    pub(super) fn extern_crate(&self, viewer: ModuleId, name: &str) -> Option<Res> {
        let name = self.crate_behind(viewer, name).unwrap_or(name);
        let in_library = |path: &[&str]| self.defs.library_module(path).map(Res::Module);
        match name {
            "std" | "core" | "alloc" => return in_library(&["std"]),
            _ if self.defs.is_library_module(viewer) => return in_library(&[name]),
            _ => {}
        }
        let config = self.defs.config_of(viewer);
        let (found, package) = match config.dependencies.get(name) {
            Some(&Extern::Unit(unit)) => return Some(Res::Module(self.defs.root_of(unit))),
            Some(Extern::Unknown(package)) => (None, package),
            Some(Extern::Published(package)) => match package.as_str() {
                "spacetimedb_lib" => (in_library(&["spacetimedb", package]), package),
                "spacetimedb_sats" => (in_library(&["spacetimedb", "sats"]), package),
                _ => (in_library(&[package]), package),
            },
            None => return in_library(&[name]).filter(|_| !config.has_manifest),
        };
        Some(found.unwrap_or_else(|| Res::Unknown(unknown_crate(package))))
    }

    /// After `extern crate spacetimedb as db;` in a crate's root, `db` names that crate in every module.
    fn crate_behind(&self, viewer: ModuleId, alias: &str) -> Option<&str> {
        let root = self.defs.module(self.defs.crate_root(viewer));
        let path = &root.imports[*root.imports_by_name.get(alias)?.first()?].syntax.path;
        match &path.segments[..] {
            [only] if path.global => Some(&only.ident.name),
            _ => None,
        }
    }

    /// Whether this is a part of the SDK that the module's features leave out.
    pub(super) fn is_gated(&self, res: &Res) -> bool {
        self.defs.configs[0].lacks_unstable
            && matches!(res, &Res::Def(id) if UNSTABLE.contains(&&*self.defs.def(id).name)
                && self.is_in_sdk(self.defs.def(id).module))
    }

    pub(super) fn is_in_sdk(&self, module: ModuleId) -> bool {
        self.defs.is_library_module(module) && self.defs.crate_name(module) == "spacetimedb"
    }

    /// The error for a name that was not found, if a feature of the SDK would bring it.
    pub(super) fn gate_on(&self, Ident { name, span, .. }: &Ident) -> Option<Box<Problem>> {
        let is_likely =
            self.defs.configs[0].lacks_unstable && !self.defs.has_unknown_items && UNSTABLE.contains(&&**name);
        let message =
            format!("cannot find `{name}`: the `spacetimedb` crate has it only with `features = [\"unstable\"]`");
        is_likely.then(|| Problem::error(*span, message))
    }
}

/// What every path into a crate that Rehearsal lacks stands for.
pub fn unknown_crate(package: &str) -> Name {
    format!("the crate `{package}`").into()
}

/// The rules of a macro that this unit defines, with `$crate` spelled so that it means the same in every crate.
pub(super) fn with_home(rules: &Tokens, unit: usize) -> Tokens {
    if unit == 0 {
        return rules.clone();
    }
    let mut written: Vec<Token> = Vec::with_capacity(rules.len());
    for token in rules.iter() {
        let kind = match &token.kind {
            TokenKind::Group(delimiter, inner) => TokenKind::Group(*delimiter, with_home(inner, unit)),
            TokenKind::Ident(name) if &**name == "crate" && written.pop_if(|last| last.is('$')).is_some() => {
                TokenKind::Ident(format!("{HOME}{unit}").into())
            }
            other => other.clone(),
        };
        written.push(Token { kind, span: token.span, mark: token.mark });
    }
    written.into()
}

/// The unit whose root [`with_home`] calls so.
pub(super) fn home_named(name: &str) -> Option<usize> {
    name.strip_prefix(HOME)?.parse().ok()
}
