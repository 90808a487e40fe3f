//! `rehearse`, run as a user runs it.

#[cfg(unix)]
mod action;
mod builds;
mod check;
mod daily;
mod doubts;
mod fixes;
mod folders;
mod inputs;
mod manual;
mod output;
mod pull;
#[cfg(unix)]
mod released;
mod scenarios;
mod test;
#[cfg(unix)]
mod typescript;

use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// A folder to run commands in.
struct Project(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    /// Standard output, and then standard error.
    text: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn run(&self, program: &str, arguments: &str) -> Ran {
        Ran::of(Command::new(program).args(arguments.split(' ')).current_dir(&self.0))
    }

    /// Makes it a git repository with one commit.
    fn commit(&self) {
        for arguments in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first"] {
            self.run("git", arguments).is(0, "");
        }
    }

    /// `rehearse` as on a developer's own machine, also when the tests run in CI.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rehearse"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("CI").env_remove("TOKEN");
        // A build takes a minute, so only the tests of builds ask for one.
        command.env("REHEARSAL_BUILD", "never");
        // No test may find the login of whoever runs it.
        command.env("XDG_CONFIG_HOME", self.0.path().join(".config"));
        command
    }

    fn rehearse(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), text: format!("{stdout}{stderr}"), stdout }
    }

    #[track_caller]
    fn never_says(&self, texts: &[&str]) -> &Self {
        assert!(!texts.iter().any(|text| self.text.contains(text)), "one of {texts:?} is in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn is(&self, code: i32, words: &str) -> &Self {
        assert!(
            self.code == code && self.text.contains(words),
            "expected {code} and `{words}`, got {}:\n{}",
            self.code,
            self.text
        );
        self
    }
}
