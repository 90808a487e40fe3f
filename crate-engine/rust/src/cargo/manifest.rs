//! One `Cargo.toml`.

use super::place;
use crate::problem::Built;
use crate::syntax::resolve_path;
use rehearsal_database::value::Location;
use rehearsal_host::program::{BuildFailure, BuildMessage, Source};
use toml::{Table, Value};

pub(crate) struct Manifest {
    /// From the module's `src/`.
    pub path: String,
    pub text: String,
    table: Value,
}

impl Manifest {
    /// Where the module's own manifest is. A source keeps it under the shorter name [`Source::MANIFEST`].
    pub const OWN: &str = "../Cargo.toml";

    /// Fails if the text is not TOML.
    pub fn parse(path: &str, text: &str) -> Built<Manifest> {
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            let at = place(Self::stored_as(path), before.matches('\n').count() as u32 + 1);
            let message = format!("Cargo.toml is not valid: {}", error.message());
            BuildFailure::Errors(vec![BuildMessage::new(message, Some(at))])
        })?;
        Ok(Manifest { path: path.into(), text: text.into(), table: Value::Table(table) })
    }

    /// The name that a source gives to the manifest at this path.
    pub fn stored_as(path: &str) -> &str {
        if path == Self::OWN { Source::MANIFEST } else { path }
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        lookup(&self.table, keys)
    }

    pub fn string(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    pub fn list(&self, keys: &[&str]) -> impl Iterator<Item = &str> + use<'_> {
        strings(self.get(keys))
    }

    /// The file that a path in this manifest names.
    pub fn resolve(&self, relative: &str) -> String {
        resolve_path(&self.path, &relative.replace('\\', "/"))
    }

    /// The first line that starts with this key, or else the file's first.
    pub fn place_of(&self, key: &str) -> Option<Location> {
        let starts_with_key = |line: &str| line.split(['=', '.', ']']).any(|part| part.trim_matches([' ', '[']) == key);
        let line = self.text.lines().position(starts_with_key).unwrap_or(0);
        Some(place(Self::stored_as(&self.path), line as u32 + 1))
    }

    pub fn crate_types(&self) -> impl Iterator<Item = &str> {
        self.list(&["lib", "crate-type"]).chain(self.list(&["lib", "crate_type"]))
    }

    /// Whether it depends on the crate that modules are written with, as a client does not.
    pub fn uses_sdk(&self) -> bool {
        let is_sdk = |(name, spec): (&str, &Value)| {
            spec.get("package").and_then(Value::as_str).unwrap_or(name) == super::sdk::NAME
        };
        let mut targets = entries(self.get(&["target"])).map(|(_, target)| target).chain([&self.table]);
        targets.any(|table| entries(table.get("dependencies")).any(is_sdk))
    }
}

pub(super) fn lookup<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

pub(super) fn entries(table: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

pub(super) fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    array.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}
