//! Code that may make the binary import a function. The server refuses a binary with an import that it lacks, even if
//! nothing ever calls it.
//!
//! The linker drops what is not used. So a module can have `chrono` for years, and stop loading on the day that a reducer
//! calls `Utc::now()`. Each path into such a crate is noted, and a publish doubts those that are new.

use super::{Code, Module, Survey};
use crate::Krate;
use crate::cargo::is_harmless;
use crate::problem::Built;
use crate::syntax::{Extern, Lexeme};
use rehearsal_host::program::{BuildFailure, BuildMessage, Program};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const MAY_IMPORT: &str = "may import a function that the server lacks";
/// The ways into `getrandom` from `rand`, which the SDK brings along, and from `uuid`.
const ENTROPY: [&str; 6] = ["OsRng", "ThreadRng", "from_entropy", "new_v4", "now_v7", "thread_rng"];

impl Survey<'_> {
    /// Fails if a reducer or a view is sure to use a foreign function that is not the server's.
    pub(super) fn check_foreign_items(&mut self, module: &Module) -> Built<()> {
        let foreign_items = &module.krate.items().resolver.outside.foreign_items;
        if foreign_items.is_empty() {
            return Ok(());
        }
        let declared = module.declarations();
        let functions =
            declared.reducers.iter().map(|it| &it.accessor).chain(declared.views.iter().map(|it| &it.accessor));
        let lacks: Vec<_> = functions.filter_map(|name| Some((name, module.first_lack(name)?))).collect();
        let files = self.all_code();
        for item in foreign_items {
            let subject = item.description();
            if let Some((home, name)) = item.import.as_ref().filter(|(home, _)| !home.starts_with("spacetime_"))
                && let Some((function, lack)) = lacks.iter().find(|(_, lack)| lack.reason == subject)
            {
                let error = BuildMessage::new(
                    format!("unknown import: `{home}::{name}` has not been defined"),
                    lack.at.clone(),
                );
                let help =
                    format!("`{function}` can reach `{name}`, and a module can import only the server's own functions");
                return Err(BuildFailure::Unloadable(error.with_help(help).into()).into());
            }
            let mentions = files.iter().flat_map(Code::words).filter(|(_, word)| *word == &*item.name.name).count();
            let state = format!("{mentions} {:?}", Vec::from_iter(lacks.iter().map(|(function, _)| function)));
            self.cannot_see(subject, state, MAY_IMPORT, self.map.locate(item.name.span));
        }
        Ok(())
    }

    pub(super) fn note_calls_that_may_import(&mut self, krate: &Krate) {
        let unlisted = krate.items().resolver.outside.unlisted_crates.borrow();
        let mut crates: FxHashSet<&str> =
            unlisted.iter().map(|name| &**name).filter(|name| !is_harmless(name)).collect();
        for (name, dependency) in self.plan.units.iter().flat_map(|unit| &unit.config.dependencies) {
            let package = match dependency {
                // The library has this `rand`, and all that can go wrong with it is in `ENTROPY`.
                Extern::Published(package) if package != "rand" => package,
                Extern::Unknown(package) => package,
                _ => continue,
            };
            crates
                .extend(self.plan.foreign.iter().any(|it| it.may_import && it.package == *package).then_some(&**name));
        }
        let hints = || ENTROPY.iter().chain(&["rand::"]);
        if crates.is_empty() && !self.source.files.values().any(|text| hints().any(|hint| text.contains(hint))) {
            return;
        }

        let files = self.all_code();
        let (mut mentions, mut noted) = (FxHashMap::default(), FxHashSet::default());
        files.iter().flat_map(Code::words).for_each(|(_, word)| *mentions.entry(word).or_default() += 1);
        let starts = Starts::of(crates, &files);
        for code in &files {
            let mut unused = unused_code(code, &mentions).peekable();
            for (at, word) in code.words() {
                while unused.next_if(|range| range.end <= at).is_some() {}
                if unused.peek().is_some_and(|range| range.contains(&at)) {
                    continue;
                }
                let (path, is_call) = path_from(code, at);
                let is_entropy = ENTROPY.contains(&word)
                    || path == "rand::random"
                    || (is_call && starts.has_random && path == "random");
                if (is_entropy || (is_call && starts.has(word))) && noted.insert(path.clone()) {
                    self.cannot_see(format!("the use of `{path}`"), String::new(), MAY_IMPORT, code.place(at));
                }
            }
        }
    }
}

