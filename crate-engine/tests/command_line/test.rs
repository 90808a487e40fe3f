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
