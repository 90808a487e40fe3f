//! Scenarios that name files, and those that earlier releases wrote.

use super::Project;
use super::folders::{STATS, workspace};

const MANUAL: &str = include_str!("../../../docs/scenarios.md");

fn results(project: &Project, file: &str) -> Vec<String> {
    let ran = project.rehearse(&format!("run {file} --json"));
    let outcomes: Vec<serde_json::Value> = serde_json::from_str(&ran.is(0, "").stdout).unwrap();
    outcomes.iter().map(|outcome| outcome["result"].as_str().unwrap().into()).collect()
}

/// The files in `format-1/` are from the release 0.1.0, byte for byte.
#[test]
fn files_of_format_1_play_as_they_did() {
    let project = Project::with(&[
        ("download.toml", include_str!("format-1/download.toml")),
        ("example.toml", include_str!("format-1/example.toml")),
        ("manual.toml", include_str!("format-1/manual.toml")),
    ]);
    assert_eq!(results(&project, "download.toml"), ["Created", "Ok", "UpdatePerformedWithClientDisconnect"]);
    project.rehearse("test .").is(0, "3 passed, 0 failed");
}

#[test]
fn the_manuals_scenario_reads_a_revision_a_folder_and_rows_from_its_own_folder() {
    let project = workspace();
    project.run("git", "tag v1.4.0").is(0, "");
    let scenario =
        MANUAL.split("```toml\n").filter_map(|block| block.split("```").next()).find(|it| it.contains("git ="));
    project.write("rehearsals/next.toml", scenario.unwrap());
    project.write("rehearsals/hero.json", r#"[{ "stats": { "hp": 7 } }]"#);
    project.write("rules/src/lib.rs", &format!("{STATS}pub fn heal() {{}}"));
    assert_eq!(results(&project, "rehearsals/next.toml"), ["Created", "Ok", "UpdatePerformed"]);
    project.rehearse_in("rehearsals", "test next.toml").is(0, "1 passed");

    project.write("rules/src/lib.rs", &STATS.replace("u32", "String"));
    project.rehearse("test .").is(1, "got AutoMigrateError");
    std::fs::remove_file(project.0.path().join("rehearsals/hero.json")).unwrap();
    project.rehearse("run rehearsals/next.toml").is(2, "line 4: there is no file hero.json");
}

#[test]
fn a_compiled_module_is_read_from_a_file_or_a_revision() {
    let scenario = "steps = [{ publish = 'now' }, { publish = 'then' }]
        modules = { now = { path = 'm.wasm' }, then = { git = 'HEAD', path = 'm.wasm' } }";
    let project = Project::with(&[("s.toml", scenario), ("m.wasm", "\0asm\x01\0\0\0")]);
    project.commit();
    assert_eq!(results(&project, "s.toml"), ["Rejected"; 2]);
    project.rehearse("run s.toml").is(0, "unable to determine ABI of module");
}
