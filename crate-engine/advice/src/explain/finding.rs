//! A diagnosis whose remedies have not been tried yet.

use super::remedy::Remedy;
use super::words::{clipped, count};
use super::{Diagnosis, Fact, Severity};
use rehearsal_database::value::{Location, Place};
use std::fmt::Display;

/// Evidence grows with the database, as when each of 100,000 subscriptions is harmed.
const MOST_FACTS: usize = 40;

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
        let (at, place, evidence, fixes) = Default::default();
        let diagnosis = Diagnosis { code: code.into(), severity, message, at, place, evidence, fixes };
        Self { diagnosis, identity: format!("{code} {subject}"), remedies: Vec::new() }
    }

    pub fn warning(code: &str, subject: impl Display, message: impl Into<String>) -> Self {
        let mut finding = Self::error(code, subject, message);
        finding.diagnosis.severity = Severity::Warning;
        finding
    }

    /// The diagnosis at a size that can be read, without fixes. The remedies that cannot be tried are among its evidence.
    pub fn told(&self) -> Diagnosis {
        let mut diagnosis = self.diagnosis.clone();
        diagnosis.message = clipped(&diagnosis.message);
        if let more @ 1.. = diagnosis.evidence.len().saturating_sub(MOST_FACTS) {
            diagnosis.evidence.splice(MOST_FACTS.., [Fact::new("Not shown", count(more, "more line"))]);
        }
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
    pub fn at<'a>(self, at: impl Into<Option<&'a Location>>) -> Self {
        self.at_line(at.into().map(Place::from))
    }

    pub fn at_line(mut self, place: Option<Place>) -> Self {
        self.diagnosis.place = self.diagnosis.place.or(place);
        self.diagnosis.at = self.diagnosis.place.as_ref().map(Place::to_string);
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
        Self { label: clipped(&label.into()), text: clipped(&text.into()), at: None, place: None }
    }

    pub(super) fn placed<'a>(self, at: impl Into<Option<&'a Location>>) -> Self {
        let place = at.into().map(Place::from);
        Self { at: place.as_ref().map(Place::to_string), place, ..self }
    }
}
