//! What a snapshot left out. It can turn a verdict either way: a view may fail only for a row that is not in the sample,
//! and may fail on the sample only because the row that it joins is not there.

use super::basis::Basis;
use super::{Doubt, Missing};
use rehearsal_database::schema::Column;
use rehearsal_database::value::Name;
use rehearsal_host::program::Artifact;
use rehearsal_host::{Action, Call, Cause, Publish, Server, Verdict};
use rehearsal_session::{Moment, Session};
use std::collections::{BTreeMap, BTreeSet};

/// The tables and the keys of the environment that a view has read.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    tables: BTreeSet<String>,
    keys: BTreeSet<String>,
}

impl Inputs {
    pub fn note(&mut self, call: &Call) {
        // This runs for each reader of a view, and nearly all of them read the same.
        let add = |names: &mut BTreeSet<String>, name: &String| _ = names.contains(name) || names.insert(name.clone());
        call.tables_read.iter().for_each(|read| add(&mut self.tables, &read.table));
        call.env_read.iter().for_each(|read| add(&mut self.keys, &read.key));
    }
}

pub(super) struct Unpulled<'a> {
    basis: &'a Basis,
    /// The keys that still have a stand-in for their value.
    keys: BTreeSet<String>,
}

impl<'a> Unpulled<'a> {
    pub fn of(session: &Session, basis: &'a Basis) -> Self {
        let mut keys = BTreeSet::new();
        for moment in session.timeline().filter(|moment| moment.outcome.result.passed()) {
            match &moment.step.action {
                Action::Adopt(snapshot) => keys = snapshot.withheld_keys().cloned().collect(),
                Action::Publish(publish) => keys.retain(|key| keeps(publish, key)),
                _ => {}
            }
        }
        Self { basis, keys }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.basis.partly_pulled().next().is_none()
    }

    /// One for each thing left out that these views rest on. Each comes with what it read in the deployed module, which
    /// decides who can hold it.
    pub fn doubts_of_views<'v>(
        &self,
        publish: &Moment,
        views: impl Iterator<Item = (&'v Name, &'v Inputs)>,
    ) -> Vec<Doubt> {
        let mut doubts = BTreeMap::new();
        for (view, deployed) in views {
            let mut inputs = deployed.clone();
            publish.report.calls.iter().filter(|call| *call.function == **view).for_each(|call| inputs.note(call));
            let declared = publish.before.schema().and_then(|schema| schema.view(view));
            let may_miss_readers = publish.outcome.result.passed() && declared.is_some_and(|it| !it.is_anonymous);
            for table in self.basis.partly_pulled().map(|table| table.schema()) {
                let name = &table.name;
                let has_users = table.columns.iter().any(Column::holds_identities);
                let link = match inputs.tables.contains(&**name) {
                    true => "reads",
                    false if may_miss_readers && has_users => "may be held by the users in",
                    false => continue,
                };
                let message = format!("the view `{view}` {link} `{name}`, which was not pulled whole");
                doubts.entry(name.to_string()).or_insert(Doubt::new(message, Missing::Rows(name.to_string())));
            }
            for key in inputs.keys.intersection(&self.keys) {
                let message = format!("the view `{view}` reads `{key}`, whose value was not pulled");
                doubts.entry(format!("${key}")).or_insert(Doubt::new(message, Missing::Environment));
            }
        }
        doubts.into_values().collect()
    }

    /// One for each such key whose real value the new module may allow or refuse.
    pub fn doubts_of_values(&self, publish: &Moment) -> Vec<Doubt> {
        let (Action::Publish(request), Some(schema)) = (&publish.step.action, &publish.evidence.schema) else {
            return Vec::new();
        };
        let is_at_stake =
            publish.outcome.result.passed() || matches!(publish.evidence.cause, Some(Cause::Environment(_)));
        let earlier =
            |name: &Name| publish.before.schema()?.environment.iter().find(|it| it.name == *name)?.allowed.as_ref();
        let stays = |name: &str| is_at_stake && self.keys.contains(name) && keeps(request, name);
        let narrowed = schema.environment.iter().filter(|key| stays(&key.name));
        let narrowed = narrowed.filter(|key| key.allowed.is_some() && key.allowed.as_ref() != earlier(&key.name));
        let message = |name: &Name| format!("`{name}` now allows other values, and the deployed one was not pulled");
        narrowed.map(|key| Doubt::new(message(&key.name), Missing::Environment).at(key.at.as_ref())).collect()
    }
}

fn keeps(publish: &Publish, key: &str) -> bool {
    let is_named = publish.env.contains_key(key) || publish.unset_env.iter().any(|unset| unset == key);
    !(publish.delete_data || publish.replace_env || is_named)
}

/// Version 9 is all that a 1.x server gives. From a 2.x server, it leaves out event tables, accessors and the environment.
pub(super) fn doubt_of_description(server: &Server, publish: &Moment) -> Option<Doubt> {
    let is_older = matches!(server.running_artifact()?, Artifact::Description(_)) && server.schema()?.is_1x;
    let rests_on_it = !matches!(publish.outcome.result, Verdict::Created | Verdict::CompileError);
    let message =
        "the deployed schema is in version 9, which leaves out what 2.x added: ask the route for `version=10`";
    (is_older && rests_on_it).then(|| Doubt::new(message, Missing::Nothing))
}
