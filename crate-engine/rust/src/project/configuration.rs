//! `spacetime.json` and the files that lie over it.

use super::paths::{ancestors, join};
use super::{Reader, Search};
use crate::cargo::Flags;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

type Object = Map<String, Value>;

/// Each names what is published, so a child that has one inherits none of them.
const MODULE_KEYS: [&str; 3] = ["module-path", "bin-path", "js-path"];
/// The reader of JSON5 goes one call deeper for each bracket.
const MAX_BRACKETS: usize = 500;

pub(super) struct Configuration {
    pub folder: String,
    pub targets: Vec<Target>,
}

/// One database, and how its module is published.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Target {
    pub database: Option<String>,
    pub server: Option<String>,
    /// The module's folder, or else the file that is published without a build.
    pub path: Option<String>,
    pub is_prebuilt: bool,
    pub flags: Flags,
    pub env: BTreeMap<String, String>,
}

impl Reader<'_> {
    /// The nearest configuration, in this folder or above it.
    pub(super) fn configuration(&self, start: &str) -> Result<Option<Configuration>, Search> {
        let folder = ancestors(start).find(|folder| self.text(&join(folder, "spacetime.json")).is_some());
        self.settle()?;
        let Some(folder) = folder else { return Ok(None) };
        let mut endings = vec!["json".to_owned(), "local.json".to_owned()];
        endings.extend(self.tree.layer.iter().flat_map(|name| [format!("{name}.json"), format!("{name}.local.json")]));
        let paths = endings.iter().map(|ending| join(folder, &format!("spacetime.{ending}")));
        let files: Vec<_> = paths.map(|path| (self.text(&path), path)).collect();
        self.settle()?;
        if let [_, _, (None, path), (None, _)] = &files[..] {
            return Err(Search::Invalid(format!("there is no {}", self.shown(path))));
        }

        let mut root = Object::new();
        for (text, path) in files {
            if let Some(text) = text {
                overlay(
                    &mut root,
                    parse(text)
                        .map_err(|cause| Search::Invalid(format!("{} is not valid: {cause}", self.shown(&path))))?,
                );
            }
        }
        let mut targets = Vec::new();
        collect_targets(folder, &root, &Object::new(), &mut targets);
        // An entry without a database only holds what its children share.
        if targets.iter().any(|target| target.database.is_some()) {
            targets.retain(|target| target.database.is_some());
        }
        Ok(Some(Configuration { folder: folder.into(), targets }))
    }
}

fn parse(text: &str) -> Result<Object, String> {
    if text.matches(['[', '{']).count() > MAX_BRACKETS {
        return Err(format!("it has more than {MAX_BRACKETS} lists and objects, which is past Rehearsal's limit"));
    }
    json5::from_str(text).map_err(|cause| cause.to_string())
}

/// A key replaces the one below it whole, but children are paired by position and laid over each other.
fn overlay(base: &mut Object, upper: Object) {
    for (key, value) in upper {
        match (base.get_mut(&key), value) {
            (Some(Value::Array(children)), Value::Array(upper_children)) if key == "children" => {
                for pair in children.iter_mut().zip(upper_children) {
                    if let (Value::Object(child), Value::Object(upper)) = pair {
                        overlay(child, upper);
                    }
                }
            }
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

fn collect_targets(folder: &str, entry: &Object, parent: &Object, targets: &mut Vec<Target>) {
    let own = entry.iter().filter(|(key, _)| *key != "children");
    let own: Object = own.map(|(key, value)| (key.replace('_', "-"), value.clone())).collect();
    let mut fields = parent.clone();
    if MODULE_KEYS.iter().any(|key| own.contains_key(*key)) {
        fields.retain(|key, _| !MODULE_KEYS.contains(&key.as_str()));
    }
    fields.extend(own);

    let text = |key: &str| fields.get(key).and_then(Value::as_str);
    let prebuilt = ["bin-path", "js-path", "wasm-file", "js-file"].into_iter().find_map(text);
    let values =
        fields.get("env").and_then(Value::as_object).into_iter().flatten().filter(|(_, value)| !value.is_null());
    targets.push(Target {
        database: text("database").map(String::from),
        server: text("server").map(String::from),
        path: prebuilt.or(text("module-path")).map(|path| join(folder, &path.replace('\\', "/"))),
        is_prebuilt: prebuilt.is_some(),
        flags: Flags::parse(text("build-options").unwrap_or_default()),
        env: values
            .map(|(key, value)| (key.clone(), value.as_str().map_or_else(|| value.to_string(), String::from)))
            .collect(),
    });
    for child in entry.get("children").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object) {
        collect_targets(folder, child, &fields, targets);
    }
}
