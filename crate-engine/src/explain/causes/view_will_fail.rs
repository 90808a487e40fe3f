//! A publish passes only because the server did not run a view that fails.

use crate::explain::Severity;
use crate::explain::finding::Finding;
use crate::explain::preview::Preview;

pub const CODE: &str = "view-will-fail";

/// `failure` is what the view's failure would have been called, had the server met it.
pub fn find(preview: &Preview, mut failure: Finding) -> Finding {
    let (why, harm) = match preview.stored.is_some() {
        true => ("a publish that disconnects clients runs no view", "The next write to what it reads will be refused"),
        false => (
            "nobody has read it yet",
            "Its first reader will get no error and too few rows, and writes to what it read may then be refused",
        ),
    };
    let diagnosis = &mut failure.diagnosis;
    diagnosis.message = format!("{} The publish passes only because {why}. {harm}.", diagnosis.message);
    (diagnosis.code, diagnosis.severity) = (CODE.into(), Severity::Warning);
    failure
}
