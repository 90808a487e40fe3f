//! What Rehearsal cannot tell, and what it had to take on trust.

use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;

pub fn find(case: &Case) -> Finding {
    let lack = case.report.unsupported.as_ref();
    let reason = lack.map_or_else(|| case.outcome.errors.join(" "), |lack| lack.reason.clone());
    let message = format!("Rehearsal cannot tell what the server would say: {}.", reason.trim_end_matches('.'));
    Finding::error("unsupported", "", message).at(lack.and_then(|lack| lack.at.as_ref()))
}

pub fn doubts(case: &Case) -> Vec<Finding> {
    let findings = case.report.assumptions.iter().map(|warning| {
        let message = format!("The verdict may not hold: {}.", warning.message.trim_end_matches('.'));
        let place = warning.at.as_ref().map(ToString::to_string).unwrap_or_default();
        let finding = Finding::warning("assumption", format_args!("{place} {message}"), &message).at(&warning.at);
        finding.facts(warning.help.iter().map(|help| Fact::new("Help", help)))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_work_cap_gives_no_verdict_and_no_fix() {
        let diagnoses =
            example("view-over-budget", &[("{ publish = \"v2\"", "{ work_cap = 100_000 },\n{ publish = \"v2\"")]);
        assert_eq!((&*diagnoses[0].code, diagnoses[0].fixes.len()), ("unsupported", 0));
        assert!(diagnoses[0].message.contains("raise `work_cap`"), "{}", diagnoses[0].message);
    }
}
