//! The script of the GitHub Action, with the variables that a runner gives it.

use crate::check::{MODULE, computing, players};
use crate::{Project, Ran};
use std::process::Command;

/// It takes the command from a release that lies in the project.
fn act(project: &Project, arguments: &str) -> Ran {
    let (folder, mut script) =
        (project.0.path(), Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/action")));
    script.current_dir(folder).env("REHEARSAL_ARGUMENTS", arguments).env("REHEARSAL_BUILD", "never");
    script.envs([
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
        ("GITHUB_OUTPUT", "output"),
        ("GITHUB_STEP_SUMMARY", "summary"),
    ]);
    Ran::of(
        script
            .env("RUNNER_TEMP", folder.join(".temp"))
            .env("REHEARSAL_RELEASE", format!("file://{}", folder.display())),
    )
}

#[test]
fn the_action_annotates_summarizes_and_gives_its_verdict() {
    let project = Project::with(&[("src/lib.rs", MODULE), ("my $(rows)/player.csv", &players())]);
    project.commit();
    project.write("rehearse", &format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_rehearse")));
    project.run("chmod", "+x rehearse").is(0, "");
    project.run("tar", "-czf rehearse-Linux-X64.tar.gz rehearse").is(0, "");
    project.write("src/lib.rs", &computing("100 / games"));

    act(&project, "--from HEAD\r\n\n  --data=my $(rows)/player.csv\n").is(1, "::error file=src/lib.rs");
    project.run("cat", "output").is(0, "verdict=will_fail");
    project.run("cat", "summary").is(0, "### Rehearsal: will fail");
    act(&project, "--from nowhere").is(2, "::error");

    act(&project, "--from HEAD\n--data=my $(rows)/player.csv\n--unread=rate\n--deny-warnings").is(1, "::warning");
    project.run("tail", "-n 1 output").is(0, "verdict=will_pass");
}
