//! Whole builds: manifests, path crates, and what is left in doubt.

use super::Rust;
use rehearsal_host::program::{BuildOptions, Languages, Source};
use rehearsal_host::{Action, OWNER, Publish, Verdict};
use rehearsal_session::{Moment, Session};
use std::rc::Rc;

const PACKAGE: &str = "[package]\nname = 'module'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n";
const NOTE: &str = "#[spacetimedb::table(accessor = note)] pub struct Note { id: u32 }\n";
const RULES: &str = "rules = { path = '../rules' }";

/// A module whose manifest ends with `more`, straight after its dependency on the SDK.
fn module(more: &str, root: &str) -> Source {
    let manifest = format!("{PACKAGE}[dependencies]\nspacetimedb = '2.14'\nlog = '0.4'\n{more}");
    Source::from_iter([("Cargo.toml", &*manifest), ("lib.rs", root)])
}

fn with(mut source: Source, path: &str, text: &str) -> Source {
    source.files.insert(path.into(), text.into());
    source
}

fn with_rules(source: Source, more: &str, root: &str) -> Source {
    let manifest = format!("[package]\nname = 'rules'\nedition = '2021'\n[dependencies]\nspacetimedb = '2'\n{more}");
    with(with(source, "../../rules/Cargo.toml", &manifest), "../../rules/src/lib.rs", root)
}

/// Publishes each in turn.
fn session(sources: &[Source], features: &[&str]) -> (Session, Rc<Moment>) {
    let mut session = Session::with_languages(Languages::only(Rust::default()));
    let build =
        BuildOptions { features: features.iter().map(|it| it.to_string()).collect(), ..BuildOptions::default() };
    let moments = sources.iter().enumerate().map(|(number, source)| {
        session.define(&number.to_string(), source.clone().into());
        let publish =
            Publish { module: number.to_string(), build: build.clone(), break_clients: true, ..Publish::default() };
        session.play(Action::Publish(publish)).clone()
    });
    let moments: Vec<_> = moments.collect();
    assert!(moments.len() == 1 || moments[0].outcome.result == Verdict::Created, "{:?}", moments[0].outcome);
    (session, moments[moments.len() - 1].clone())
}

#[track_caller]
fn expect(sources: &[Source], result: Verdict, words: &str) {
    let outcome = &session(sources, &[]).1.outcome;
    assert!(outcome.result == result && outcome.errors.concat().contains(words), "{outcome:?}");
}

#[track_caller]
fn doubts(old: &Source, new: &Source) -> String {
    let (_, moment) = session(&[old.clone(), new.clone()], &[]);
    assert!(moment.outcome.errors.is_empty(), "{:?}", moment.outcome);
    moment.report.assumptions.iter().map(|it| it.message.clone()).collect()
}

fn tables(source: Source, features: &[&str]) -> Vec<String> {
    let build =
        BuildOptions { features: features.iter().map(|it| it.to_string()).collect(), ..BuildOptions::default() };
    let inspection = Session::with_languages(Languages::only(Rust::default())).server().inspect(&source.into(), &build);
    assert_eq!(inspection.errors, [""; 0]);
    inspection.tables
}

/// What calling the reducer `run` logs, and its errors.
fn run(source: Source) -> String {
    let (mut session, moment) = session(&[source], &[]);
    assert_eq!(moment.outcome.result, Verdict::Created, "{:?}", moment.outcome);
    let call = Action::Call { reducer: "run".into(), args: "[]".into(), client: OWNER.into() };
    let outcome = &session.play(call).outcome;
    format!("{:?} {:?}", outcome.logs, outcome.errors)
}

fn reducer(body: &str) -> String {
    format!("{NOTE}#[spacetimedb::reducer] fn run(_ctx: &spacetimedb::ReducerContext) {{ {body} }}\n")
}

#[test]
fn a_path_crates_type_is_part_of_the_schema() {
    let root = "#[spacetimedb::table(accessor = hero)] pub struct Hero { stats: rules::Stats }";
    let version = |fields| {
        with_rules(
            module(RULES, root),
            "",
            &format!("#[derive(spacetimedb::SpacetimeType)] pub struct Stats {{ {fields} }}"),
        )
    };
    expect(&[version("hp: u32"), version("hp: u32, mana: u32")], Verdict::AutoMigrateError, "column stats");
    assert_eq!(doubts(&version("hp: u32"), &version("pub hp: u32")), "");
}

