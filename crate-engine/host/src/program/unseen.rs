//! The parts of a build that Rehearsal cannot see into, and which of them a publish leaves in doubt.
//!
//! The running module did build and load, so a part that it shares with the new one is harmless. A module that has
//! always used `regex` 1.11 is in no doubt. One that adds `chrono` is, since that crate may import a function which the
//! server lacks.

use super::BuildMessage;
use rehearsal_database::value::Location;
use std::collections::BTreeSet;

/// Something that the real build takes in and Rehearsal does not, such as a crate or a build script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unseen {
    /// What it is, such as "the crate `chrono`".
    pub subject: String,
    /// Its version, or a digest of its content. It differs whenever the subject may behave otherwise.
    pub state: String,
    /// What it may do to a publish, such as "may declare tables".
    pub risk: &'static str,
    /// Whether it may declare part of the schema, so that taking it away is in doubt too.
    pub may_declare: bool,
    pub at: Option<Location>,
}

impl Unseen {
    /// What publishing `new` takes on trust. `running` is `None` where there is no database yet.
    pub(crate) fn doubts(running: Option<&[Unseen]>, new: &[Unseen]) -> Vec<BuildMessage> {
        let old = running.unwrap_or_default();
        let old_subjects: BTreeSet<_> = old.iter().map(|it| &it.subject).collect();
        let mut told = BTreeSet::new();
        let mut doubts = Vec::new();
        for it in Self::missing(new, old).filter(|it| told.insert(&it.subject)) {
            let change = match running {
                None => "",
                Some(_) if old_subjects.contains(&it.subject) => ", which has changed",
                Some(_) => ", which is new",
            };
            doubts.push(it.doubt(change, it.at.clone()));
        }
        let gone = Self::missing(old, new).filter(|it| it.may_declare && told.insert(&it.subject));
        doubts.extend(gone.map(|it| it.doubt(", which the running module has and this one lacks", None)));
        doubts
    }

    fn missing<'a>(these: &'a [Unseen], from: &'a [Unseen]) -> impl Iterator<Item = &'a Unseen> {
        let known: BTreeSet<_> = from.iter().map(|it| (&it.subject, &it.state)).collect();
        these.iter().filter(move |it| !known.contains(&(&it.subject, &it.state)))
    }

    fn doubt(&self, change: &str, at: Option<Location>) -> BuildMessage {
        let Self { subject, risk, .. } = self;
        BuildMessage {
            message: format!("Rehearsal cannot see into {subject}{change}: it {risk}"),
            at,
            help: Some("publish this version to a local server first".into()),
            mistake: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unseen(subject: &str, state: &str, may_declare: bool) -> Unseen {
        Unseen { subject: subject.into(), state: state.into(), risk: "may", may_declare, at: None }
    }

    #[test]
    fn only_what_changed_is_in_doubt() {
        let old = [unseen("a", "1", true), unseen("b", "1", true), unseen("c", "1", true), unseen("d", "1", false)];
        let new = [unseen("a", "1", true), unseen("b", "2", true), unseen("e", "1", false)];
        let doubts: Vec<_> = Unseen::doubts(Some(&old), &new).into_iter().map(|it| it.message).collect();
        let expected = [
            "Rehearsal cannot see into b, which has changed: it may",
            "Rehearsal cannot see into e, which is new: it may",
            "Rehearsal cannot see into c, which the running module has and this one lacks: it may",
        ];
        assert_eq!(doubts, expected);
        assert_eq!(Unseen::doubts(None, &new).len(), 3);
    }
}
