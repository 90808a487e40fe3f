//! `rehearsal.toml`: the options of `check` that a team keeps beside its `spacetime.json`.

use super::arguments::read;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::Value;

const FILE: &str = "rehearsal.toml";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    /// It counts from the file's folder.
    Path,
    /// A path if there is one of that name, and otherwise a git revision.
    Place,
}

/// What the file may say. It comes with a checkout, so it cannot send a token anywhere, show a secret, or write a file.
const OPTIONS: [(&str, Kind); 25] = [
    ("break-clients", Kind::Plain),
    ("budget", Kind::Plain),
    ("build", Kind::Plain),
    ("build-env", Kind::Path),
    ("clients-from", Kind::Place),
    ("data", Kind::Path),
    ("database", Kind::Plain),
    ("dates", Kind::Plain),
    ("deny-warnings", Kind::Plain),
    ("empty", Kind::Plain),
    ("env", Kind::Plain),
    ("features", Kind::Plain),
    ("from", Kind::Place),
    ("from-env", Kind::Path),
    ("generate", Kind::Plain),
    ("path", Kind::Path),
    ("queries", Kind::Path),
    ("read", Kind::Plain),
    ("sample", Kind::Plain),
    ("skip", Kind::Plain),
    ("skip-column", Kind::Plain),
    ("skip-init", Kind::Plain),
    ("to-env", Kind::Path),
    ("unread", Kind::Plain),
    ("work-cap", Kind::Plain),
];

/// The command line, with each option of the nearest file that it does not give itself.
pub fn with_team_options(mut line: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let is_given =
        |option: &str| line.iter().any(|word| word.to_string_lossy().split('=').next() == Some(&format!("--{option}")));
    let is_wanted =
        line.get(1).is_some_and(|command| command == "check") && !is_given("no-config") && !is_given("help");
    let Some(folder) = nearest_folder().filter(|_| is_wanted) else { return Ok(line) };
    let path = folder.join(FILE);
    let in_file = |cause: &str| format!("{}: {cause}", path.display());
    let table = read(&path)?.parse::<toml::Table>().map_err(|cause| in_file(&cause.to_string()))?;

    let mut added = Vec::new();
    for (key, value) in &table {
        let known = OPTIONS.iter().find(|(option, _)| *option == key.replace('_', "-").to_lowercase());
        let &(option, kind) = known.ok_or_else(|| {
            in_file(&format!("`{key}` cannot be set here. These can: {}", OPTIONS.map(|(option, _)| option).join(", ")))
        })?;
        let is_overruled = match option {
            "from" => is_given("server"),
            "sample" | "skip" => is_given("from"),
            "from-env" => is_given("old-env"),
            "to-env" => is_given("new-env"),
            "build" => std::env::var_os("REHEARSAL_BUILD").is_some(),
            _ => false,
        };
        let values = value.as_array().map_or(std::slice::from_ref(value), |values| values);
        for value in values.iter().filter(|_| !is_given(option) && !is_overruled) {
            added.extend(match value {
                Value::Boolean(is_set) => is_set.then(|| format!("--{option}")),
                Value::Integer(number) => Some(format!("--{option}={number}")),
                Value::String(text) => Some(format!("--{option}={}", resolved(text, kind, &folder))),
                _ => return Err(in_file(&format!("`{key}` takes text, a whole number, `true`, or a list of those"))),
            });
        }
    }
    if !is_given("to") && folder != Path::new("") && !table.contains_key("path") {
        added.push(format!("--to={}", folder.display()));
    }
    line.extend(added.into_iter().map(OsString::from));
    Ok(line)
}

/// The way up to the file's folder. The search ends at the top of a repository.
fn nearest_folder() -> Option<PathBuf> {
    let mut way = PathBuf::new();
    for folder in std::env::current_dir().ok()?.ancestors() {
        if folder.join(FILE).is_file() {
            return Some(way);
        }
        (!folder.join(".git").exists()).then(|| way.push(".."))?;
    }
    None
}

fn resolved(text: &str, kind: Kind, folder: &Path) -> String {
    let (table, path) = text.split_once('=').filter(|_| !folder.join(text).exists()).unwrap_or(("", text));
    match kind == Kind::Path || (kind == Kind::Place && folder.join(text).exists()) {
        true => format!("{table}{}{}", if table.is_empty() { "" } else { "=" }, folder.join(path).display()),
        false => text.into(),
    }
}
