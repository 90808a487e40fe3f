//! The library's source, which the build script embeds without its comments.

use super::syntax::ast::{Item, Span};
use super::syntax::{Config, Parser, SourceMap, fill_modules};
use std::rc::Rc;

/// Each file's path under `library/` and its text, sorted by path.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

struct Library {
    items: Result<Rc<[Item]>, String>,
    #[cfg(test)]
    map: SourceMap,
}

thread_local! {
    static LIBRARY: Library = Library::parse();
}

impl Library {
    fn parse() -> Library {
        let read = |path: &str| FILES.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| FILES[index].1);
        let mut map = SourceMap::default();
        let items = fill_modules(&mut Parser::default(), &read, &Config::library(), &mut map)
            .map(Rc::from)
            .map_err(|error| format!("library/{}: {}", place(&map, error.span).unwrap_or_default(), error.message));
        Library {
            items,
            #[cfg(test)]
            map,
        }
    }
}

fn place(map: &SourceMap, span: Span) -> Option<String> {
    map.locate(span).map(|location| location.to_string())
}

/// The items of `lib.rs` with every module filled in. They are parsed once in each thread.
pub fn items() -> Result<Rc<[Item]>, String> {
    LIBRARY.with(|library| library.items.clone())
}

/// A place such as `std/vec.rs:12`, for a span in the library.
#[cfg(test)]
pub fn locate(span: Span) -> Option<String> {
    LIBRARY.with(|library| place(&library.map, span))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expand::Macro;
    use crate::syntax::ast::{ExprKind, ItemKind};

    fn collect_faults(items: &[Item], faults: &mut Vec<String>) {
        for item in items {
            match &item.kind {
                ItemKind::Mod { items, .. } => collect_faults(items.as_ref().unwrap(), faults),
                ItemKind::Impl(it) => collect_faults(&it.items, faults),
                ItemKind::Trait(it) => collect_faults(&it.items, faults),
                ItemKind::Fn(function) => {
                    if let Some(body) = function.body.as_deref()
                        && let ExprKind::Unsupported(what) = body.kind
                    {
                        faults.push(format!("{}: {what}", locate(body.span).unwrap()));
                    }
                }
                ItemKind::MacroRules { name, rules } => {
                    let error = Macro::define(name, rules, true).err();
                    faults.extend(error.map(|error| format!("{}: {}", locate(error.span).unwrap(), error.message)));
                }
                _ => {}
            }
        }
    }

    #[test]
    fn every_body_and_macro_parses() {
        let mut faults = Vec::new();
        collect_faults(&items().unwrap(), &mut faults);
        assert_eq!(faults, [""; 0]);
    }
}
