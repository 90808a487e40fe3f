//! Expressions that rustc compiles into this binary, and that the interpreter runs from the same text.
//!
//! They avoid what differs between here and a module: the width of `usize`, overflow, and a hash map's order.
#![allow(dead_code, clippy::all, reason = "the cases show what Rust can express, and not what it should")]

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::scenario::{Scenario, Session};

/// A name, and what each of its expressions prints as.
type Case = (&'static str, fn() -> Vec<String>);

macro_rules! cases {
    ($($name:ident: [$($value:expr,)*])*) => {
        pub const CASES: &[super::Case] = &[$((stringify!($name), || vec![$(format!("Info: {:?}", $value)),*])),*];
    };
}

/// The same macro, as the interpreter is given it. It stays on one line, so that the file's lines keep their numbers.
const AS_REDUCERS: &str = "macro_rules! cases { ($($name:ident: [$($value:expr,)*])*) => { $(#[spacetimedb::reducer] \
    fn $name(_ctx: &spacetimedb::ReducerContext) { $(log::info!(\"{:?}\", $value);)* })* } } ";

macro_rules! files {
    ($($file:ident)*) => {
        $(mod $file;)*

        const FILES: &[(&str, &str, &[Case])] =
            &[$((stringify!($file), include_str!(concat!(stringify!($file), ".rs")), $file::CASES)),*];
    };
}

files!(collections crates json language lists numbers text);

pub fn trials() -> impl Iterator<Item = Trial> {
    FILES.iter().flat_map(|&(file, source, cases)| {
        cases
            .iter()
            .map(move |&case| Trial::test(format!("differential/{file}/{}", case.0), move || compare(source, case)))
    })
}

fn compare(source: &str, (name, compiled): Case) -> Result<(), Failed> {
    let steps = format!(r#"steps = [{{ publish = "m" }}, {{ call = "{name}" }}]"#);
    let scenario = Scenario::from_toml(&format!("{steps}\n[modules]\nm = '''{AS_REDUCERS}{source}'''"))?;
    let mut logs = Vec::new();
    for moment in Session::new().play_all(&scenario) {
        if !moment.outcome.result.passed() {
            return Err(format!("{:?}", moment.outcome).into());
        }
        logs.extend(moment.outcome.logs.clone());
    }
    let expected = compiled();
    match expected.iter().zip(&logs).find(|(expected, found)| expected != found) {
        Some((expected, found)) => Err(format!("    rustc: {expected}\nRehearsal: {found}").into()),
        None if expected.len() != logs.len() => Err(format!("{} lines, not {}", logs.len(), expected.len()).into()),
        None => Ok(()),
    }
}