/// The words with which a path into one of some crates may start.
struct Starts<'a> {
    /// The crates' own names, and all that is imported from them.
    names: FxHashSet<&'a str>,
    /// After `use chrono::prelude::*`, any name may be the crate's but these, which the module declares.
    all_but: Option<FxHashSet<&'a str>>,
    has_random: bool,
}

impl<'a> Starts<'a> {
    fn of(crates: FxHashSet<&'a str>, files: &[Code<'a>]) -> Self {
        let (mut names, mut declared, mut has_glob, mut has_random) =
            (crates.clone(), FxHashSet::default(), false, false);
        for code in files {
            for (at, word) in code.words() {
                if matches!(word, "enum" | "fn" | "mod" | "struct" | "trait" | "type") {
                    declared.insert(code.spelling(at + 1));
                } else if word == "use" {
                    let end = code.end_where(at, |it| matches!(it, Lexeme::Punct { symbol: ';', .. }));
                    let parts: Vec<_> = (at..end).map(|at| code.spelling(at)).collect();
                    has_random |= parts.contains(&"rand") && (parts.contains(&"random") || parts.contains(&"*"));
                    if parts.iter().any(|part| crates.contains(part)) {
                        has_glob |= parts.contains(&"*");
                        names
                            .extend(parts.into_iter().filter(|part| !matches!(*part, "as" | "crate" | "self" | "use")));
                    }
                }
            }
        }
        declared.extend(["Box", "Default", "Err", "Ok", "Option", "Self", "Some", "String", "Vec"]);
        Starts { names, all_but: has_glob.then_some(declared), has_random }
    }

    fn has(&self, word: &str) -> bool {
        let is_type = word.starts_with(char::is_uppercase);
        self.names.contains(word) || self.all_but.as_ref().is_some_and(|declared| is_type && !declared.contains(word))
    }
}

/// The path that starts at a word, without generic arguments, and whether it names a function.
fn path_from(code: &Code, mut at: usize) -> (String, bool) {
    let mut path = code.spelling(at).to_owned();
    let mut is_call = code.spelling(at + 1) == "(";
    while [code.spelling(at + 1), code.spelling(at + 2)] == [":", ":"] {
        at += 3;
        if code.spelling(at) == "<" {
            at = (at..code.lexemes.len())
                .take(64)
                .find(|&at| code.spelling(at) == ">" && code.spelling(at + 1) != ">")
                .unwrap_or(at);
            is_call = true;
        } else {
            path = format!("{path}::{}", code.spelling(at));
            is_call = code.spelling(at).starts_with(char::is_lowercase);
        }
    }
    (path, is_call)
}

/// The imports, and the functions that are no reducer or method and that nothing names. Neither makes any code.
fn unused_code<'a>(code: &'a Code, mentions: &'a FxHashMap<&str, usize>) -> impl Iterator<Item = Range<usize>> {
    let mut depth = 0usize;
    code.lexemes.iter().enumerate().filter_map(move |(at, lexeme)| {
        let before = |distance| at.checked_sub(distance).map_or(";", |at| code.spelling(at));
        match lexeme {
            Lexeme::Open(_) => depth += 1,
            Lexeme::Close(_) => depth = depth.saturating_sub(1),
            Lexeme::Word("use") => return Some(at..code.end_of_item(at)),
            Lexeme::Word("fn") if depth == 0 && mentions.get(code.spelling(at + 1)) == Some(&1) => {
                let has_no_attribute = matches!(before(if before(1) == "pub" { 2 } else { 1 }), ";" | "}");
                return has_no_attribute.then(|| at..code.end_of_item(at));
            }
            _ => {}
        }
        None
    })
}
