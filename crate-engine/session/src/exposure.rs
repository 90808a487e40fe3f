//! How far private data has spread in a database.

use super::{Marks, Step};
use rehearsal_host::{Action, Call, FunctionKind, Report};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Follows private data from the step that brings it in to the texts that may be made of it.
///
/// It goes by what a module could see, and not by what a text looks like. A view that reads `API_KEYS` and panics with
/// the second item of that list has a private message, although no search for the whole value would find it. Nothing
/// is ever taken out again, since a module may have kept what it saw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exposure {
    /// The keys that have been given a private value.
    pub keys: BTreeSet<String>,
    /// Those of them that the module has read, or was built with.
    seen: BTreeSet<String>,
    /// What any row may be made of: the private tables, and the keys that had been seen when a reducer ran.
    pub rows: Marks,
}

impl Exposure {
    /// What it becomes through a step that has been played. `spells` says whether the module names a build variable.
    pub fn after(&self, step: &Step, report: &Report, spells: impl Fn(&str) -> bool) -> Self {
        let mut next = self.clone();
        match &step.action {
            Action::Publish(publish) => {
                let built_in =
                    step.private.keys.iter().filter(|key| publish.build.env.contains_key(*key) && spells(key));
                next.seen.extend(built_in.cloned());
                next.keys.extend(step.private.keys.iter().cloned());
            }
            Action::Adopt(_) => {
                next.keys.extend(step.private.keys.iter().cloned());
                next.rows.tables.extend(step.private.tables.iter().cloned());
            }
            _ => next.rows.absorb(&step.private),
        }
        report.calls.iter().for_each(|call| next.note(call));
        next
    }

    /// What the logs and the panic of a call may be made of, also of one that no step has made.
    pub fn of_call(&self, call: &Call) -> Marks {
        let mut after = self.clone();
        after.note(call);
        after.of_module()
    }

    /// What any text that the module has made so far may be made of.
    pub fn of_module(&self) -> Marks {
        Marks { keys: &self.rows.keys | &self.seen, tables: self.rows.tables.clone() }
    }

    /// Everything private that has come in.
    pub fn all(&self) -> Marks {
        Marks { keys: &self.rows.keys | &self.keys, tables: self.rows.tables.clone() }
    }

    /// What it would be if the module read every key.
    pub fn at_worst(&self) -> Self {
        Self { keys: self.keys.clone(), seen: self.keys.clone(), rows: self.all() }
    }

    fn note(&mut self, call: &Call) {
        let private = call.env_read.iter().filter(|read| read.was_set && self.keys.contains(&read.key));
        self.seen.extend(private.map(|read| read.key.clone()));
        if call.kind != FunctionKind::View && !self.seen.is_subset(&self.rows.keys) {
            self.rows.keys.extend(self.seen.iter().cloned());
        }
    }
}
