//! A played step, with the questions that every cause asks of it.

use super::remedy::{Remedy, Request};
use crate::privacy::Veil;
use rehearsal_database::schema::{Schema, TableSchema};
use rehearsal_host::program::{Change, Editor, Mention, Rewrite, Source, Term, Usage};
use rehearsal_host::{Action, Publish, Server};
use rehearsal_session::{Marks, Moment};
use std::ops::Deref;

pub struct Case<'a> {
    moment: &'a Moment,
    /// The step was played to try a remedy. A cause then skips what is slow, such as the search for a budget, since
    /// only the identities and the messages of its findings are read.
    pub is_trial: bool,
    pub veil: &'a Veil,
}

impl Deref for Case<'_> {
    type Target = Moment;

    fn deref(&self) -> &Moment {
        self.moment
    }
}

impl<'a> Case<'a> {
    pub fn new(moment: &'a Moment, veil: &'a Veil) -> Self {
        Self { moment, is_trial: false, veil }
    }

    pub fn trial<'t>(&'t self, moment: &'t Moment) -> Case<'t> {
        Case { moment, is_trial: true, veil: self.veil }
    }

    pub fn publish(&self) -> Option<&'a Publish> {
        if let Action::Publish(publish) = &self.moment.step.action { Some(publish) } else { None }
    }

    /// The schema of the module that the step published or, for any other step, of the running one.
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

    pub fn row_count(&self, table: &str) -> usize {
        row_count(&self.moment.before, table)
    }

    /// The editor of the step's module, and the source that it works on.
    pub fn editor(&self) -> Option<(&'a dyn Editor, &'a Source)> {
        let artifact = self.moment.artifact()?;
        Some((self.moment.before.languages().of(artifact)?.editor()?, artifact.source()?))
    }

    /// A copy of `remedy`, with the edited source, for each way in which the editor can make the change.
    ///
    /// A binary has no source to edit, and a column cannot be put back if the running module has no source to copy it
    /// from. The result is then `remedy` alone, which is only described.
    pub fn changing(&self, change: Change<'_>, remedy: Remedy) -> Vec<Remedy> {
        let published = self.moment.before.running_source();
        let Some((editor, source)) = self.editor().filter(|_| published.is_some() || !change.copies_published_text())
        else {
            return vec![Remedy { is_only_told: true, ..remedy }];
        };
        let edited = |Rewrite { source, title, cost }| Remedy {
            title: title.unwrap_or_else(|| remedy.title.clone()),
            costs: remedy.costs.iter().cloned().chain(cost).collect(),
            source: Some(source),
            takes_back: change.takes_back(),
            ..remedy.clone()
        };
        editor.rewrite(change, source, published).into_iter().map(edited).collect()
    }

    /// Takes back the renaming of a column or an index.
    pub fn keep_accessor(&self, published: &str, accessor: &str) -> Vec<Remedy> {
        self.changing(Change::KeepAccessor { accessor, published }, Remedy::new(format!("Keep the name `{published}`")))
    }

    /// The first `most` places where the module's text has this.
    pub fn mentions(&self, usage: Usage<'_>, most: usize) -> Vec<Mention> {
        self.editor().map_or_else(Vec::new, |(editor, source)| editor.find(usage, source, most))
    }

    /// A term as the module's language writes it.
    pub fn spell(&self, term: Term<'_>) -> String {
        self.editor().map_or_else(|| term.in_plain_words(), |(editor, _)| editor.spell(term))
    }

    /// The same publish with other options. `None` if they are no different.
    ///
    /// A value that stays keeps its mark. A new one is taken to come from the stored environment, and so is private if
    /// its key has ever had a private value. [`Remedy::marking`] says otherwise.
    pub fn republish(&self, title: impl Into<String>, change: impl FnOnce(&mut Publish)) -> Option<Remedy> {
        let (diagnosed, mut publish) = (self.publish()?, self.publish()?.clone());
        change(&mut publish);
        let is_private = |key: &&String| {
            let is_new = publish.env.get(*key) != diagnosed.env.get(*key);
            self.step.private.keys.contains(*key) || (is_new && self.exposure.keys.contains(*key))
        };
        let keys = publish.env.keys().chain(publish.build.env.keys()).filter(is_private).cloned().collect();
        let request = Request { private: Marks { keys, ..Marks::default() }, publish };
        (request.publish != *diagnosed).then(|| Remedy { request: Some(request), ..Remedy::new(title) })
    }

    /// A fix's modules must not replace one that another step publishes, such as that of an earlier fix.
    pub fn unused_name(&self, wanted: String) -> String {
        let numbered = (2u32..).map(|number| format!("{wanted}_{number}"));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names.find(|name| self.before.artifact(name).is_none()).unwrap_or_default()
    }

    /// The step's publish or, for any other step, one of the running module.
    pub fn request(&self) -> Option<Request> {
        if let Some(publish) = self.publish() {
            return Some(Request { publish: publish.clone(), private: self.step.private.clone() });
        }
        let publish = self.before.running_publish()?;
        let keys = publish.build.env.keys().filter(|key| self.exposure.keys.contains(*key)).cloned().collect();
        Some(Request { publish, private: Marks { keys, ..Marks::default() } })
    }
}

pub fn row_count(server: &Server, table: &str) -> usize {
    server.store().and_then(|store| store.named(table)).map_or(0, |table| table.len())
}
