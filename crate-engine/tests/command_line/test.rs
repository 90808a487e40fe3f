use crate::Project;

fn expecting(result: &str) -> String {
    format!(
        "steps = [{{ publish = 'v1' }}, {{ call = 'missing', expect = '{result}' }}]\nmodules.v1 = 'use spacetimedb as _;'"
    )
}

#[test]
fn a_result_that_differs_fails_its_scenario() {
    let project =
        Project::with(&[("cases/right.toml", &expecting("Rejected")), ("cases/wrong.toml", &expecting("Committed"))]);
    project.rehearse("test cases/right.toml").is(0, "1 passed, 0 failed");
    project.rehearse("test cases").is(1, "expected Committed, got Rejected, in step 2").is(1, "1 passed, 1 failed");
}

#[test]
fn a_run_that_would_test_nothing_is_a_wrong_call() {
    let project = Project::with(&[
        ("idle.toml", "steps = [{ budget = 1 }]"),
        ("typo.toml", &expecting("Comitted")),
        ("none/x.md", ""),
    ]);
    project.rehearse("test idle.toml").is(2, "nothing to test");
    project.rehearse("test typo.toml").is(2, "typo.toml: line 1");
    project.rehearse("test none").is(2, "none has no .toml file");
}

#[test]
fn a_step_that_expects_nothing_must_pass() {
    let scenario =
        "steps = [{ publish = 'v1', expect = 'Created' }, { call = 'missing' }]\nmodules.v1 = 'use spacetimedb as _;'";
    Project::with(&[("case.toml", scenario)]).rehearse("test case.toml").is(1, "expected it to pass, got Rejected");
}

const GAME: &str = "use spacetimedb::{ReducerContext, Table};
#[spacetimedb::table(accessor = player, public)] pub struct Player { #[primary_key] #[auto_inc] id: u64, name: String }
#[spacetimedb::reducer] fn join(ctx: &ReducerContext, name: String) {
    assert!(!name.is_empty(), \"a player needs a name\");
    log::info!(\"welcome\");
    ctx.db.player().insert(Player { id: 0, name });
}";

fn manual_scenario() -> &'static str {
    include_str!("../../../docs/testing.md").split("```").find_map(|block| block.strip_prefix("toml\n")).unwrap()
}

fn with_scenario(text: &str) -> Project {
    Project::with(&[("spacetimedb/src/lib.rs", GAME), ("cases/join.toml", text)])
}

#[test]
fn each_assertion_that_is_wrong_shows_a_diff_at_its_line() {
    with_scenario(manual_scenario()).rehearse("test cases").is(0, "1 passed");
    for (right, wrong, line, diff) in [
        ("welcome", "hello", 4, "- Info: hello\n+ Info: welcome"),
        ("insert =", "delete =", 4, "+ ada.player.insert [1, \"Ada\"]\n- ada.player.delete [1, \"Ada\"]"),
        ("needs a name", "is taken", 5, "- is taken\n+ a player needs a name"),
        ("'[\"\"]'", "'[\"Bo\"]'", 5, "expected it to fail, got Committed"),
        ("rows = [[1, \"Ada\"]]", "rows = [[1, \"Ada\"], [1, \"Ada\"]]", 6, "differs:\n- [1, \"Ada\"]\n"),
        ("expect_logs", "expect_fuel_under = 9, expect_logs", 4, "expected under 9 fuel"),
        ("\"game\" }", "\"game\", expect_plan = [\"AddTable x\"] }", 2, "- AddTable x"),
    ] {
        let project = with_scenario(&manual_scenario().replace(right, wrong));
        project.rehearse("test cases").is(1, &format!("cases/join.toml:{line}: ")).is(1, diff);
        project.rehearse("test cases --bless").is(0, "(blessed)");
        project.rehearse("test cases").is(0, "1 passed").never_says(&["blessed"]);
    }
}

#[test]
fn blessing_changes_only_the_wrong_values() {
    let right =
        format!("# Joining.\n{}", manual_scenario().replace("000 },", "000 }, # One row.")).replace('\n', "\r\n");
    let project = with_scenario(&right.replace("rows = [[1, \"Ada\"]]", "rows = []"));
    project.rehearse("test cases --bless").is(0, "(blessed)");
    assert_eq!(std::fs::read_to_string(project.0.path().join("cases/join.toml")).unwrap(), right);
}

#[test]
fn private_rows_are_not_blessed_into_a_file() {
    let steps =
        "{ import = 'player', data = { path = '../rows.csv' } }, { sql = 'SELECT * FROM player', expect_rows = [] }";
    let text = format!("steps = [{{ publish = 'game' }}, {steps}]\nmodules.game.path = '../spacetimedb'");
    let project = with_scenario(&text);
    project.write("rows.csv", "id,name\n1,Ada");
    project.rehearse("test cases --bless").is(1, "may hold private data");
    assert_eq!(std::fs::read_to_string(project.0.path().join("cases/join.toml")).unwrap(), text);
}

#[test]
fn a_filter_picks_scenarios_and_junit_reports_them() {
    let wrong = format!("title = 'A <b> & \"c\"'\n{}", expecting("Committed"));
    let project = Project::with(&[("cases/right.toml", &expecting("Rejected")), ("cases/wrong.toml", &wrong)]);
    project.rehearse("test cases --filter RIGHT").is(0, "1 passed, 0 failed");
    project.rehearse("test cases --filter zebra").is(2, "no scenario has `zebra`");
    project.rehearse("test cases --junit out.xml").is(1, "1 failed");
    let xml = std::fs::read_to_string(project.0.path().join("out.xml")).unwrap();
    assert!(
        xml.contains("tests=\"2\" failures=\"1\"") && xml.contains("name=\"A &lt;b&gt; &amp; &quot;c&quot;\""),
        "{xml}"
    );
}

#[test]
fn the_rust_api_loads_a_project() {
    let (project, mut session) = (with_scenario(""), rehearsal_engine::scenario::Session::new());
    let publish = session.load(project.0.path()).unwrap();
    session.expect(publish).unwrap();
    assert!(session.call("ada", "join", [""]).err().unwrap().0.contains("a player needs a name"));
    assert!(session.call("ada", "join", [1, 2]).err().unwrap().0.starts_with("the arguments of `join`"));
}
