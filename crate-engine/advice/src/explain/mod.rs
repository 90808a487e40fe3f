//! Why a step failed or will do harm, and what makes it pass.
//!
//! Each file of `causes` recognises one cause, and proposes remedies without knowing whether they work. `trial` plays
//! each on a snapshot, and only those that remove the cause there become fixes. `plan` adds those that take several
//! publishes.
//!
//! A cause takes each row, value and message that it shows from `quote`, which passes it through the audience's veil.
//! No finished sentence is ever searched for private data.

mod case;
mod causes;
mod diagnosis;
mod finding;
mod handover;
#[cfg(test)]
mod leaks;
pub mod markdown;
pub mod patch;
mod plan;
mod preview;
mod quote;
mod remedy;
#[cfg(feature = "render")]
mod render;
mod runbook;
#[cfg(test)]
mod testing;
mod trial;
pub(crate) mod words;

pub use diagnosis::{Deletion, Diagnosis, Explained, Fact, Fix, Severity};
pub(crate) use finding::Finding;
pub use handover::rehearsal_of;
pub use plan::{Arrival, Gap, Plan, PlanStage};
#[cfg(feature = "render")]
pub use render::{render, render_with_paths};
pub use runbook::Runbook;

use crate::privacy::Veil;
use case::Case;
use rehearsal_session::Moment;

/// A failed step's errors are cut at this many, since its outcome still lists them all. The warnings of a step that
/// passed are never cut, since nothing else would tell of them.
const FINDINGS_OF_A_FAILURE: usize = 100;

/// What went wrong in a step, the cause first, and then what it leaves behind.
pub fn diagnose(moment: &Moment) -> Vec<Diagnosis> {
    diagnose_behind(&Veil::default(), moment)
}

/// The same, with its sentences as the audience of a veil may read them. The steps of its fixes are whole, so that
/// they can be played, and carry their marks: [`Veil::steps`] gives them as they may be shown.
pub fn diagnose_behind(veil: &Veil, moment: &Moment) -> Vec<Diagnosis> {
    let case = &Case::new(moment, veil);
    let findings = causes::find(case);
    let most = if case.outcome.result.passed() { findings.len() } else { FINDINGS_OF_A_FAILURE };
    let plans = plan::find(case);
    let diagnoses = findings.iter().take(most).enumerate().map(|(position, finding)| {
        let mut fixes = trial::fixes(case, finding, &findings);
        // A plan mends every table at once, and holds the module four times over. So it goes with the cause, and again
        // only with a finding that has no other fix which keeps the rows and the change.
        let is_served = fixes.iter().any(|fix| fix.keeps_rows && !fix.takes_back);
        let wanted = if position == 0 { usize::MAX } else { usize::from(finding.is_error() && !is_served) };
        fixes.extend(plans.iter().take(wanted).cloned());
        fixes.sort_by_key(Fix::rank);
        Diagnosis { fixes, ..finding.told() }
    });
    diagnoses.collect()
}
