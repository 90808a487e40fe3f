//! Why a step failed or will do harm, and what makes it pass.
//!
//! Each file of `causes` recognises one cause, and proposes remedies without knowing whether they work. `trial` plays
//! each on a snapshot, and only those that remove the cause there become fixes.
//!
//! A cause takes each row, value and message that it shows from `quote`, which passes it through the audience's veil.
//! No finished sentence is ever searched for private data.

mod case;
mod causes;
mod diagnosis;
mod finding;
#[cfg(test)]
mod leaks;
mod preview;
mod quote;
mod remedy;
#[cfg(feature = "render")]
mod render;
#[cfg(test)]
mod testing;
mod trial;
pub(crate) mod words;

pub use diagnosis::{Deletion, Diagnosis, Explained, Fact, Fix, Severity};
#[cfg(feature = "render")]
pub use render::render;

use crate::privacy::Veil;
use case::Case;
use rehearsal_session::Moment;

/// Playing a remedy costs as much as a publish, so a long list of findings has fixes only at its top.
const FINDINGS_WITH_FIXES: usize = 6;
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
    let diagnoses = findings.iter().take(most).enumerate().map(|(position, finding)| Diagnosis {
        fixes: if position < FINDINGS_WITH_FIXES { trial::fixes(case, finding, &findings) } else { Vec::new() },
        ..finding.told()
    });
    diagnoses.collect()
}
