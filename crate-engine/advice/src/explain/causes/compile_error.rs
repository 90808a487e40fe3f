//! The module does not compile. What to do about that is for its language's editor to say.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_host::program::{BuildAdvice, BuildMessage};
use rustc_hash::FxHashMap;

/// Each piece of advice reads the whole source, which is too slow for thousands of messages.
const MESSAGES_WITH_ADVICE: usize = 20;

pub fn find(case: &Case) -> Vec<Finding> {
    findings(case, "compile-error", &case.report.compile_errors, |error| error.into())
}

/// A finding for each message of a build, with the editor's advice. `words` makes a sentence of the message.
pub fn findings(case: &Case, code: &str, messages: &[BuildMessage], words: fn(&str) -> String) -> Vec<Finding> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let finding = |(position, message): (usize, &BuildMessage)| {
        // An edit moves lines, so a place cannot tell equal messages apart. They are numbered from the last instead:
        // the first of three is number 3, and once it is mended no message has that number.
        let repeats = counts.entry(message.message.clone()).and_modify(|count| *count += 1).or_insert(1);
        let finding =
            Finding::error(code, format_args!("{} {repeats}", message.message), words(&case.built(&message.message)));
        let editor = case.editor().filter(|_| !case.is_trial && position < MESSAGES_WITH_ADVICE);
        match (editor.and_then(|(editor, source)| editor.advise(message, source)), &message.help) {
            (Some(BuildAdvice { help, rewrites }), _) => {
                let remedy = |(title, source): (String, _)| Remedy { source: Some(source), ..Remedy::new(title) };
                finding.fact("Help", case.built(&help)).remedies(rewrites.into_iter().map(remedy))
            }
            (None, Some(help)) => finding.fact("Help", case.built(help)),
            (None, None) => finding,
        }
        .at(&message.at)
    };
    let mut findings: Vec<_> = messages.iter().enumerate().rev().map(finding).collect();
    findings.reverse();
    findings
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn of_thousands_of_errors_only_the_first_are_explained() {
        let uses: String = (0..5_000).map(|number| format!("fn f{number}() {{ helpr() }}\n")).collect();
        let scenario = format!("steps = [{{ publish = 'v1' }}]\nmodules.v1 = '''fn helper() {{}}\n{uses}'''");
        let diagnoses = diagnose_step(&scenario, 1);
        let advised = diagnoses.iter().filter(|diagnosis| !diagnosis.evidence.is_empty()).count();
        assert_eq!((diagnoses.len(), advised), (100, 20));
        assert_eq!(diagnoses[0].fixes[0].title, "Write `helper`");
    }

    #[test]
    fn the_old_syntax_is_rewritten_all_at_once() {
        let diagnoses = example("old-syntax", &[]);
        check(
            &diagnoses,
            "
            compile-error (lib.rs:3): Expected a string literal for `name`, but found an identifier. Did you mean to
              specify an `accessor`?
            If you're migrating from SpacetimeDB 1.*, replace `name = visitor` with `accessor = visitor`.
            Help: This is SpacetimeDB 1.x syntax. In 2.x the method's name is `accessor = x`, and `name` takes a
              string.
            Fix: Rewrite the module's 1.x syntax for 2.x => Created",
        );
        check_edit(&diagnoses, "identity: ctx.sender() }");
    }

    #[test]
    fn env_get_is_replaced_and_its_key_declared() {
        let diagnoses = example(
            "view-panics",
            &[("    let champion", "    let _ = ctx.env_get(\"MOTD\");\n    let champion"), ("find(7)", "find(1)")],
        );
        check(
            &diagnoses,
            r#"
            compile-error (lib.rs:19): no method named `env_get` found for `&AnonymousViewContext`
            Help: `ctx.env_get(..)` does not exist, though error pages recommend it. Use `ctx.env.get("KEY")`, or
              `ctx.env.KEY()`. Either way, the key must be a field of the `#[spacetimedb::env]` struct.
            Fix: Use `ctx.env.get(..)` => UpdatePerformed"#,
        );
        check_edit(&diagnoses, "pub MOTD: Option<String>,");
    }

    #[test]
    fn only_the_near_miss_that_compiles_is_offered() {
        let diagnoses = recorded("compile/unknown-table", 3);
        check(
            &diagnoses,
            "
            compile-error (lib.rs:13): no method named `players` found for `LocalReadOnly`
            Help: `player` is spelled much like it.
            Fix: Write `player` => NoUpdateNeeded",
        );
    }

    #[test]
    fn the_trait_of_a_table_is_imported() {
        let diagnoses = recorded("compile/missing-accessor-trait-import", 3);
        check(
            &diagnoses,
            "
            compile-error (views.rs:6): no method named `player` found for `LocalReadOnly`: the trait
              `crate::schema::player__view` is not in scope
            Help: This file needs `use crate::schema::player__view;`.
            Fix: Import `crate::schema::player__view` => UpdatePerformed",
        );
    }
}