#[test]
fn a_path_crate_has_its_own_root_features_and_privacy() {
    let rules = "pub(crate) fn secret() {} pub fn base() -> u32 { if cfg!(feature = \"hard\") { crate::HARD } else { 1 } }
        const HARD: u32 = 20;
        #[macro_export] macro_rules! total { () => { $crate::base() + crate::BONUS + cfg!(feature = \"hard\") as u32 } }";
    let build = |body| {
        let root = reducer(body) + "const BONUS: u32 = 3;";
        with_rules(module("rules = { path = '../rules', features = ['hard'] }", &root), "[features]\nhard = []", rules)
    };
    assert!(run(build("log::info!(\"{}\", rules::total!());")).contains("23"));
    expect(&[build("rules::secret();")], Verdict::CompileError, "`secret` is private");
}

#[test]
fn a_path_crates_tables_count_only_while_it_is_named() {
    let build = |root: &str| {
        with_rules(
            module(RULES, root),
            "",
            "#[spacetimedb::table(accessor = rule)] pub struct Rule { id: u32 } pub fn f() {}",
        )
    };
    assert_eq!(tables(build(NOTE), &[]), ["note"]);
    assert_eq!(tables(build("use rules as _;"), &[]), ["rule"]);
    assert_eq!(tables(build(&reducer("rules::f();")), &[]), ["note", "rule"]);
    let edited = reducer("rules::f();") + "// The body above is kept from the last compile.";
    assert_eq!(doubts(&build(&reducer("rules::f();")), &build(&edited)), "");
    assert!(doubts(&build(NOTE), &build(&format!("{NOTE}#[cfg(test)] use rules::f;"))).contains("if it is linked"));
}

#[test]
fn a_path_crate_that_was_not_supplied_is_always_in_doubt() {
    assert!(doubts(&module(RULES, NOTE), &module(RULES, NOTE)).contains("`rules` was not supplied"));
}

#[test]
fn features_follow_cargo() {
    let source = module(
        "[features]\ndefault = ['a']\na = []\nb = []\nall = ['b']",
        &format!(
            "#[cfg(feature = \"a\")] {NOTE} #[cfg(feature = \"b\")] #[spacetimedb::table(accessor = tag)] struct Tag {{ id: u32 }}"
        ),
    );
    assert_eq!(tables(source.clone(), &[]), ["note"]);
    assert_eq!(tables(source.clone(), &["all"]), ["note", "tag"]);
    assert_eq!(session(&[source], &["c"]).1.outcome.errors, ["the package `module` has no feature `c`"]);
}

#[test]
fn unstable_is_on_if_any_crate_asks_for_it() {
    let root = format!(
        "use spacetimedb::*; {NOTE} #[client_visibility_filter] const F: Filter = Filter::Sql(\"SELECT * FROM note\");"
    )
    .replace("= note)", "= note, public)");
    expect(&[module("", &root)], Verdict::CompileError, "unstable");
    expect(&[module("[features]\ndefault = ['spacetimedb/unstable']", &root)], Verdict::Created, "");
    let rules = with_rules(module(RULES, &root), "[features]\ndefault = ['spacetimedb/unstable']", "");
    expect(&[rules], Verdict::Created, "");
    let own = format!(
        "use spacetimedb::*; use mine::*; mod mine {{ pub struct Filter(pub u8); }} {NOTE} fn f(it: Filter) -> u8 {{ it.0 }}"
    );
    expect(&[module("", &own)], Verdict::Created, "");
    expect(&[module("", &format!("{NOTE}use std::iter::Filter;"))], Verdict::Created, "");
    expect(&[module("", &reducer("handler();"))], Verdict::CompileError, "cannot find value `handler`");
}

#[test]
fn the_profile_decides_overflow_and_debug_assertions() {
    let checked = "[profile.release]\noverflow-checks = true\ndebug-assertions = true";
    for (expression, message) in [
        ("n - 2", "attempt to subtract with overflow"),
        ("{ let mut m = u64::MAX; m += n as u64; m }", "attempt to add with overflow"),
        ("[n, 255].iter().sum::<u8>()", "attempt to add with overflow"),
        ("(n as i128 + 1) * i128::MAX", "attempt to multiply with overflow"),
        ("n << (n + 7)", "attempt to shift left with overflow"),
        ("(i8::MIN + 1 - n as i8).abs()", "attempt to negate with overflow"),
        ("(n + 1).pow(8)", "with overflow"),
        ("debug_assert!(n == 0, \"in debug\")", "in debug"),
    ] {
        let root = reducer(&format!("let n = \"a\".len() as u8; let _ = {expression};"));
        assert!(run(module(checked, &root)).contains(message), "{expression}");
        assert_eq!(run(module("", &root)), "[] []", "{expression}");
    }
    let sound = reducer("let n = -128i8; log::info!(\"{} {}\", n + 1, 255u8.wrapping_add(2) * 7);");
    assert!(run(module(checked, &sound)).contains("-127 7"));
}

