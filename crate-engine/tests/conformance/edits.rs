//! Checked bodies are kept between edits. An edit elsewhere must still reach every body that depends on it.

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::scenario::{Scenario, Session};

/// The reducer is never edited.
const MODULE: &str = r#"
const SIZE: usize = 2;
type Count = u8;
enum Kind { First, Second }
struct Point { x: i32, y: i32 }
trait Named { fn name(&self) -> &str { "anything" } }
impl Named for Point {}
macro_rules! greeting { () => { "hello" } }
mod near { pub fn far() -> u16 { 1 } }
mod other { pub fn far() -> u16 { 2 } }
use near::far;
fn most() -> u8 { 200 }
fn hidden() -> impl std::fmt::Debug { 1 }

#[spacetimedb::reducer]
fn run(_: &spacetimedb::ReducerContext) {
    let point = Point { x: 1, y: 2 };
    let kind = match Kind::Second { Kind::First => 'a', Kind::Second => 'b' };
    let numbers = ([0; SIZE], Count::MAX, Kind::Second as u8, point.x, most() * 2, far());
    log::info!("{numbers:?} {kind} {} {} {:?} {}", point.name(), greeting!(), hidden(), line!());
}
"#;

const EDITS: &[(&str, &str, &str)] = &[
    ("a constant in a type", "usize = 2", "usize = 3"),
    ("an alias", "Count = u8", "Count = u16"),
    ("the order of variants", "{ First, Second }", "{ Second, First }"),
    ("a new variant", "{ First, Second }", "{ First, Second, Third }"),
    ("a field's type", "x: i32", "x: bool"),
    ("a method's override", "for Point {}", r#"for Point { fn name(&self) -> &str { "point" } }"#),
    ("a macro", "hello", "goodbye"),
    ("an import", "use near::", "use other::"),
    ("privacy", "mod near { pub fn", "mod near { fn"),
    ("a result's type", "most() -> u8", "most() -> u32"),
    ("another body", "{ 200 }", "{ 100 }"),
    ("a hidden type", "Debug { 1 }", "Debug { 'c' }"),
    ("the lines above", "type Count", "\ntype Count"),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    EDITS.iter().map(|(name, from, to)| Trial::test(format!("edits/{name}"), move || check(&MODULE.replace(from, to))))
}

fn check(edited: &str) -> Result<(), Failed> {
    let mut session = Session::new();
    let (before, after) = (play(&mut session, MODULE)?, play(&mut session, edited)?);
    assert_ne!(after, before);
    assert_eq!(after, play(&mut Session::new(), edited)?);
    Ok(())
}

fn play(session: &mut Session, module: &str) -> Result<String, Failed> {
    let text = format!("steps = [{{ publish = 'it' }}, {{ call = 'run' }}]\nmodules.it = '''{module}'''");
    let outcomes: Vec<_> =
        session.play_all(&Scenario::from_bytes(text.as_bytes())?).map(|it| it.outcome.clone()).collect();
    session.rewind(0);
    Ok(serde_json::to_string(&outcomes)?)
}
