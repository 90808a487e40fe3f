//! What a team uses every day: its own options, a watch, and the forms of the report.

use super::{Project, Ran};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const OLD: &str = "use spacetimedb::*;
#[table(accessor = note, public)] pub struct Note { #[primary_key] id: u32, text: String }
#[table(accessor = tag, public)] pub struct Tag { id: u32 }
#[reducer] fn add(_: &ReducerContext, _id: u32) {}
#[reducer] fn clear(_: &ReducerContext) {}
";

fn project(new: &str) -> Project {
    Project::with(&[
        ("old/src/lib.rs", OLD),
        ("server/src/lib.rs", new),
        ("rows/note.csv", "id,text\n1,@team <b>\n2,@team <b>\n"),
    ])
}

#[test]
fn the_teams_file_gives_the_options_from_any_folder() {
    let project = project(&OLD.replace("text: String", "text: String, #[default(0)] stars: u8"));
    project.write("spacetime.json", r#"{ "module-path": "server" }"#);
    project.write("rehearsal.toml", "from = 'old'\ndata = ['rows']\nbreak_clients = true\n");
    project.rehearse("check").is(0, "on 2 rows of `note`");
    Ran::of(project.command("check -q").current_dir(project.0.path().join("server/src"))).is(0, "on 2 rows of `note`");
    project.rehearse("check --no-config --from old").is(1, "breaks-clients");

    project.write("rehearsal.toml", "token-env = 'HOME'");
    project.rehearse("check").is(2, "`token-env` cannot be set here");
}

#[test]
fn the_verdict_comes_first_and_last_and_a_place_can_be_clicked() {
    let project = project(&OLD.replace("text: String", "text: String, stars: u8"));
    let ran = project.rehearse("check --from old --to server");
    let verdict = "will fail: AutoMigrateError, on no rows";
    assert_eq!([ran.stdout.lines().next(), ran.stdout.lines().last()], [Some(verdict); 2]);
    ran.is(1, "--> server/src/lib.rs:2:").never_says(&["\x1b"]);
    assert_eq!(project.rehearse("check --from old --to server --quiet").stdout, format!("{verdict}\n"));

    let forced = || {
        let mut command = project.command("check --from old --to server");
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        command
    };
    Ran::of(&mut forced()).is(1, "\x1b[1;31mwill fail\x1b[0m");
    Ran::of(forced().env("NO_COLOR", "1")).never_says(&["\x1b"]);
    project.rehearse("completions bash").is(0, "--deny-warnings");
}

#[test]
fn a_summary_for_a_pull_request_withholds_rows_and_keeps_them_text() {
    let project = project(&OLD.replace("text: String", "#[unique] text: String"));
    let summary =
        |more: &str| project.rehearse(&format!("check --from old --to server --data rows --format markdown{more}"));
    summary("").is(1, "### Rehearsal: will fail").never_says(&["team"]);
    summary(" --show-rows").is(1, "- In the way: id = 1, text = \"\\@\u{200b}team \\<b\\>\"");
}

#[test]
fn clients_are_told_which_queries_and_bindings_break() {
    let new = OLD
        .replace("text: String", "text: String, #[default(0)] stars: u8")
        .replace("tag, public", "tag")
        .replace("_id: u32", "_id: u64");
    let project = project(&new.replace("fn clear", "fn wipe"));
    project.write("queries.sql", "SELECT * FROM note WHERE id = 1;\nSELECT * FROM tag;\n");
    let check = "check --from old --to server --break-clients --queries queries.sql";
    let ran = project.rehearse(check);
    for words in [
        "The clients' query `SELECT * FROM tag` stops compiling.",
        "cannot decode the rows of `note`: `note` is sent with `id`, `text` and `stars`, and read with `id` and `text`.",
        "can no longer read `tag`, which becomes private.",
        "call the reducer `add`: `add._id` is sent as `u32`, and read as `u64`.",
        "call the reducer `clear`: it is gone.",
    ] {
        ran.is(0, words).never_says(&["WHERE id"]);
    }
    project.rehearse(&format!("{check} --deny-warnings")).is(1, "with warnings, which are denied");
    project.rehearse("check --from old --to server --break-clients --deny-warnings").is(0, "will pass");
}

#[test]
fn a_watch_gives_a_verdict_for_each_save_and_reads_the_rows_once() {
    let project = project(OLD);
    let mut watch = project
        .command("check --from old --to server --data rows --watch --quiet")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    project.write("rows/note.csv", "id,text\n");
    project.write("server/src/lib.rs", &OLD.replace("text: String", "text: u8"));
    let second = lines.find(|line| line.contains("AutoMigrateError"));
    watch.kill().unwrap();
    watch.wait().unwrap();
    let rests_on = "on 2 rows of `note`, with none given for `tag`";
    assert_eq!(
        [first, second],
        ["will pass: NoUpdateNeeded", "will fail: AutoMigrateError"].map(|it| Some(format!("{it}, {rests_on}")))
    );
}