#[test]
fn a_renamed_macro_is_still_the_sdks() {
    for (import, attribute) in [
        ("use spacetimedb as db;", "db::table"),
        ("extern crate spacetimedb as db;", "db::table"),
        ("mod prelude { pub use spacetimedb::table as t; } use prelude::*;", "t"),
        ("mod prelude { pub use spacetimedb::*; }", "prelude::table"),
    ] {
        let root = format!(
            "{import} use spacetimedb::SpacetimeType as Stored; #[derive(Stored)] struct P {{ x: u8 }}
            #[{attribute}(accessor = a)] #[{attribute}(accessor = b)] struct Row {{ #[primary_key] id: u32, p: P }}"
        );
        assert_eq!(tables(module("", &root), &[]), ["a", "b"], "{import}");
    }
}

#[test]
fn an_included_file_declares_its_tables() {
    assert_eq!(tables(with(module("", "include!(\"tables.rs\");"), "tables.rs", NOTE), &[]), ["note"]);
}

#[test]
fn the_command_refuses_prints_and_a_crate_that_is_no_cdylib() {
    let refused = |source: Source| {
        let (_, moment) = session(&[source], &[]);
        assert_eq!(moment.outcome.result, Verdict::Created);
        Vec::from_iter(moment.report.refusals.iter().map(|it| it.at.as_ref().unwrap().to_string()))
    };
    let printing = with(module("", NOTE), "unnamed.rs", "\n// dbg!(x)");
    assert_eq!(refused(printing.clone()), ["unnamed.rs:2"]);
    assert_eq!(refused(with(printing, "../build-options", "--lint-dir=")), [""; 0]);
    assert_eq!(refused(with_rules(module(RULES, NOTE), "", "// println!()")), [""; 0]);
    let manifest = "[package]\nname = 'm'\nedition = '2021'\n[dependencies]\nspacetimedb = '2'";
    assert_eq!(refused(with(module("", NOTE), "Cargo.toml", manifest)), ["Cargo.toml:1"]);
}

#[test]
fn a_crate_is_in_doubt_only_when_it_or_a_call_into_it_is_new() {
    let chrono = |body| module("chrono = '0.4'", &format!("use chrono::Utc; {}", reducer(body)));
    let parsing = chrono("let _ = chrono::DateTime::from_timestamp(1, 0);");
    assert!(doubts(&module("", NOTE), &module("chrono = '0.4'", NOTE)).contains("the crate `chrono`, which is new"));
    assert_eq!(doubts(&module("", NOTE), &module("serde_json = '1'", NOTE)), "");
    assert_eq!(doubts(&parsing, &chrono("let _ = chrono::DateTime::from_timestamp(2, 0);")), "");
    assert!(doubts(&parsing, &chrono("let _ = Utc::now();")).contains("`Utc::now`, which is new"));

    let helper = |body| module("chrono = '0.4'", &(reducer(body) + "fn stamp() { chrono::Utc::now(); }"));
    assert!(doubts(&helper(""), &helper("stamp();")).contains("chrono::Utc::now"));
    let bare = |body| Source::from(&*reducer(body));
    assert!(doubts(&bare(""), &bare("chrono::Utc::now();")).contains("chrono::Utc::now"));
    assert!(doubts(&bare(""), &bare("spacetimedb::rand::thread_rng();")).contains("thread_rng"));
}

#[test]
fn a_foreign_function_that_may_be_unused_is_in_doubt() {
    let new = module("", &format!("{NOTE}unsafe extern \"C\" {{ fn now() -> u32; }}"));
    assert!(doubts(&module("", NOTE), &new).contains("`now`"));
}

#[test]
fn an_unknown_macro_is_in_doubt_when_its_input_changes() {
    let version =
        |fields, rest| module("dsl = '1'", &format!("{NOTE}#[dsl::entity]\nstruct Pet {{ {fields} }}\n{rest}"));
    assert!(doubts(&version("a: u8, b: u8", ""), &version("a: u8", "")).contains("`dsl::entity`"));
    assert_eq!(doubts(&version("a: u8", ""), &version("a: u8", "fn helper() {}")), "");
}

#[test]
fn a_build_script_is_in_doubt_when_it_changes_or_may_set_a_condition() {
    let scripted = |script, root: &str| with(module("", root), "../build.rs", script);
    assert_eq!(doubts(&scripted("fn main() {}", NOTE), &scripted("fn main() {}", &reducer(""))), "");
    assert!(doubts(&scripted("fn main() {}", NOTE), &scripted("fn main() { f() }", NOTE)).contains("build script"));
    let script = "fn main() { println!(\"cargo::rustc-cfg=live\"); }";
    expect(&[scripted(script, &format!("#[cfg(not(live))] {NOTE}"))], Verdict::Unsupported, "`live`");
    expect(&[scripted(script, &format!("#[cfg_attr(not(test), allow(unused))] {NOTE}"))], Verdict::Created, "");
}

