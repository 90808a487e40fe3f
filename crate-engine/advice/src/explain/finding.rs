//! A diagnosis whose remedies have not been tried yet.

use super::{Diagnosis, Fact, Severity};
use rehearsal_database::value::{Location, Place};
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Publish};
use std::fmt::Display;

pub struct Finding {
    pub diagnosis: Diagnosis,
    /// What is wrong, in terms that outlast an edit. A remedy works if no finding has this identity afterwards.
    pub identity: String,
    /// The best first. Of several with one title, the first that works is offered.
    pub remedies: Vec<Remedy>,
}

impl Finding {
    pub fn error(code: &str, subject: impl Display, message: impl Into<String>) -> Self {
        let (message, severity) = (message.into(), Severity::Error);
        let diagnosis = Diagnosis { code: code.into(), severity, message, at: None, evidence: vec![], fixes: vec![] };
        Self { diagnosis, identity: format!("{code} {subject}"), remedies: Vec::new() }
    }

    pub fn warning(code: &str, subject: impl Display, message: impl Into<String>) -> Self {
        let mut finding = Self::error(code, subject, message);
        finding.diagnosis.severity = Severity::Warning;
        finding
    }

    /// The diagnosis, without fixes. The remedies that cannot be tried are among its evidence.
    pub fn told(&self) -> Diagnosis {
        let mut diagnosis = self.diagnosis.clone();
        for Remedy { title, costs, .. } in self.remedies.iter().filter(|remedy| remedy.is_only_told) {
            let sentences = costs.iter().fold(format!("{title}."), |text, cost| format!("{text} {cost}"));
            diagnosis.evidence.push(Fact::new("Untried remedy", sentences));
        }
        diagnosis
    }

    pub fn is_error(&self) -> bool {
        self.diagnosis.severity == Severity::Error
    }

    /// The first place that is given stands.
    pub fn at<'a>(mut self, at: impl Into<Option<&'a Location>>) -> Self {
        self.diagnosis.at = self.diagnosis.at.or(at.into().map(Place::from));
        self
    }

    pub fn fact(self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.facts([Fact::new(label, text)])
    }

    pub fn facts(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.diagnosis.evidence.extend(facts);
        self
    }

    pub fn remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }
}

impl Fact {
    pub(super) fn new(label: impl Into<String>, text: impl Into<String>) -> Self {
        Self { label: label.into(), text: text.into(), at: None }
    }

    pub(super) fn placed<'a>(self, at: impl Into<Option<&'a Location>>) -> Self {
        Self { at: at.into().map(Place::from), ..self }
    }
}

/// Something that may help. Its parts are played in the order in which they stand here.
#[derive(Clone, Default)]
pub struct Remedy {
    pub title: String,
    /// The costs that playing it does not show.
    pub costs: Vec<String>,
    pub preparation: Vec<Action>,
    /// A module to publish on the way.
    pub interim: Option<Source>,
    /// The module to publish in the end. Before a step that is not a publish, it gets a publish of its own.
    pub source: Option<Source>,
    /// What to ask for instead of the diagnosed publish.
    pub publish: Option<Publish>,
    /// It cannot be played, as when it changes a module that has no editor, so it is never offered as a fix.
    pub is_only_told: bool,
}

impl Remedy {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Plays something, and then the step as it was.
    pub fn first(title: impl Into<String>, action: Action) -> Self {
        Self { preparation: vec![action], ..Self::new(title) }
    }

    pub fn drops_tables(&self) -> bool {
        self.interim.is_some() || self.publish.as_ref().is_some_and(|publish| publish.delete_data)
    }

    /// Whether it only edits the module or the request.
    pub fn is_mild(&self) -> bool {
        self.preparation.is_empty() && !self.drops_tables()
    }

    /// Two mild remedies as one. `next` was made for the failure that this one leaves, so it has this one's edits.
    pub fn and(&self, next: &Self) -> Self {
        let mut title = next.title.chars();
        let initial = title.next().unwrap_or_default().to_ascii_lowercase();
        Self {
            costs: [&*self.costs, &next.costs].concat(),
            source: next.source.clone().or(self.source.clone()),
            publish: next.publish.clone().or(self.publish.clone()),
            ..Self::new(format!("{}, and {initial}{}", self.title, title.as_str()))
        }
    }

    pub fn costing(mut self, cost: impl Into<String>) -> Self {
        self.costs.push(cost.into());
        self
    }
}
