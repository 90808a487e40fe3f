//! The shell commands in the manual of release 0.1.0 still run. Each is word for word, so none is ever edited.

use crate::check::{MODULE, computing, players};
use crate::{Project, Ran};
use std::process::Command;
use std::{env, fs, iter, os};

const EXAMPLE: &str = include_str!("../../../static/examples/view-panics.toml");

const RUN: &str = "target/release/rehearse run static/examples/view-panics.toml   # plays a scenario";
const INSPECT: &str = "target/release/rehearse inspect path/to/module                 # lists what can run";
const TEST: &str = "rehearse test rehearsals/";
const CHECK: &str = "rehearse check --from v1.4.0 --to . --data player.csv --from-env prod.env --to-env next.env";
const WORKFLOW: &str = r#"
printenv MODULE_ENV > "$RUNNER_TEMP/deployed.env"
rehearse check --from deployed --path server --data fixtures/*.csv \
  --from-env "$RUNNER_TEMP/deployed.env" --format github
"#;

impl Project {
    /// Runs a script as a step of GitHub Actions, with `rehearse` both where `make cli` puts it and on the path.
    fn shell(&self, script: &str) -> Ran {
        let built = self.0.path().join("target/release");
        if !built.exists() {
            fs::create_dir_all(&built).unwrap();
            os::unix::fs::symlink(env!("CARGO_BIN_EXE_rehearse"), built.join("rehearse")).unwrap();
        }
        let path = env::join_paths(iter::once(built).chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&self.0).env("PATH", path).env("RUNNER_TEMP", self.0.path());
        Ran::of(shell.env("CI", "true").env("MODULE_ENV", "TOKEN=hunter2-deployed").env_remove("TOKEN"))
    }

    /// Tags the module in this file, and checks a harmless edit of it and then one that breaks its view.
    fn gates(&self, tag: &str, file: &str, script: &str) -> Ran {
        self.commit();
        self.run("git", &format!("tag {tag}")).is(0, "");
        self.write(file, &computing("games + 1"));
        self.shell(script).is(0, "will pass");
        self.write(file, &computing("100 / games"));
        self.shell(script)
    }
}

#[test]
fn a_scenario_is_played_and_tested() {
    let project = Project::with(&[("static/examples/view-panics.toml", EXAMPLE), ("rehearsals/first.toml", EXAMPLE)]);
    project.shell(RUN).is(0, "view-panicked");
    project.shell(TEST).is(0, "first.toml");
}

#[test]
fn a_module_is_inspected() {
    Project::with(&[("path/to/module/src/lib.rs", MODULE)]).shell(INSPECT).is(0, "Views: 1 of 1 can run");
}

#[test]
fn a_tag_is_checked_against_the_working_tree() {
    let files = [("src/lib.rs", MODULE), ("player.csv", &players()), ("prod.env", "TOKEN=old"), ("next.env", "")];
    Project::with(&files).gates("v1.4.0", "src/lib.rs", CHECK).is(1, "view-panicked");
}

#[test]
fn the_workflow_gates_a_pull_request() {
    let project = Project::with(&[("server/src/lib.rs", MODULE), ("fixtures/player.csv", &players())]);
    let ran = project.gates("deployed", "server/src/lib.rs", WORKFLOW);
    ran.is(1, "::error file=server/src/lib.rs,line=28").never_says(&["hunter2"]);
}
