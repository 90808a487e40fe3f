//! What a check prints, and what it keeps back.

use crate::check::{CHECK, MODULE, computing, project};
use crate::{Project, Ran};
use serde_json::Value;

#[test]
fn nothing_that_a_module_makes_of_a_secret_is_printed_unless_asked_for() {
    let project = project(&computing(
        r#"{
            let token = ctx.env.TOKEN().unwrap();
            log::info!("using {}", token.chars().rev().collect::<String>());
            panic!("bad {}", &token[..6])
        }"#,
    ));
    project.write("old.env", "TOKEN=opensesame");
    project.write("new.env", "TOKEN='hunter\"2'\nLEVEL=error");
    let check = format!("{CHECK} --from-env old.env --to-env new.env");
    for format in ["text", "json", "github"] {
        project
            .rehearse(&format!("{check} --format {format}"))
            .is(1, "***")
            .never_says(&["hunter", "retnuh", "sesame"]);
    }
    project.rehearse(&format!("{check} --show-secrets")).is(1, "bad hunter").is(1, "retnuh");
}

#[test]
fn rows_are_for_their_owners_terminal() {
    let project = project(&computing(r#"if games == 31337 { panic!("{games} is too many") } else { games }"#));
    project.write("player.csv", &format!("owner,games\n{:064x},31337\n", 0xbad_cafe));
    let in_ci = |arguments: &str| Ran::of(project.command(arguments).env("CI", "true"));
    project.rehearse(CHECK).is(1, "31337 is too many").is(1, "cafe");
    project.rehearse(&format!("{CHECK} --format github")).is(1, "***").never_says(&["31337", "cafe"]);
    in_ci(&format!("{CHECK} --json")).is(1, "***").never_says(&["31337 is", "cafe"]);
    in_ci(&format!("{CHECK} --show-rows")).is(1, "31337 is too many");
}

#[test]
fn a_row_that_cannot_be_read_is_not_quoted_in_an_annotation() {
    let project = project(MODULE);
    project.write("player.csv", "owner,games\nkit@example.com,1\n");
    project.rehearse(CHECK).is(2, "kit@example.com");
    project.rehearse(&format!("{CHECK} --format github")).is(2, "line 2").never_says(&["kit@"]);
}

#[test]
fn json_and_annotations_name_the_line() {
    let project = project(&computing(r#"if games == 0 { panic!("none\n::stop-commands::x") } else { 1 }"#));
    let json: Value = serde_json::from_str(&project.rehearse(&format!("{CHECK} --json")).text).unwrap();
    assert_eq!((&json["verdict"], &json["publish"]["diagnoses"][0]["at"]), (&"will_fail".into(), &"lib.rs:28".into()));

    let ran = project.rehearse(&format!("{CHECK} --format github --show-rows"));
    ran.is(1, "::error file=new/src/lib.rs,line=28,title=view-panicked::");
    let is_ours = |line: &str| ["::error ", "::warning ", "::notice"].iter().any(|it| line.starts_with(it));
    assert!(ran.text.lines().all(is_ours), "{}", ran.text);

    let ran = project.rehearse(CHECK);
    assert!(!ran.is(1, "stop-commands").text.lines().any(|line| line.trim().starts_with("::s")), "{}", ran.text);
}

#[test]
fn a_wrong_call_keeps_the_format() {
    let project = project(MODULE);
    for wrong in ["--from old --to new --data gone.csv", "--from old --gone", "--from gone"] {
        let json: Value =
            serde_json::from_str(&project.rehearse(&format!("check {wrong} --format=json")).stdout).unwrap();
        assert!(json["verdict"].is_null() && json["error"].as_str().unwrap().contains("gone"), "{json}");
        let ran = project.rehearse(&format!("check --format github {wrong}"));
        assert!(ran.is(2, "gone").stdout.starts_with("::error title=Rehearsal::"), "{}", ran.text);
    }
}

#[test]
fn a_report_does_not_grow_with_the_rows() {
    let note = "#[spacetimedb::table(accessor = note)] pub struct Note { #[primary_key] id: u32, kind: u32 }";
    let rows: String = (0..5000).map(|id| format!("{id},{}\n", id % 1000)).collect();
    let project = Project::with(&[
        ("old/src/lib.rs", note),
        ("new/src/lib.rs", &note.replace("kind", "#[unique] kind")),
        ("note.csv", &format!("id,kind\n{rows}")),
    ]);
    for format in ["text", "json", "github"] {
        let ran =
            project.rehearse(&format!("check --from old --to new --data note.csv --break-clients --format {format}"));
        assert!(ran.is(1, "duplicate").text.len() < 30_000, "{format} has {} bytes", ran.text.len());
    }
}

#[cfg(unix)]
#[test]
fn an_error_that_cannot_be_written_keeps_its_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = project(MODULE).command("check --from gone").stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(2));
}
