//! `spacetime publish` would not send the module, whatever the server would make of it.

use super::compile_error;
use crate::explain::case::Case;
use crate::explain::finding::Finding;

/// Each is an error even if the step passed, since its outcome is only the server's answer.
pub fn find(case: &Case) -> Vec<Finding> {
    let words = |why: &str| format!("`spacetime publish` would not send this module: {}.", why.trim_end_matches('.'));
    compile_error::findings(case, "command-refuses", &case.report.refusals, words)
}
