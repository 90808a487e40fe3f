//! The mistakes in imports, which rustc reports whether or not anything uses them.

use super::Resolver;
use super::paths::not_found;
use crate::defs::{Import, ModuleId, Namespace, Res};
use crate::problem::Problem;
use crate::syntax::ast::{Name, Span};

/// The imports, and the paths of attribute macros and derives, that lead nowhere.
pub fn unresolved_paths(resolver: &Resolver) -> Vec<Problem> {
    let imports = resolver.defs.own_modules().flat_map(|module| {
        let scope = resolver.defs.module(module);
        scope.imports.iter().chain(&scope.globs).filter_map(move |import| {
            if Namespace::ALL.into_iter().any(|namespace| resolver.import_target(module, import, namespace).is_some()) {
                return None;
            }
            import.is_resolving.set(true);
            let problems =
                Namespace::ALL.map(|namespace| resolver.resolve_whole(module, &import.syntax.path, namespace).err());
            import.is_resolving.set(false);
            problems.into_iter().flatten().min_by_key(|problem| !problem.message.ends_with("private"))
        })
    });
    let macros = resolver.macros.applied.iter();
    let macros = macros.filter_map(|(module, path)| resolver.resolve_whole(*module, path, Namespace::Macro).err());
    imports.chain(macros).chain(undefined_macro(resolver)).map(|problem| *problem).collect()
}

/// An attribute macro or derive whose name no import can have brought in.
fn undefined_macro(resolver: &Resolver) -> Option<Box<Problem>> {
    let name = resolver.macros.unknown.iter().find_map(|(module, path)| match &path.segments[..] {
        [only] if resolver.lookup_lexical(*module, &only.ident.name, Namespace::Macro).is_none() => Some(&only.ident),
        _ => None,
    })?;
    let is_known = |target| match target {
        Some(Res::Module(source)) => {
            !resolver.defs.is_library_module(source) || resolver.defs.is_module_complete(source)
        }
        other => matches!(other, Some(Res::Def(_))),
    };
    let has_known_globs = |id| {
        resolver.defs.module(id).globs.iter().all(|glob| is_known(resolver.import_target(id, glob, Namespace::Type)))
    };
    Some(not_found(
        name,
        "macro",
        resolver.macros.crates.is_empty() && resolver.defs.own_modules().all(has_known_globs),
    ))
}

/// Names that an import brings into a module which already has them.
pub fn clashing_imports(resolver: &Resolver) -> impl Iterator<Item = Box<Problem>> {
    resolver.defs.own_modules().flat_map(move |module| {
        let imports = resolver.defs.module(module).imports.iter().enumerate();
        imports.filter_map(move |(index, import)| {
            let name = import.syntax.name.as_ref().filter(|name| &*name.name != "_")?;
            let other = [Namespace::Type, Namespace::Value]
                .into_iter()
                .find_map(|namespace| rival(resolver, module, index, &name.name, namespace))?;
            let is_later = (other.chunk.0, other.line) > (name.span.chunk.0, name.span.line);
            let message = format!("the name `{}` is defined multiple times", name.name);
            Some(Problem::error(if is_later { other } else { name.span }, message))
        })
    })
}

/// The declaration or the earlier import that has the same name.
fn rival(resolver: &Resolver, module: ModuleId, index: usize, name: &Name, namespace: Namespace) -> Option<Span> {
    let scope = resolver.defs.module(module);
    // The library's modules and constructors may stand in namespaces where the real ones do not.
    let is_sure = |import: &Import| match resolver.import_target(module, import, namespace) {
        Some(Res::Def(id)) => {
            !resolver.defs.is_library(id) || namespace == Namespace::Type || resolver.defs.def(id).as_fn().is_some()
        }
        Some(Res::Module(id)) => !resolver.defs.is_library_module(id),
        _ => false,
    };
    let namesakes = scope.imports_by_name.get(name)?;
    let earlier = namesakes[..namesakes.partition_point(|&other| other < index)].last();
    let rival = match scope.names[namespace as usize].get(name) {
        Some((Res::Def(id), _)) => resolver.defs.def(*id).span,
        _ => earlier.map(|&other| &scope.imports[other]).filter(|other| is_sure(other))?.syntax.path.span,
    };
    is_sure(&scope.imports[index]).then_some(rival)
}
