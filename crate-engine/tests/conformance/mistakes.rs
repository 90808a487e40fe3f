//! Small modules that rustc refuses, or that only look as if it should.
//!
//! In `mistakes/`, a case starts with `=== title`, and `//~ words` marks the line of the error and a part of its message.
//! A line that starts with `//#` is the case's manifest.
//! The `rustc/` tests ask rustc about the same cases, so that each expectation is known to be true.

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::host::{Action, Publish, Verdict};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Session;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

#[derive(Clone)]
struct Case {
    title: String,
    source: String,
}

pub fn trials(topic: &str, text: &str) -> Vec<Trial> {
    let cases = text.split("=== ").filter_map(|case| case.split_once('\n'));
    let cases: Vec<_> = cases.map(|(title, source)| Case { title: title.into(), source: source.into() }).collect();
    let ours = |case: Case| Trial::test(format!("mistakes/{topic}/{}", case.title), move || rehearse(&case.source));
    let mut trials: Vec<_> = cases.iter().cloned().map(ours).collect();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mistakes").join(topic);
    trials.push(Trial::test(format!("rustc/{topic}"), move || ask_rustc(&folder, &cases)));
    trials
}

fn marked(source: &str) -> Option<(usize, &str)> {
    (1..).zip(source.lines()).find_map(|(number, line)| Some((number, line.split_once("//~ ")?.1)))
}

fn rehearse(source: &str) -> Result<(), Failed> {
    let mut session = Session::new();
    let manifest = source.lines().find_map(|line| Some(("Cargo.toml", line.strip_prefix("//#")?)));
    // The server refuses a crate that compiles and never names the SDK.
    let root = if marked(source).is_none() { &format!("{source}\nuse spacetimedb as _;") } else { source };
    session.define("case", Source::from_iter(manifest.into_iter().chain([("lib.rs", root)])).into());
    let outcome = &session.play(Action::Publish(Publish { module: "case".into(), ..Publish::default() })).outcome;
    let agrees = match (marked(source), &outcome.at[..], &outcome.errors[..]) {
        (None, ..) => outcome.result == Verdict::Created,
        (Some((line, words)), [at, ..], [message, ..]) => {
            outcome.result == Verdict::CompileError && *at == format!("lib.rs:{line}") && message.contains(words)
        }
        _ => false,
    };
    if agrees { Ok(()) } else { Err(format!("{} {:?} {:?}", outcome.result, outcome.at, outcome.errors).into()) }
}

/// Compiles the cases together, each as a module of one crate, since starting rustc takes longer than any of them.
///
/// An error in one case can keep rustc from the pass that refuses another. So the refused ones are taken out and the
/// rest compiled again, until a round refuses no more. That last round must have no errors, and no marked case left.
fn ask_rustc(folder: &Path, cases: &[Case]) -> Result<(), Failed> {
    fs::create_dir_all(folder)?;
    let files: Vec<_> = cases.iter().enumerate().map(|(number, case)| (format!("case_{number}"), case)).collect();
    for (name, case) in &files {
        fs::write(folder.join(format!("{name}.rs")), &case.source)?;
    }
    let is_refused = |(name, case): &(String, &Case), errors: &[String]| {
        let place = marked(&case.source).map(|(line, _)| format!("{name}.rs:{line}:"));
        place.is_some_and(|place| errors.iter().any(|error| error.starts_with(&place)))
    };
    let needs_own_crate = |case: &Case| ["crate", "super", "#![", "#[macro_"].iter().any(|it| case.source.contains(it));
    let (alone, mut together): (Vec<_>, Vec<_>) = files.into_iter().partition(|(_, case)| needs_own_crate(case));

    let mut disagreements = Vec::new();
    for file @ (name, case) in &alone {
        let errors = errors_of(folder, name)?;
        if !(is_refused(file, &errors) || marked(&case.source).is_none() && errors.is_empty()) {
            disagreements.push(format!("{}: {errors:?}", case.title));
        }
    }
    loop {
        let modules: Vec<_> = together.iter().map(|(name, _)| format!("pub mod {name};")).collect();
        fs::write(folder.join("all.rs"), modules.join("\n"))?;
        let errors = errors_of(folder, "all")?;
        together.retain(|file| !is_refused(file, &errors));
        if together.len() == modules.len() {
            let accepted = together.iter().filter(|(_, case)| marked(&case.source).is_some());
            disagreements.extend(accepted.map(|(_, case)| format!("{}: not refused at its line", case.title)));
            disagreements.extend(errors);
            return if disagreements.is_empty() { Ok(()) } else { Err(disagreements.join("\n").into()) };
        }
    }
}

/// Each of rustc's errors, as one line that starts with its place if it has one.
fn errors_of(folder: &Path, root: &str) -> io::Result<Vec<String>> {
    let options = ["--edition=2024", "--crate-type=lib", "--emit=mir=-", "--error-format=short"];
    let output = Command::new("rustc").current_dir(folder).arg(format!("{root}.rs")).args(options).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    Ok(said.lines().filter(|line| line.contains(": error") || line.starts_with("error")).map(String::from).collect())
}