#[test]
fn another_sdk_is_in_doubt_or_unsupported() {
    let under = |version, root: &str| {
        with(module("", root), "Cargo.toml", &format!("{PACKAGE}[dependencies]\nspacetimedb = '{version}'"))
    };
    assert_eq!(doubts(&under("=2.7.1", NOTE), &under("=2.7.1", &reducer(""))), "");
    assert!(doubts(&under("2", NOTE), &under("=2.7.1", NOTE)).contains("this version of the `spacetimedb` crate"));
    expect(&[under("1.12", NOTE)], Verdict::Unsupported, "version 1.x");
    expect(&[under("=2.7.1", &NOTE.replace("id: u32", "#[default(0)] id: u64"))], Verdict::Unsupported, "no suffix");
}

#[test]
fn a_column_of_a_foreign_type_is_in_doubt_when_its_crate_or_its_spelling_changes() {
    let version = |crate_version, alias, rest| {
        let table = "#[spacetimedb::table(accessor = pin)]\nstruct Pin {\nat: Vec<At>,\n}";
        module(&format!("geo = '{crate_version}'"), &format!("type At = geo::{alias};\n{table}\n{rest}"))
    };
    let deployed = version(1, "Point", "");
    assert_eq!(doubts(&deployed, &version(1, "Point", NOTE)), "");
    assert!(doubts(&deployed, &version(1, "Line", "")).contains("the type of `pin.at`, which has changed"));
    assert!(doubts(&deployed, &version(2, "Point", "")).contains("the crate `geo`, which has changed"));
}

#[test]
fn a_flag_that_only_sets_a_condition_matters_where_something_may_ask_for_it() {
    let flagged = |source, flags| with(source, "../.cargo/config.toml", &format!("build.rustflags = '{flags}'"));
    assert_eq!(doubts(&module("", NOTE), &flagged(module("", NOTE), "--cfg live")), "");
    assert!(
        doubts(&module("", NOTE), &flagged(module("", NOTE), "-C target-feature=+simd128")).contains("`rustflags`")
    );
    assert!(
        doubts(&module("geo = '1'", NOTE), &flagged(module("geo = '1'", NOTE), "--cfg live")).contains("`rustflags`")
    );
    expect(&[flagged(module("", &format!("#[cfg(live)] {NOTE}")), "--cfg live")], Verdict::Unsupported, "`live`");
}

#[test]
fn an_extern_crates_new_name_holds_in_every_module() {
    let root = "extern crate spacetimedb as db; mod inner { #[db::table(accessor = note)] struct Note { id: u32 } }";
    assert_eq!(tables(module("", root), &[]), ["note"]);
}

#[test]
fn what_reaches_past_the_language_is_in_doubt_when_it_is_new() {
    for (code, words) in [
        ("#[unsafe(no_mangle)] pub extern \"C\" fn mine() {}", "`no_mangle`"),
        ("#![feature(never_type)]", "`feature`"),
        ("#[nowhere::table(accessor = tag)] struct Tag;", "`nowhere::table`"),
    ] {
        let new = module("", &format!("{code}\n{NOTE}"));
        assert!(doubts(&module("", NOTE), &new).contains(words), "{code}");
        assert_eq!(doubts(&new, &module("", &format!("{code}\n{}", reducer("")))), "");
    }
    expect(
        &[module("[features]\ndefault = ['spacetimedb/unstabel']", NOTE)],
        Verdict::CompileError,
        "no feature `unstabel`",
    );
}

#[test]
fn an_included_file_that_was_not_supplied_is_in_doubt_when_it_is_new() {
    let including = |more: &str| module("", &(reducer("let _ = include_str!(\"words.txt\");") + more));
    let supplied = with(including(""), "words.txt", "one");
    assert_eq!(doubts(&module("", NOTE), &supplied), "");
    assert_eq!(doubts(&including(""), &including("struct Later;")), "");
    assert!(doubts(&supplied, &including("")).contains("the file that this `include_str!` names, which is new"));
}

#[test]
fn gen_is_reserved_from_the_edition_2024_on() {
    let source = module("", &reducer("let gen = 1;"));
    let earlier = source.file("Cargo.toml").unwrap().replace("2024", "2021");
    expect(std::slice::from_ref(&source), Verdict::CompileError, "reserved keyword `gen`");
    expect(&[with(source, "Cargo.toml", &earlier)], Verdict::Created, "");
    assert_eq!(doubts(&module("", NOTE), &module("", &reducer("let r#gen = \"gen\"; // gen\n"))), "");
    assert!(doubts(&module("", NOTE), &module("", &reducer("let _ = stringify!(gen);"))).contains("`gen` in a macro"));
}
