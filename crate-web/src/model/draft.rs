//! The next publish, as the user is writing it.

use crate::protocol::Entry;
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::{Marks, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub source: Source,
    /// Its `env` and `unset_env` are edits to the environment that the database has.
    pub publish: Publish,
    pub(super) private: Marks,
}

impl Default for Draft {
    fn default() -> Self {
        let publish = Publish { module: "v1".into(), ..Publish::default() };
        Self { source: "".into(), publish, private: Marks::default() }
    }
}

impl From<Draft> for Entry {
    fn from(Draft { source, publish, private }: Draft) -> Self {
        Self { step: Step { private, ..Action::Publish(publish).into() }, source: Some(source) }
    }
}

impl Draft {
    /// The draft that makes this step, if the step is a publish.
    pub fn of(Entry { step, source }: &Entry) -> Option<Self> {
        let Action::Publish(publish) = &step.action else { return None };
        Some(Self { source: source.clone()?, publish: publish.clone(), private: step.private.clone() })
    }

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

    /// What stays in the editor once the publish is made. The consent to delete data is for one attempt.
    pub(super) fn after_sending(mut self) -> Self {
        self.publish.delete_data = false;
        self
    }

    /// What stays in the editor once the publish has passed: the source, and how it is built.
    pub(super) fn settled(mut self) -> Self {
        let Publish { module, build, skip_init, .. } = self.publish;
        self.private.keys.retain(|key| build.env.contains_key(key));
        Self { publish: Publish { module, build, skip_init, ..Publish::default() }, ..self }
    }

    /// Whether the user has made no edit since that publish.
    ///
    /// The draft also changes by itself. After a publish with Delete data and a new key, it loses the tick at once, and
    /// the key when the publish has passed. Neither of those is an edit.
    pub(super) fn is_left_by(&self, entry: &Entry) -> bool {
        let Some(mut made) = Self::of(entry).filter(|made| made.source == self.source) else { return false };
        made.publish.module.clone_from(&self.publish.module);
        [made.clone(), made.clone().after_sending(), made.settled()].iter().any(|it| it.publish == self.publish)
    }

    /// Names the edit that made this draft of the `old` one, and tells whether it is a keystroke in a value.
    pub(super) fn edit_since(&self, old: &Self) -> (String, bool) {
        let is_retyped = |(key, value): &(&String, &String)| {
            [&old.publish.env, &old.publish.build.env].iter().all(|values| values.get(*key) != Some(*value))
        };
        let (new, was) = (&self.publish, &old.publish);
        match new.env.iter().chain(&new.build.env).find(is_retyped) {
            Some((key, _)) => (format!("setting {key}"), true),
            None if self.source != old.source => ("the change of files".into(), false),
            None if (&new.env, &new.unset_env) != (&was.env, &was.unset_env) => ("the change of keys".into(), false),
            None => ("the change of options".into(), false),
        }
    }

    /// Adds a file, and gives its path under `src/`. It is empty, unless it takes the text and the place of `renamed`.
    ///
    /// Fails, with words for the user, if the path leaves `src/` or is taken.
    pub fn name_file(&mut self, path: &str, renamed: Option<&str>) -> Result<String, String> {
        let path = path.trim().replace('\\', "/");
        let path = path.trim_start_matches("./").trim_start_matches("src/");
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err("Write a path under src/, such as views.rs or tables/player.rs.".into());
        }
        let path = match path {
            _ if path.eq_ignore_ascii_case(Source::MANIFEST) => Source::MANIFEST.into(),
            _ if path.contains('.') => path.to_owned(),
            _ if self.source.root() == Source::SCRIPT_ROOT => format!("{path}.ts"),
            _ => format!("{path}.rs"),
        };
        if self.source.files.contains_key(&path) && renamed != Some(&path) {
            return Err(format!("There is already a file {path}."));
        }
        let text = renamed.and_then(|old| self.source.files.remove(old));
        self.source.files.insert(path.clone(), text.unwrap_or_default());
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
            assert_eq!(Draft::default().name_file(path, None).as_deref(), Ok("tables/player.rs"));
        }
        for path in ["", "lib.rs", "../x.rs", "/x.rs", "tables/"] {
            assert!(Draft::default().name_file(path, None).is_err(), "{path}");
        }
    }

    #[test]
    fn a_renamed_file_keeps_its_text_and_overwrites_none() {
        let mut draft = Draft { source: Source::from_iter([("lib.rs", "root"), ("a.rs", "text")]), ..Draft::default() };
        assert!(draft.name_file("lib.rs", Some("a.rs")).is_err());
        draft.name_file("b", Some("a.rs")).unwrap();
        assert_eq!(draft.source, Source::from_iter([("lib.rs", "root"), ("b.rs", "text")]));
    }
}
