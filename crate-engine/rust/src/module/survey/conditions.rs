//! Code that depends on what the compiler is told, where Rehearsal may not know all of that.

use super::{Code, Survey};
use crate::cargo::Influence;
use crate::problem::Built;
use crate::syntax::Lexeme;
use rehearsal_database::schema::Declarations;
use rehearsal_host::program::{BuildFailure, BuildOptions, Unsupported};

/// The words of a condition that only the compiler or a tool gives a meaning to.
const BUILT_IN: &str = "all any clippy coverage debug_assertions doc docsrs doctest false fuzzing miri not panic \
    proc_macro rust_analyzer rustfmt test true unix windows";
/// What the SDK has only with its feature `rand`.
const RANDOM: [&str; 5] = ["StdbRng", "new_uuid_v4", "new_uuid_v7", "random", "rng"];

impl Survey<'_> {
    /// Fails on a `cfg` that something may turn on unseen, since then not even the module's errors are sure.
    pub fn check_conditions(&mut self, options: &BuildOptions) -> Built<()> {
        if !self.plan.units[0].config.has_manifest {
            for &span in self.map.hidden_by_features() {
                let message = "this `cfg` leaves out part of the module, because no feature is on".into();
                self.assume(
                    message,
                    self.map.locate(span),
                    "add the module's Cargo.toml, which gives its default features",
                );
            }
        }
        for (number, unit) in self.plan.units.iter().enumerate().filter(|(_, unit)| !unit.influences.is_empty()) {
            for code in self.code_of(number) {
                self.check_file(&code, &unit.influences, options)?;
            }
        }
        Ok(())
    }

    fn check_file(&mut self, code: &Code, influences: &[Influence], options: &BuildOptions) -> Built<()> {
        for (at, word) in code.words() {
            let open = at + 1 + usize::from(code.spelling(at + 1) == "!");
            match word {
                "cfg" | "cfg_attr" if code.spelling(open) == "(" => {
                    let end = code.end_where(open + 1, |it| matches!(it, Lexeme::Punct { symbol: ',', .. }));
                    let end = end.min(code.end_where(open, |_| true));
                    let names = (open..end)
                        .filter(|&at| matches!(code.lexemes[at], Lexeme::Word(_)))
                        .map(|at| code.spelling(at));
                    for name in
                        names.filter(|name| !name.starts_with("target_") && !BUILT_IN.split(' ').any(|it| it == *name))
                    {
                        if let Some(Influence { subject, .. }) = influences.iter().find(|it| it.may_set_cfg(name)) {
                            let reason = format!("the condition `{name}`, which {subject} may turn on");
                            return Err(BuildFailure::Unsupported(Unsupported { reason, at: code.place(at) }).into());
                        }
                    }
                }
                "option_env" => {
                    let name = code.spelling(open + 1).trim_matches('"');
                    let is_given = options.env.contains_key(name) || name.starts_with("CARGO_PKG_");
                    if let Some(Influence { subject, .. }) =
                        influences.iter().find(|it| !is_given && it.may_set_variable(name))
                    {
                        let message = format!("{subject} may set `{name}`, which Rehearsal takes to be unset");
                        self.assume(message, code.place(at), "give its value in the build's environment");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The library is the whole of the SDK's latest release, so it accepts what an older or a smaller one may not.
    pub(super) fn note_what_the_sdk_may_lack(&mut self, declared: &Declarations) {
        let sdk = &self.plan.sdk;
        if sdk.is_before(14, 0) {
            let procedure = declared.procedures.first().filter(|_| sdk.lacks_unstable);
            let uses = [
                ("an environment", declared.environment.first().map(|it| &it.at)),
                ("a procedure", procedure.map(|it| &it.at)),
            ];
            for (what, at) in uses.into_iter().filter_map(|(what, at)| Some((what, at?.clone()))) {
                self.cannot_see(
                    format!("{what} under an older `spacetimedb` crate"),
                    String::new(),
                    "may not compile",
                    at,
                );
            }
        }
        for code in if sdk.lacks_rand { self.all_code() } else { Vec::new() } {
            for (at, word) in code.words().filter(|(_, word)| RANDOM.contains(word)) {
                let subject = format!("`{word}` without the `spacetimedb` crate's feature `rand`");
                self.cannot_see(subject, String::new(), "may not compile", code.place(at));
            }
        }
    }
}
