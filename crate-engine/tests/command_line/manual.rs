//! The commands that the README and the manual show, word for word.

use crate::Project;
use crate::check::{MODULE, computing, players};

const PAGES: [&str; 3] =
    [include_str!("../../../README.md"), include_str!("../../../docs/ci.md"), include_str!("../../../docs/testing.md")];
const EXAMPLE: &str = include_str!("../../../static/examples/view-panics.toml");

/// The arguments of the first example of this subcommand.
pub fn shown(subcommand: &str) -> &'static str {
    let commands = PAGES.iter().flat_map(|page| page.lines()).map(|line| line.trim_start_matches("target/release/"));
    let arguments = commands.filter_map(|line| line.strip_prefix("rehearse ")).find(|it| it.starts_with(subcommand));
    arguments.unwrap().split(" #").next().unwrap().trim()
}

#[test]
fn a_scenario_is_played_and_tested() {
    let project = Project::with(&[("static/examples/view-panics.toml", EXAMPLE), ("rehearsals/first.toml", EXAMPLE)]);
    project.rehearse(shown("run")).is(0, "view-panicked");
    project.rehearse(shown("test")).is(0, "first.toml");
}

#[test]
fn a_module_is_inspected() {
    let project = Project::with(&[("path/to/module/src/lib.rs", &computing("unsafe { games }"))]);
    project.rehearse(shown("inspect")).is(0, "Views: 0 of 1 can run").is(0, "rate: unsupported at lib.rs:28");
}

#[test]
fn a_tag_is_checked_against_the_working_tree() {
    let files = [("src/lib.rs", MODULE), ("player.csv", &players()), ("prod.env", "TOKEN=old"), ("next.env", "")];
    let project = Project::with(&files);
    project.commit();
    project.run("git", "tag v1.4.0").is(0, "");
    project.write("src/lib.rs", &computing("100 / games"));
    project.rehearse(shown("check --from")).is(1, "view-panicked");
}
