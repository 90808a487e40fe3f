//! The module does not compile. The advice goes by what is written on the line, more than by the error's wording.

mod habits;
mod names;

use crate::explain::case::Case;
use crate::explain::edit::Code;
use crate::explain::finding::{Finding, Remedy};
use rehearsal_host::program::BuildMessage;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Advice reads the whole source.
const ERRORS_WITH_ADVICE: usize = 20;

/// The line of an error.
struct Line<'a> {
    code: Code<'a>,
    tokens: Range<usize>,
    /// The tokens that the error points at.
    culprit: Range<usize>,
    message: &'a str,
}

impl Line<'_> {
    fn find(&self, spellings: &[&str]) -> Option<usize> {
        self.tokens.clone().find(|&token| self.code.reads(token, spellings))
    }

    /// What the message has between backticks.
    fn quoted(&self) -> impl Iterator<Item = &str> {
        self.message.split('`').skip(1).step_by(2)
    }
}

struct Advice {
    help: String,
    remedies: Vec<Remedy>,
}

impl Advice {
    fn new(help: impl Into<String>, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        Self { help: help.into(), remedies: remedies.into_iter().collect() }
    }
}

pub fn find(case: &Case) -> Vec<Finding> {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    let finding = |(position, error): (usize, &BuildMessage)| {
        // Lines move with an edit, so an error is known by its words and by how many later ones have them too.
        let repeats = counts.entry(error.message.clone()).and_modify(|count| *count += 1).or_insert(1);
        let finding = Finding::error("compile-error", format_args!("{} {repeats}", error.message), &error.message);
        let advice = if case.is_trial || position >= ERRORS_WITH_ADVICE { None } else { advise(case, error) };
        let Advice { help, remedies } =
            advice.unwrap_or_else(|| Advice::new(error.help.clone().unwrap_or_default(), []));
        let finding = finding.at(&error.at).remedies(remedies);
        if help.is_empty() { finding } else { finding.fact("Help", help) }
    };
    let mut findings: Vec<_> = case.report.compile_errors.iter().enumerate().rev().map(finding).collect();
    findings.reverse();
    findings
}

fn advise(case: &Case, error: &BuildMessage) -> Option<Advice> {
    let at = error.at.as_ref()?;
    let (code, culprit) = Code::at(case.source()?, at)?;
    let line = Line { tokens: code.line(at.line), code, culprit, message: &error.message };
    let advisers: [fn(&Case, &Line) -> Option<Advice>; _] = [
        habits::env_get,
        habits::first_version,
        habits::absent_method,
        habits::private_view,
        habits::missing_mut,
        names::missing_field,
        names::missing_import,
        names::near_miss,
        habits::undeclared_key,
    ];
    let mut advice = advisers.into_iter().filter_map(|adviser| adviser(case, &line));
    let first = advice.next()?;
    Some(Advice {
        remedies: first.remedies.into_iter().chain(advice.flat_map(|other| other.remedies)).collect(),
        ..first
    })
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
}
