//! `check` on binaries, and on the builds that it makes with cargo.

use super::{Project, Ran};
use serde_json::Value;
use std::fs;

const LEADERBOARD: &[u8] = include_bytes!("../../../static/examples/production-size.wasm");
const LEADERBOARD_SOURCE: &str = include_str!("../../../static/examples/production-size/src/lib.rs");
const WORKSPACE: &str = "[workspace]\nmembers = [\"server\"]\nresolver = \"3\"\n";
const MODULE: &str = r#"use spacetimedb::{AnonymousViewContext, ReducerContext, Table, reducer, table, view};

#[table(accessor = item, public)]
pub struct Item {
    #[primary_key]
    id: u32,
    label: String,
}

#[reducer(init)]
pub fn init(ctx: &ReducerContext) {
    ctx.db.item().insert(Item { id: 1, label: "first".into() });
}

#[view(accessor = labelled, public)]
fn labelled(ctx: &AnonymousViewContext) -> Option<Item> {
    let item = ctx.db.item().id().find(1)?;
    Some(Item { label: itoa::Buffer::new().format(item.id).into(), ..item })
}
"#;

fn manifest(sdk: &str) -> String {
    let package =
        "[package]\nname = \"server\"\nversion = \"0.1.0\"\nedition = \"2024\"\n[lib]\ncrate-type = [\"cdylib\"]";
    format!("{package}\n[dependencies]\nitoa = \"1\"\nspacetimedb = {sdk}\n")
}

impl Project {
    /// A repository whose one commit has this module, in a workspace.
    fn deployed(sdk: &str, module: &str) -> Self {
        let project = Self::with(&[
            ("Cargo.toml", WORKSPACE),
            ("server/Cargo.toml", &manifest(sdk)),
            ("server/src/lib.rs", module),
        ]);
        project.commit();
        project
    }

    /// The tests share one cache, so that the SDK is built once.
    fn building(&self, options: &str) -> std::process::Command {
        let mut command = self.command(format!("check --from HEAD --json {options}").trim());
        command.env_remove("REHEARSAL_BUILD").env("REHEARSAL_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
        command
    }

    fn answer_after(&self, module: &str, options: &str) -> Value {
        self.write("server/src/lib.rs", module);
        json(&Ran::of(&mut self.building(options)))
    }
}

fn json(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.text))
}

#[track_caller]
fn assert_answer(answer: &Value, verdict: &str, ran: &str) {
    assert_eq!((answer["verdict"].as_str(), answer["ran"].as_str()), (Some(verdict), Some(ran)), "{answer:#}");
}

const SDK: &str = "\"=2.14.0\"";

#[test]
fn a_binary_and_source_are_checked_against_each_other() {
    let project = Project::with(&[(
        "next/lib.rs",
        &LEADERBOARD_SOURCE.replace("score: u32,\n}", "score: u32,\n    wins: u32,\n}"),
    )]);
    fs::write(project.0.path().join("Live.WASM"), LEADERBOARD).unwrap();
    project.rehearse("check --from Live.WASM --to next").is(1, "wins: u32");
    assert_answer(&json(&project.rehearse("check --from Live.WASM --to Live.WASM --json")), "will_pass", "binary");
    project.write(
        "spacetime.json",
        r#"{ "database": "game", "bin-path": "Live.WASM" }"#.replace("Live.WASM", "live.wasm").as_str(),
    );
    fs::write(project.0.path().join("live.wasm"), LEADERBOARD).unwrap();
    project.rehearse("check --from Live.WASM --to .").is(0, "NoUpdateNeeded");
    project.rehearse("check --from gone.wasm").is(2, "there is no file gone.wasm");
}

#[test]
fn the_build_settles_what_the_interpreter_cannot_and_leaves_the_project_alone() {
    let project = Project::deployed(SDK, MODULE);
    let edited = MODULE.replace("item.id)", "item.id + 1)");
    assert_answer(&project.answer_after(&edited, "--build never"), "cannot_tell", "source");
    assert_answer(&project.answer_after(&edited, ""), "will_pass", "binary");
    assert_eq!(project.run("git", "status --porcelain --ignored").stdout, " M server/src/lib.rs\n");
    assert_eq!(project.answer_after(MODULE, "")["publish"]["result"], "NoUpdateNeeded");

    let answer = project.answer_after(&MODULE.replace(".find(1)?", ".find(2).expect(\"no second\")"), "");
    assert_answer(&answer, "will_fail", "binary");
    assert_eq!(answer["publish"]["diagnoses"][0]["at"], "lib.rs:17");
}

#[test]
fn a_sure_failure_is_not_built_unless_that_is_asked_for() {
    let module = MODULE.replace("itoa::Buffer::new().format(item.id).into()", "item.id.to_string()");
    let project = Project::deployed(SDK, &module);
    let wider = module
        .replace("label: String,", "label: String,\n    price: u32,")
        .replace("\"first\".into()", "\"first\".into(), price: 0");
    assert_answer(&project.answer_after(&wider, ""), "will_fail", "source");
    let answer = project.answer_after(&wider, "--build always");
    assert_answer(&answer, "will_fail", "binary");
    let diagnosis = &answer["publish"]["diagnoses"][0];
    assert_eq!((&diagnosis["code"], &diagnosis["at"]), (&"column-needs-default".into(), &"lib.rs:8".into()));
    assert!(diagnosis["fixes"][0]["modules"].to_string().contains("#[default("), "{diagnosis:#}");
}

#[test]
fn an_error_that_only_the_compiler_finds_fails_the_check() {
    let module = MODULE.replace("itoa::Buffer::new().format(item.id).into()", "item.id.to_string()");
    let project = Project::deployed(SDK, &module);
    let dangling = format!("{module}pub fn name() -> &'static str {{\n    let text = String::new();\n    &text\n}}\n");
    let answer = project.answer_after(&dangling, "");
    assert_answer(&answer, "will_fail", "binary");
    assert_eq!(
        (&answer["publish"]["result"], &answer["publish"]["at"][0]),
        (&"CompileError".into(), &"lib.rs:22".into())
    );
}

#[test]
fn a_variable_that_is_compiled_in_stays_private() {
    let project = Project::deployed(SDK, MODULE);
    project.write("server/src/lib.rs", &MODULE.replace(".find(1)?", ".find(2).expect(env!(\"TOKEN\"))"));
    let ran = Ran::of(project.building("").env("TOKEN", "hunter2-hunter2"));
    assert_answer(&json(&ran), "will_fail", "binary");
    assert!(!ran.text.contains("hunter2"), "{}", ran.text);
}

#[test]
fn an_upgrade_from_1x_gets_a_verdict() {
    let project = Project::deployed("\"=1.12.0\"", &MODULE.replace("accessor = ", "name = "));
    project.write("server/Cargo.toml", &manifest(SDK));
    assert_answer(&project.answer_after(MODULE, ""), "will_pass", "binary");
}

#[cfg(unix)]
#[test]
fn without_a_toolchain_the_interpreters_verdict_stands_and_says_so() {
    let module = "#[spacetimedb::table(accessor = item)] pub struct Item { id: u32 }";
    let project = Project::with(&[("Cargo.toml", &manifest(SDK)), ("src/lib.rs", module)]);
    let without_rust = |when: &str| {
        let mut command = project.command(&format!("check --from . --build {when}"));
        Ran::of(command.env("PATH", "").env("REHEARSAL_CACHE", project.0.path().join("cache")))
    };
    without_rust("auto")
        .is(0, "note: this verdict is the interpreter's: the module was not built, since Rust is not installed");
    without_rust("always").is(3, "Rust is not installed");
}
