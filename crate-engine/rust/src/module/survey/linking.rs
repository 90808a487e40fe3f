//! Which crates and symbols end up in the binary.
//!
//! A dependency is linked only if some path names it. So a path crate's tables vanish with the last `use` of it, and a
//! crate that never names `spacetimedb` is no module.

use super::Survey;
use crate::Krate;
use crate::cargo::digest;
use crate::problem::Built;
use crate::syntax::Extern;
use crate::syntax::ast::Export;
use rehearsal_database::value::Location;
use rehearsal_host::program::{BuildFailure, BuildMessage, Unsupported};
use std::collections::BTreeSet;

const NO_ABI: &str = "unable to determine ABI of module (may be on an spacetime version < 0.8)";

/// The attributes that reach past the language, to the linker or to an unstable compiler.
const RAW_ATTRIBUTES: [&str; 6] =
    ["export_name", "#![feature", "global_allocator", "link_section", "no_mangle", "panic_handler"];

impl Survey<'_> {
    /// With `#[no_mangle]`, say, a module can export a function that the server calls while it loads.
    pub(super) fn note_raw_attributes(&mut self) {
        let spelled = |attribute: &str| self.source.files.values().any(|text| text.contains(attribute));
        let names: Vec<_> =
            RAW_ATTRIBUTES.iter().filter(|it| spelled(it)).map(|it| it.trim_start_matches("#![")).collect();
        for code in if names.is_empty() { Vec::new() } else { self.all_code() } {
            for (at, word) in code.words().filter(|(_, word)| names.contains(word)) {
                let before = code.spelling(at.wrapping_sub(1));
                if before == "[" || (before == "(" && code.spelling(at.wrapping_sub(2)) == "unsafe") {
                    let end = if word == "feature" { code.end_where(at + 1, |_| true) } else { code.end_of_item(at) };
                    let state = digest((at..end).map(|at| code.spelling(at)));
                    self.cannot_see(
                        format!("this use of `{word}`"),
                        state,
                        "may keep the module from building or loading",
                        code.place(at),
                    );
                }
            }
        }
    }

    /// The units that are linked. Every body must have been checked.
    pub fn linked_units(&mut self, krate: &Krate) -> &BTreeSet<usize> {
        let items = krate.items();
        let named = items.resolver.outside.named_units.borrow();
        self.linked = reached(|unit| named.range((unit, 0)..(unit + 1, 0)).map(|(_, other)| *other).collect());
        let declarers = krate.exports().iter().filter(|(_, export)| !matches!(**export, Export::Type(_)));
        let declarers: BTreeSet<_> = declarers.map(|(module, _)| items.defs.unit_of(*module)).collect();
        if declarers.is_subset(&self.linked) {
            return &self.linked;
        }
        // A name may also stand where no path was resolved, such as in a function that Rehearsal cannot run.
        let perhaps = reached(|unit| {
            let spelled = self.spelled_dependencies(unit).into_iter();
            spelled.filter_map(|(it, _)| if let Extern::Unit(other) = it { Some(*other) } else { None }).collect()
        });
        for &unit in (&(&perhaps - &self.linked) & &declarers).iter() {
            let name = &self.plan.units[unit].config.name;
            let message =
                format!("the crate `{name}` declares part of the schema, and Rehearsal cannot tell if it is linked");
            self.assume(message, None, &format!("add `use {name} as _;`, which makes sure of it"));
        }
        &self.linked
    }

    pub(super) fn check_sdk_is_linked(&self, krate: &Krate) -> Built<()> {
        let items = krate.items();
        let declares = krate.exports().iter().any(|(module, _)| self.linked.contains(&items.defs.unit_of(*module)));
        if declares || !items.resolver.outside.sdk_users.borrow().is_disjoint(&self.linked) {
            return Ok(());
        }
        let may_be_hidden =
            !items.resolver.outside.macros.is_empty() || self.plan.foreign.iter().any(|it| it.unseen.may_declare);
        let failure = match self.spells_sdk() {
            None if !may_be_hidden && self.assumptions.is_empty() => {
                let help = "no code in the crate names `spacetimedb`, so it is no module. A `mod` line may be missing";
                BuildFailure::Unloadable(BuildMessage::new(NO_ABI, None).with_help(help).into())
            }
            at => {
                let reason = "a module that declares nothing, and may not link `spacetimedb` at all".into();
                BuildFailure::Unsupported(Unsupported { reason, at: at.flatten() })
            }
        };
        Err(failure.into())
    }

    /// Where the module's own crate has the name of the SDK, or of a path crate that may bring it in.
    fn spells_sdk(&self) -> Option<Option<Location>> {
        let leads_to_sdk =
            |it: &Extern| matches!(it, Extern::Unit(_)) || *it == Extern::Published("spacetimedb".into());
        self.spelled_dependencies(0).into_iter().find(|(it, _)| leads_to_sdk(it)).map(|(_, at)| at)
    }

    /// The dependencies whose names are words of a unit's code.
    fn spelled_dependencies(&self, unit: usize) -> Vec<(&Extern, Option<Location>)> {
        let files: Vec<_> = self.code_of(unit).collect();
        let first = |name: &str| {
            files.iter().find_map(|code| code.words().find(|(_, word)| *word == name).map(|(at, _)| code.place(at)))
        };
        self.plan.units[unit].config.dependencies.iter().filter_map(|(name, it)| Some((it, first(name)?))).collect()
    }
}

/// The module's own unit, and all that it leads to.
fn reached(next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut pending, mut found) = (vec![0], BTreeSet::new());
    while let Some(unit) = pending.pop() {
        if found.insert(unit) {
            pending.extend(next(unit));
        }
    }
    found
}
