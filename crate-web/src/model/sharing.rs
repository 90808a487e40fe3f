//! A workspace as a scenario for someone else, and back.

use super::{Draft, Workspace};
use crate::protocol::Entry;
use crate::sorted;
use rehearsal_engine::host::{Action, Edit};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Scenario;
use std::collections::BTreeSet;

/// The private things that the user has ticked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consent {
    pub keys: BTreeSet<String>,
    /// The tables whose imported rows go along.
    pub tables: BTreeSet<String>,
}

impl Workspace {
    /// A database that runs this module.
    pub fn deployed(title: String, source: Source) -> Self {
        let mut workspace = Self { title, draft: Draft { source, ..Draft::default() }, ..Self::default() };
        workspace.publish();
        workspace
    }

    /// Takes the last step back, where it stands for a draft.
    pub fn with_last_step_as_draft(mut self) -> Self {
        if self.timeline.last().is_some_and(|last| last.source.is_some()) {
            self.truncate(self.timeline.len() - 1);
        }
        self
    }

    /// Whether the editor holds something other than the last publish.
    pub fn has_draft(&self) -> bool {
        let last = self.past().iter().rev().find_map(|entry| Draft::try_from(Entry::clone(entry)).ok());
        last.is_none_or(|published| {
            let mut settled = published.clone();
            settled.settle();
            self.draft != published && self.draft != settled
        })
    }

    /// The tables into which the user has imported rows.
    pub fn private_tables(&self) -> BTreeSet<String> {
        let own = self.past().iter().skip(self.privacy.given_steps);
        sorted::names(own.filter_map(|entry| match &entry.step.action {
            Action::Import(import) => Some(&import.table),
            _ => None,
        }))
    }

    /// The steps up to the cursor and then any draft, less what is private.
    pub fn scenario(&self, consent: &Consent) -> Scenario {
        let mut whole = self.clone();
        if self.has_draft() {
            whole.publish();
        }
        let private_tables = self.private_tables();
        let mut withheld_values: Vec<String> = Vec::new();

        let mut scenario = Scenario { title: self.title.clone(), ..Scenario::default() };
        for (position, entry) in whole.past().iter().enumerate() {
            let is_withheld = |table| {
                position >= self.privacy.given_steps
                    && private_tables.contains(table)
                    && !consent.tables.contains(table)
            };
            match &entry.step.action {
                Action::Import(import) if is_withheld(&import.table) => continue,
                // An edit of a cell spells out the whole row.
                Action::Edit(Edit { table, .. }) if is_withheld(table) => continue,
                _ => {}
            }
            let mut step = entry.step.clone();
            if let (Action::Publish(publish), Some(source)) = (&mut step.action, &entry.source) {
                scenario.modules.insert(publish.module.clone(), source.clone().into());
                for (key, value) in publish.env.iter_mut().chain(&mut publish.build.env) {
                    if self.privacy.is_private(key, value) && !consent.keys.contains(key) {
                        *value = stand_in(value, &mut withheld_values);
                    }
                }
            }
            scenario.steps.push(step);
        }
        scenario
    }
}

/// The key stays set, and equal values stay equal, so that the same publishes change the environment.
fn stand_in(value: &str, withheld: &mut Vec<String>) -> String {
    let position = withheld.iter().position(|earlier| earlier == value).unwrap_or_else(|| {
        withheld.push(value.into());
        withheld.len() - 1
    });
    format!("(left out {})", position + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rehearsal_engine::data::Import;
    use std::collections::BTreeMap;

    const GIVEN: &str = r#"
        steps = [{ publish = "v1", env = { MOTD = "hello" } }, { import = "player", data = "given row" }]
        modules.v1 = "// one"
    "#;

    fn given() -> Workspace {
        Scenario::from_toml(GIVEN).unwrap().into()
    }

    fn with_secrets() -> Workspace {
        let mut workspace = given();
        workspace.play(Action::Import(Import { table: "player".into(), text: "own row".into(), ..Import::default() }));
        workspace.play(Action::Edit(Edit { table: "player".into(), delete: vec!["own row".into()], insert: vec![] }));
        workspace.load_env([("TOKEN".into(), "hunter2".into())].into(), &BTreeMap::new());
        workspace.draft.publish.build.env.insert("SALT".into(), "pepper".into());
        workspace
    }

    #[test]
    fn what_was_given_is_passed_on_as_it_is() {
        assert_eq!(given().scenario(&Consent::default()), Scenario::from_toml(GIVEN).unwrap());
    }

    #[test]
    fn what_is_private_goes_along_only_if_ticked() {
        let holds = |consent: &Consent| {
            let text = with_secrets().scenario(consent).to_toml().unwrap();
            ["hello", "given row", "own row", "hunter2", "pepper"].map(|it| text.contains(it))
        };
        assert_eq!(holds(&Consent::default()), [true, true, false, false, false]);
        assert_eq!(
            holds(&Consent { keys: ["TOKEN".into()].into(), tables: ["player".into()].into() }),
            [true, true, true, true, false]
        );
    }

    #[test]
    fn a_step_in_place_of_a_given_one_is_private() {
        let mut workspace = given();
        workspace.cursor = 1;
        workspace.play(Action::Import(Import { table: "player".into(), ..Import::default() }));
        assert_eq!(workspace.scenario(&Consent::default()).steps.len(), 1);
    }

    #[test]
    fn only_loaded_values_start_hidden() {
        assert_eq!(with_secrets().mask().apply("hello hunter2 pepper"), "hello *** pepper");
    }

    #[test]
    fn a_draft_arrives_unpublished() {
        let mut workspace = given();
        workspace.draft.source = "// two".into();
        let arrived = Workspace::from(workspace.scenario(&Consent::default())).with_last_step_as_draft();
        assert_eq!((arrived.timeline, arrived.draft.source), (workspace.timeline, workspace.draft.source));
    }
}
