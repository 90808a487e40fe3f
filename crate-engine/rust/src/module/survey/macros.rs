//! Macros that Rehearsal cannot expand, and that may declare tables.
//!
//! What one writes depends on its crate and on its input. The plan knows when the crate has changed. So what is left to
//! doubt is a use whose text is new.

use super::{Code, Survey};
use crate::cargo::{ForeignCrate, digest, is_harmless};
use crate::items::Items;
use crate::resolve::MacroUse;
use crate::syntax::{Extern, ast};
use crate::{Krate, ModuleId};
use rehearsal_host::program::Unseen;
use std::collections::BTreeMap;

impl Survey<'_> {
    pub(super) fn note_unexpanded_macros(&mut self, krate: &Krate) {
        let items = krate.items();
        let mut files = BTreeMap::new();
        for (module, path, how) in &items.resolver.outside.macros {
            let name = path.segments.iter().map(|segment| &*segment.ident.name).collect::<Vec<_>>().join("::");
            let is_risky = name.ends_with("include") || self.may_declare(items, *module, path, *how);
            let Some(at) = self.map.locate(path.span).filter(|_| is_risky) else { continue };
            let Some((file, text)) = self.source.files.get_key_value(&*at.file) else { continue };
            let (code, lines) = files.entry(file).or_insert_with(|| (Code::new(file, text), line_starts(text)));
            let offset = lines.get(at.line as usize - 1).copied().unwrap_or(0);
            let start = code.ranges.partition_point(|range| range.start < offset);
            self.unseen.push(Unseen {
                subject: format!("this use of the macro `{name}`"),
                state: digest((start..code.end_of_item(start)).map(|at| code.spelling(at))),
                risk: "may declare tables, or change the item that it is given",
                may_declare: true,
                at: Some(at),
            });
        }
    }

    fn may_declare(&self, items: &Items, module: ModuleId, path: &ast::Path, how: MacroUse) -> bool {
        let config = items.defs.config_of(module);
        if items.resolver.library_macro(module, path).is_some() {
            return false;
        }
        if !config.has_manifest {
            return how != MacroUse::Derive && !is_harmless(&path.segments[0].ident.name);
        }
        // A derive from crates.io that has nothing to do with the SDK only implements a trait.
        let is_risky = |it: &ForeignCrate| how != MacroUse::Derive || it.unseen.may_declare || !it.is_from_crates_io;
        let origin = config.dependencies.values().find_map(|it| match it {
            Extern::Published(package) | Extern::Unknown(package) => {
                items.resolver.is_macro_of(module, path, package).then_some(package)
            }
            Extern::Unit(_) => None,
        });
        (origin.is_none() && how == MacroUse::Attribute)
            || self.plan.foreign.iter().any(|it| origin.is_none_or(|package| *package == it.package) && is_risky(it))
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
}
