//! `rehearse`, run as a user runs it.

mod check;
mod manual;
mod test;

use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// A folder to run commands in.
struct Project(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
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
        let output = Command::new(program).args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        Ran {
            code: output.status.code().unwrap(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    /// Makes it a git repository with one commit.
    fn commit(&self) {
        for arguments in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first"] {
            self.run("git", arguments).is(0, "");
        }
    }

    fn rehearse(&self, arguments: &str) -> Ran {
        self.run(env!("CARGO_BIN_EXE_rehearse"), arguments)
    }
}

impl Ran {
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
