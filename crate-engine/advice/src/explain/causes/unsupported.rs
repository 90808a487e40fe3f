//! What Rehearsal cannot tell, and what it had to take on trust.

use super::run;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::{count, number};
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Ending};

const CODE: &str = "unsupported";

pub fn find(case: &Case) -> Finding {
    if let Some(call @ Call { ending: Ending::Stopped(Stop::WorkCap { .. }), .. }) = case.report.calls.last() {
        return work_cap(case, call);
    }
    let lack = case.report.unsupported.as_ref();
    let reason = case.built(&lack.map_or_else(|| case.outcome.errors.join(" "), |lack| lack.reason.clone()));
    let message = format!("Rehearsal cannot tell what the server would say: {}.", reason.trim_end_matches('.'));
    Finding::error(CODE, "", message).at(lack.and_then(|lack| lack.at.as_ref()))
}

/// It does not advise a higher cap. The usual cause is an endless loop, and that would only make the wait longer.
fn work_cap(case: &Case, call: &Call) -> Finding {
    let (subject, calls) = (run::subject(call), &case.report.calls);
    let work = calls.iter().map(|call| call.work).fold(0, u64::saturating_add);
    let cause = match call.work > work / 2 {
        true => format!(
            "{subject} was still running after {} fuel. Look here for a loop that never ends.",
            number(call.fuel)
        ),
        false => format!("{subject} was the last of {} that together ran too long.", count(calls.len(), "call")),
    };
    let message = format!("{cause} Rehearsal stopped at its work cap, and cannot tell what the server would say.");
    Finding::error(CODE, "", message)
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::caller(case, call))
        .facts(run::call_stack(call))
        .facts(run::costliest_lines(call))
}

pub fn doubts(case: &Case) -> Vec<Finding> {
    let findings = case.report.assumptions.iter().map(|warning| {
        let message = format!("The verdict may not hold: {}.", case.built(&warning.message).trim_end_matches('.'));
        let place = warning.at.as_ref().map(ToString::to_string).unwrap_or_default();
        let finding = Finding::warning("assumption", format_args!("{place} {message}"), &message).at(&warning.at);
        finding.facts(warning.help.iter().map(|help| Fact::new("Help", case.built(help))))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_work_cap_names_the_line_and_advises_no_higher_cap() {
        let edits = [
            ("{ publish = \"v2\"", "{ work_cap = 100_000 },\n{ publish = \"v2\""),
            ("    vec![champion]", "    while champion.level > 0 {}\n    vec![champion]"),
            ("find(7)", "find(1)"),
        ];
        let diagnosis = example("view-panics", &edits).remove(0);
        assert_eq!((&*diagnosis.code, diagnosis.at.as_deref()), ("unsupported", Some("lib.rs:20")));
        assert!(diagnosis.message.starts_with("The view `featured` was still running"), "{}", diagnosis.message);
        assert!(diagnosis.fixes.is_empty() && !diagnosis.message.to_lowercase().contains("raise"));
    }
}
