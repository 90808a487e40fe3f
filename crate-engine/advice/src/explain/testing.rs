//! What the tests of each cause are written with.

use super::{Diagnosis, Fix, diagnose, diagnose_behind};
use crate::privacy::Veil;
use rehearsal_host::program::Source;
use rehearsal_host::program::{Artifact, Build, BuildOptions, Language, Languages};
use rehearsal_rust::Rust;
use rehearsal_session::{Scenario, Session};
use std::fmt::Write;

/// The diagnoses of the last step of a scenario in `static/examples`, in whose text each pair is first replaced.
pub fn example(name: &str, replacements: &[(&str, &str)]) -> Vec<Diagnosis> {
    example_behind(&Veil::default(), name, replacements)
}

pub fn example_behind(veil: &Veil, name: &str, replacements: &[(&str, &str)]) -> Vec<Diagnosis> {
    let text = replacements.iter().fold(read(&format!("static/examples/{name}")), |text, (from, to)| {
        assert!(text.contains(from), "{name} does not have {from}");
        text.replace(from, to)
    });
    diagnose_behind(veil, &session().play_all(&Scenario::from_toml(&text).unwrap()).last().unwrap())
}

/// The diagnoses of the last of these steps, which may publish the modules as `v1`, `v2` and so on.
pub fn played(steps: &str, modules: &[&str]) -> Vec<Diagnosis> {
    let module = |(number, text)| format!("modules.v{number} = '''use spacetimedb::*; {text}'''\n");
    diagnose_step(&format!("steps = [{steps}]\n{}", (1..).zip(modules).map(module).collect::<String>()), usize::MAX)
}

pub fn session() -> Session {
    Session::with_languages(Languages::only(Rust::default()))
}

/// The diagnoses of a step, counted from 1, of a scenario in `conformance`.
pub fn recorded(name: &str, step: usize) -> Vec<Diagnosis> {
    diagnose_step(&read(&format!("conformance/{name}")), step)
}

fn read(scenario: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{scenario}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn diagnose_step(scenario: &str, step: usize) -> Vec<Diagnosis> {
    diagnose_in(Languages::only(Rust::default()), scenario, step)
}

fn diagnose_in(languages: Languages, scenario: &str, step: usize) -> Vec<Diagnosis> {
    let scenario = Scenario::from_toml(scenario).unwrap();
    diagnose(&Session::with_languages(languages).play_all(&scenario).take(step).last().unwrap())
}

/// The diagnoses of the last step of an example whose modules, like binaries, can be built and not edited.
pub fn example_without_editor(name: &str) -> Vec<Diagnosis> {
    struct Uneditable(Rust);

    impl Language for Uneditable {
        fn accepts(&self, artifact: &Artifact) -> bool {
            self.0.accepts(artifact)
        }

        fn build(&self, artifact: &Artifact, options: &BuildOptions) -> Build {
            self.0.build(artifact, options)
        }
    }

    diagnose_in(Languages::only(Uneditable(Rust::default())), &read(&format!("static/examples/{name}")), usize::MAX)
}

/// The first diagnosis's fixes that are no plans.
pub fn single_fixes(diagnoses: &[Diagnosis]) -> Vec<Fix> {
    diagnoses[0].fixes.iter().filter(|fix| fix.plan.is_none()).cloned().collect()
}

/// Compares the first diagnosis, written out, with a text whose layout does not matter.
/// A last resort is left out unless it is the best fix, and a plan always is: those have tests of their own.
#[track_caller]
pub fn check(diagnoses: &[Diagnosis], expected: &str) {
    let place = |at: &Option<String>| at.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
    let Diagnosis { code, message, at, evidence, .. } = &diagnoses[0];
    let mut text = format!("{code}{}: {message}\n", place(at));
    evidence.iter().for_each(|fact| writeln!(text, "{}{}: {}", fact.label, place(&fact.at), fact.text).unwrap());
    let fixes = single_fixes(diagnoses);
    let is_last_resort = |fix: &&Fix| fix.title.starts_with("Split the") || fix.title.starts_with("Delete all");
    for Fix { title, costs, result, .. } in
        fixes.iter().take(1).chain(fixes.iter().skip(1).filter(|it| !is_last_resort(it)))
    {
        writeln!(text, "Fix: {title} => {result}").unwrap();
        costs.iter().for_each(|cost| writeln!(text, "- {cost}").unwrap());
    }
    assert!(text.split_whitespace().eq(expected.split_whitespace()), "the diagnosis is\n{text}");
}

/// Checks that the first fix that edits the module leaves it with this text.
#[track_caller]
pub fn check_edit(diagnoses: &[Diagnosis], expected: &str) {
    let fix = diagnoses[0].fixes.iter().find(|fix| !fix.modules.is_empty() && fix.plan.is_none());
    let fix = fix.expect("no fix edits the module");
    let edited = fix.modules.values().next().unwrap().file(Source::ROOT).unwrap();
    assert!(edited.contains(expected), "the module is\n{edited}");
}
