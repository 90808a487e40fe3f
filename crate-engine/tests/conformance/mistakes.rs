//! Small modules that rustc refuses, or that only look as if it should.
//!
//! In `mistakes/`, a case starts with `=== title`, and `//~ words` marks the line of the error and a part of its message.
//! A line that starts with `//#` is the case's manifest.
//! `cargo test --test conformance rustc/ -- --ignored` asks rustc about the same cases.

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::host::{Action, Publish, Verdict};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Session;
use std::io::Write;
use std::process::{Command, Stdio};

pub fn trials(topic: &str, text: &str) -> Vec<Trial> {
    let cases = text.split("=== ").filter_map(|case| case.split_once('\n'));
    let trials = cases.flat_map(|(title, source)| {
        let (ours, theirs) = (source.to_owned(), source.to_owned());
        [
            Trial::test(format!("mistakes/{topic}/{title}"), move || rehearse(&ours)),
            Trial::test(format!("rustc/{topic}/{title}"), move || ask_rustc(&theirs)).with_ignored_flag(true),
        ]
    });
    trials.collect()
}

fn marked(source: &str) -> Option<(usize, &str)> {
    (1..).zip(source.lines()).find_map(|(number, line)| Some((number, line.split_once("//~ ")?.1)))
}

fn rehearse(source: &str) -> Result<(), Failed> {
    let mut session = Session::new();
    let manifest = source.lines().find_map(|line| Some(("Cargo.toml", line.strip_prefix("//#")?)));
    session.define("case", Source::from_iter(manifest.into_iter().chain([("lib.rs", source)])).into());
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

fn ask_rustc(source: &str) -> Result<(), Failed> {
    let mut rustc = Command::new("rustc")
        .args(["-", "--edition=2024", "--crate-type=lib", "--emit=mir=-", "--error-format=short"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    rustc.stdin.take().ok_or("rustc has no input")?.write_all(source.as_bytes())?;
    let said = String::from_utf8(rustc.wait_with_output()?.stderr)?;
    let errors: Vec<_> = said.lines().filter(|line| line.contains(": error")).collect();
    let agrees = match marked(source) {
        Some((line, _)) => errors.iter().any(|error| error.starts_with(&format!("<anon>:{line}:"))),
        None => errors.is_empty(),
    };
    if agrees { Ok(()) } else { Err(errors.join("\n").into()) }
}
