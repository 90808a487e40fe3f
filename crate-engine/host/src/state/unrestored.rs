//! What the server fails to roll back.
//!
//! When a publish misses a lost view, the server drops its transaction without undoing it. Its catalog then has the old
//! tables and its memory the new ones, until it restarts. If that publish added an index to `player`, for example, the
//! index is there and is not listed. Rehearsal gives no verdict on a later step that uses such a table.

use rehearsal_database::migrate::{Plan, StepKind};
use rehearsal_database::sql;
use rehearsal_database::value::Name;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The canonical names of tables and views.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unrestored(Rc<BTreeSet<Name>>);

impl Unrestored {
    /// Notes what the plan altered or removed. What it added does no harm, since no name in the catalog leads there.
    pub fn include(&mut self, plan: &Plan) {
        let altered = plan.steps.iter().filter_map(|step| match step.kind {
            StepKind::RemoveView => Some(&step.name),
            StepKind::AddTable => None,
            _ => step.table.as_ref(),
        });
        Rc::make_mut(&mut self.0).extend(altered.cloned());
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter()
    }

    /// Refuses to go on if `is_needed` holds of any of the names.
    pub fn forbid(&self, is_needed: impl Fn(&str) -> bool) -> sql::Result<()> {
        let Some(name) = self.names().find(|name| is_needed(name)) else { return Ok(()) };
        Err(sql::Error::Unsupported(format!(
            "the publish that missed a lost view left `{name}` half migrated, until the server restarts"
        )))
    }
}
