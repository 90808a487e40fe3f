//! The next publish, as the user is writing it.

use crate::protocol::Entry;
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::program::Source;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Entry", try_from = "Entry")]
pub struct Draft {
    pub source: Source,
    /// Its `env` and `unset_env` are edits to the environment that the database has.
    pub publish: Publish,
}

impl Default for Draft {
    fn default() -> Self {
        Self { source: "".into(), publish: Publish { module: "v1".into(), ..Publish::default() } }
    }
}

impl From<Draft> for Entry {
    fn from(Draft { source, publish }: Draft) -> Self {
        Self { step: Action::Publish(publish).into(), source: Some(source) }
    }
}

impl TryFrom<Entry> for Draft {
    type Error = &'static str;

    fn try_from(entry: Entry) -> Result<Self, Self::Error> {
        match (entry.step.action, entry.source) {
            (Action::Publish(publish), Some(source)) => Ok(Self { source, publish }),
            _ => Err("a draft is a publish with its source"),
        }
    }
}

impl Draft {
    /// Makes the publish leave `key` with this value, given the value that is `stored` now.
    pub fn set_key(&mut self, key: &str, value: Option<&str>, stored: Option<&str>) {
        let Publish { env, unset_env, replace_env, delete_data, .. } = &mut self.publish;
        let kept = stored.filter(|_| !*replace_env && !*delete_data);
        env.remove(key);
        unset_env.retain(|unset| unset != key);
        match value {
            _ if value == kept => {}
            Some(value) => drop(env.insert(key.into(), value.into())),
            None => unset_env.push(key.into()),
        }
    }

    /// The value with which the publish leaves `key`, given the value that is `stored` now.
    pub fn key<'a>(&'a self, key: &str, stored: Option<&'a str>) -> Option<&'a str> {
        let Publish { env, unset_env, replace_env, delete_data, .. } = &self.publish;
        let kept = stored.filter(|_| !replace_env && !delete_data && !unset_env.iter().any(|unset| unset == key));
        env.get(key).map(String::as_str).or(kept)
    }

    /// Forgets what applied to one publish only, such as the consent to delete data.
    pub(super) fn settle(&mut self) {
        let Publish { module, build, skip_init, .. } = std::mem::take(&mut self.publish);
        self.publish = Publish { module, build, skip_init, ..Publish::default() };
    }

    /// Adds an empty file, and gives its path under `src/`.
    pub fn add_file(&mut self, path: &str) -> Result<String, String> {
        let path = path.trim().replace('\\', "/");
        let path = path.trim_start_matches("./").trim_start_matches("src/");
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err("Write a path under src/, such as views.rs or tables/player.rs.".into());
        }
        let path = match path {
            _ if path.eq_ignore_ascii_case(Source::MANIFEST) => Source::MANIFEST.into(),
            _ if path.contains('.') => path.to_owned(),
            _ => format!("{path}.rs"),
        };
        if self.source.files.contains_key(&path) {
            return Err(format!("There is already a file {path}."));
        }
        self.source.files.insert(path.clone(), "".into());
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_is_put_back_is_no_longer_an_edit() {
        let mut draft = Draft::default();
        for value in [Some("new"), None] {
            draft.set_key("MOTD", value, Some("old"));
            assert_eq!(draft.key("MOTD", Some("old")), value);
            draft.set_key("MOTD", Some("old"), Some("old"));
            assert_eq!(draft, Draft::default());
        }
    }

    #[test]
    fn a_replaced_environment_keeps_only_what_is_set() {
        let mut draft = Draft::default();
        draft.publish.replace_env = true;
        assert_eq!(draft.key("MOTD", Some("old")), None);
        draft.set_key("MOTD", Some("old"), Some("old"));
        assert_eq!(draft.key("MOTD", Some("old")), Some("old"));
    }

    #[test]
    fn paths_are_read_as_people_type_them() {
        for path in ["tables/player.rs", " src/tables/player.rs", "./src/tables/player", "src\\tables\\player.rs"] {
            assert_eq!(Draft::default().add_file(path).as_deref(), Ok("tables/player.rs"));
        }
        for path in ["", "lib.rs", "../x.rs", "/x.rs", "tables/"] {
            assert!(Draft::default().add_file(path).is_err(), "{path}");
        }
    }
}
