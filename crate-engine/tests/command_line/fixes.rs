//! Taking a fix or a plan away, and trying a team's own stages.

use super::Project;
use std::fs;

const CHECK: &str = "check --from old --to new --data player.csv --break-clients";

fn module(columns: &str) -> String {
    format!(
        "#[spacetimedb::table(accessor = player, public)]\npub struct Player {{\n    #[primary_key]\n    id: u32,\n{columns}}}\n"
    )
}

fn project(columns: &str) -> Project {
    let (old, new) = (module("    level: u16,\n"), module(columns));
    Project::with(&[("old/src/lib.rs", &old), ("new/src/lib.rs", &new), ("player.csv", "id,level\n1,7\n2,31337\n")])
}

impl Project {
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }
}

#[test]
fn a_fix_is_applied_with_the_files_own_line_ends() {
    let project = project("    level: u16,\n    gold: u32,\n");
    project.write("new/src/lib.rs", &project.read("new/src/lib.rs").replace('\n', "\r\n"));
    let patch = project.rehearse(&format!("{CHECK} --diff"));
    patch.is(1, "--- a/new/src/lib.rs\n");
    project.write("fix.patch", &patch.stdout);
    project.run("git", "apply --check fix.patch").is(0, "");

    project.rehearse(&format!("{CHECK} --fix")).is(0, "applied: Add `#[default(0)]` to `gold`");
    assert_eq!(
        project.read("new/src/lib.rs"),
        module("    level: u16,\n    #[default(0)]\n    gold: u32,\n").replace('\n', "\r\n")
    );
}

#[test]
fn no_fix_is_applied_that_loses_rows_or_the_change() {
    let project = project("    level: u32,\n");
    project.rehearse(&format!("{CHECK} --fix")).is(1, "`--plan FOLDER` writes the stages");
    assert_eq!(project.rehearse(&format!("{CHECK} --diff")).stdout, "");
    assert_eq!(project.read("new/src/lib.rs"), module("    level: u32,\n"));
}

#[test]
fn a_plans_patches_lead_through_its_stages_and_back_to_the_module() {
    let project = project("    level: u32,\n");
    project.rehearse(&format!("{CHECK} --plan plan --database it's")).is(1, "proof: 2 rows of `player` before, and 2");
    let runbook = project.read("plan/README.md");
    assert!(runbook.contains(r"spacetime publish --module-path=new --break-clients 'it'\''s'"), "{runbook}");
    assert!(!project.read("plan/plan.toml").contains("31337"));
    project.rehearse("test plan").is(0, "1 passed");

    let call = runbook.lines().find_map(|line| line.split_once("migrate_player_rows '")).unwrap().1;
    let call = format!("--call migrate_player_rows({})", call.trim_end_matches('\'').replace(' ', ""));
    for stage in 1..=4 {
        project.run("git", &format!("apply plan/stage-{stage}.patch")).is(0, "");
        project.write(&format!("{stage}/src/lib.rs"), &project.read("new/src/lib.rs"));
    }
    assert_eq!(project.read("new/src/lib.rs"), module("    level: u32,\n"));
    let stages = |data: &str, calls: &str| {
        project.rehearse(&format!("check --from old{data} --break-clients --to 1{calls} --to 2 --to 3{calls} --to 4"))
    };
    stages(" --data player.csv", &format!(" {call}")).is(0, "| 0      | 0            | 2         | 2\n");
    stages(" --data player.csv", "").is(1, "Cannot remove table `player`");
    stages("", &format!(" {call}")).is(3, "`migrate_player_rows` reads `player`, whose real rows were not given");
}

#[test]
fn a_conversion_that_is_filled_in_is_tried_and_never_overwritten() {
    let project = project("    level: u8,\n");
    let plan = || project.rehearse(&format!("{CHECK} --plan plan"));
    plan().is(1, "`level` does not fit: id = 2, level = 31337").is(1, "fill in plan/convert_player.rs");
    assert!(project.read("plan/README.md").contains("**Do not start yet.**"));

    let filled = project.read("plan/convert_player.rs").replace("from(old.level)", "from(old.level.min(255))");
    project.write("plan/convert_player.rs", &filled);
    plan().is(1, "Your conversion changes `level`.").is(1, "wrote the plan");
    assert!(
        project.read("plan/convert_player.rs") == filled && project.read("plan/stage-1.patch").contains("min(255)")
    );

    project.write("plan/stage-1.patch", "mine");
    plan().is(2, "it holds a stage-1.patch that is not as a plan left it");
}
