//! The library's source, which the build script embeds without its comments.

use super::expand::KnownMacros;
use super::syntax::ast::{Item, Span};
use super::syntax::{Config, Parser, SourceMap, SyntaxError, fill_modules};

/// Each file's path under `library/` and its text, sorted by path.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The parsed library. It is kept for the life of the thread, since every compile refers to its spans.
pub struct Library {
    /// The items of `lib.rs`, with every module filled in.
    pub items: Result<Vec<Item>, SyntaxError>,
    map: SourceMap,
}

thread_local! {
    pub static LIBRARY: Library = Library::parse();
}

impl Library {
    fn parse() -> Library {
        let read = |path: &str| FILES.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| FILES[index].1);
        let mut map = SourceMap::default();
        let items = fill_modules(&mut Parser::new(&KnownMacros), &read, &Config::library(), &mut map);
        Library { items, map }
    }

    /// A fault of the library's own, as `library/std/vec.rs:12: message`.
    pub fn describe(&self, span: Span, message: &str) -> String {
        format!("library/{}: {message}", self.map.locate(span).map(|at| at.to_string()).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expand::Macro;
    use crate::syntax::ast::{ExprKind, ItemKind};

    fn collect_faults(items: &[Item], faults: &mut Vec<(Span, String)>) {
        for item in items {
            match &item.kind {
                ItemKind::Mod { items, .. } => collect_faults(items.as_ref().unwrap(), faults),
                ItemKind::Impl(it) => collect_faults(&it.items, faults),
                ItemKind::Trait(it) => collect_faults(&it.items, faults),
                ItemKind::Fn(function) => {
                    if let Some(body) = function.body.as_deref()
                        && let ExprKind::Unsupported(what) = body.kind
                    {
                        faults.push((body.span, what.to_string()));
                    }
                }
                ItemKind::MacroRules { name, rules } => {
                    let error = Macro::define(name, rules, true).err();
                    faults.extend(error.map(|error| (error.span, error.message)));
                }
                _ => {}
            }
        }
    }

    #[test]
    fn every_body_and_macro_parses() {
        LIBRARY.with(|library| {
            let mut faults = Vec::new();
            match &library.items {
                Ok(items) => collect_faults(items, &mut faults),
                Err(error) => faults.push((error.span, error.message.clone())),
            }
            let faults: Vec<_> = faults.iter().map(|(span, message)| library.describe(*span, message)).collect();
            assert_eq!(faults, [""; 0]);
        });
    }
}
