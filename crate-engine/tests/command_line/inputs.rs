//! Small projects that once got a wrong answer. Each file in `inputs/` is model-written, and its first line says what is
//! right, and why.

use crate::Project;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    files: BTreeMap<String, String>,
    args: String,
    /// The exit codes that are right.
    exit: Vec<i32>,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    never_says: Vec<String>,
    /// Whether standard output must be JSON.
    #[serde(default)]
    json: bool,
}

impl Input {
    fn fault(&self) -> Option<String> {
        let files: Vec<_> = self.files.iter().map(|(path, text)| (&**path, &**text)).collect();
        let ran = Project::with(&files).rehearse(&self.args);
        let is_right = self.exit.contains(&ran.code)
            && self.says.iter().all(|words| ran.text.contains(words))
            && !self.never_says.iter().any(|words| ran.text.contains(words))
            && (!self.json || serde_json::from_str::<serde_json::Value>(&ran.stdout).is_ok());
        (!is_right).then(|| format!("exit {}\n{}", ran.code, ran.text))
    }
}

#[test]
fn each_input_is_answered_rightly() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command_line/inputs");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let fault = |path| toml::from_str::<Input>(&fs::read_to_string(path).unwrap()).unwrap().fault();
    let faults: Vec<_> =
        paths.iter().filter_map(|path| Some(format!("{}: {}", path.display(), fault(path)?))).collect();
    assert!(!paths.is_empty() && faults.is_empty(), "{}", faults.join("\n\n"));
}
