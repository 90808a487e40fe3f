//! A played step, as those who look for a cause see it.

use super::edit::{self, Patch};
use super::finding::Remedy;
use rehearsal_database::schema::{Schema, TableSchema};
use rehearsal_host::program::Source;
use rehearsal_host::{Action, InstanceInfo, Publish, Server};
use rehearsal_session::Moment;
use std::cell::OnceCell;
use std::ops::Deref;

pub struct Case<'a> {
    moment: &'a Moment,
    /// The step was played to try a remedy, so only the identities and messages of its findings matter.
    pub is_trial: bool,
    /// A view whose last run spent more fuel than this is not run again for the sake of a warning.
    pub costliest_rerun: u64,
    instances_before: OnceCell<Vec<InstanceInfo>>,
    instances_after: OnceCell<Vec<InstanceInfo>>,
}

impl Deref for Case<'_> {
    type Target = Moment;

    fn deref(&self) -> &Moment {
        self.moment
    }
}

impl<'a> Case<'a> {
    pub fn new(moment: &'a Moment, costliest_rerun: u64) -> Self {
        Self {
            moment,
            is_trial: false,
            costliest_rerun,
            instances_before: OnceCell::new(),
            instances_after: OnceCell::new(),
        }
    }

    pub fn trial<'t>(&self, moment: &'t Moment) -> Case<'t> {
        Case { is_trial: true, ..Case::new(moment, self.costliest_rerun) }
    }

    pub fn publish(&self) -> Option<&'a Publish> {
        if let Action::Publish(publish) = &self.moment.step.action { Some(publish) } else { None }
    }

    pub fn source(&self) -> Option<&'a Source> {
        self.moment.source()
    }

    /// The schema of [`source`](Self::source).
    pub fn schema(&self) -> Option<&'a Schema> {
        if self.publish().is_some() { self.moment.evidence.schema.as_deref() } else { self.old_schema() }
    }

    pub fn old_schema(&self) -> Option<&'a Schema> {
        self.moment.before.schema().map(|schema| &**schema)
    }

    /// A table as it is, and as the module wants it.
    pub fn table(&self, name: &str) -> Option<(&'a TableSchema, &'a TableSchema)> {
        Some((self.old_schema()?.table(name)?, self.schema()?.table(name)?))
    }

    pub fn instances_before(&self) -> &[InstanceInfo] {
        self.instances_before.get_or_init(|| instances(&self.before))
    }

    pub fn instances_after(&self) -> &[InstanceInfo] {
        self.instances_after.get_or_init(|| instances(&self.after))
    }

    pub fn row_count(&self, table: &str) -> usize {
        row_count(&self.moment.before, table)
    }

    pub fn edit(&self, title: impl Into<String>, patches: impl IntoIterator<Item = Patch>) -> Option<Remedy> {
        Some(Remedy { source: Some(edit::apply(self.source()?, patches)?), ..Remedy::new(title) })
    }

    /// Takes back the renaming of an identifier.
    pub fn keep_name(&self, published: &str, now: &str) -> Option<Remedy> {
        let remedy = self.edit(format!("Keep the name `{published}`"), edit::rename(self.source()?, now, published))?;
        Some(remedy.costing(format!("Every `{now}` in the module's code becomes `{published}`.")))
    }

    /// The same publish with other options. `None` if they are no different.
    pub fn republish(&self, title: impl Into<String>, change: impl FnOnce(&mut Publish)) -> Option<Remedy> {
        let mut publish = self.publish()?.clone();
        change(&mut publish);
        (Some(&publish) != self.publish()).then(|| Remedy { publish: Some(publish), ..Remedy::new(title) })
    }
}

fn instances(server: &Server) -> Vec<InstanceInfo> {
    server.describe().database.map(|database| database.instances).unwrap_or_default()
}

pub fn row_count(server: &Server, table: &str) -> usize {
    server.store().and_then(|store| store.named(table)).map_or(0, |table| table.len())
}
