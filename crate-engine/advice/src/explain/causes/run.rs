//! The evidence that any run of a reducer or a view gives.

use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::words::{self, brief, count, number};
use rehearsal_database::value::Location;
use rehearsal_host::program::{Frame, LogLevel, Stop};
use rehearsal_host::{Call, Ending, FunctionKind};

/// "The view `leaders`".
pub fn subject(call: &Call) -> String {
    format!("The {} `{}`", if call.kind == FunctionKind::View { "view" } else { "reducer" }, call.function)
}

pub fn definition<'a>(case: &Case<'a>, call: &Call) -> Option<&'a Location> {
    match call.kind {
        FunctionKind::View => case.schema()?.view(&call.function)?.at.as_ref(),
        FunctionKind::Reducer => case.schema()?.reducer(&call.function)?.1.at.as_ref(),
        FunctionKind::Procedure => None,
    }
}

/// The user's functions that were running when the call stopped, innermost first.
pub fn stack(call: &Call) -> &[Frame] {
    match &call.ending {
        Ending::Stopped(Stop::Panic { stack, .. } | Stop::Trap { stack, .. } | Stop::BudgetExceeded { stack }) => stack,
        _ => &[],
    }
}

/// The line that the server logs for a panic, or else the last of the user's to run.
pub fn stopped_at(call: &Call) -> Option<&Location> {
    let logged = call.logs.last().filter(|line| line.level == LogLevel::Panic).and_then(|line| line.at.as_ref());
    logged.or(stack(call).iter().find_map(|frame| frame.at.as_ref()))
}

/// "panicked: index out of bounds".
pub fn crash(call: &Call) -> Option<String> {
    match &call.ending {
        Ending::Stopped(Stop::Panic { message, .. }) => Some(format!("panicked: {}", sentence(message))),
        Ending::Stopped(Stop::Trap { reason, .. }) => Some(format!("was stopped by the server: {}", sentence(reason))),
        _ => None,
    }
}

/// A user's text, as the end of a sentence.
pub fn sentence(text: &str) -> String {
    format!("{}.", brief(text).trim_end_matches('.'))
}

/// What the failure of a view does to the step.
pub fn consequence(case: &Case) -> &'static str {
    match (case.publish(), case.outcome.result.passed()) {
        (Some(_), false) => " A publish runs every view that has been read, so it is rolled back.",
        (None, false) => " A write runs the views that read what it changed, so it is rolled back.",
        (None, true) => " The reader gets no error, only too few rows.",
        (Some(_), true) => "",
    }
}

pub fn caller(call: &Call) -> Vec<Fact> {
    let sender = call.sender.iter().map(|sender| Fact::new("Sender", sender));
    sender.chain((!call.args.is_empty()).then(|| Fact::new("Arguments", brief(&call.args.join(", "))))).collect()
}

pub fn last_row(call: &Call) -> Option<Fact> {
    let row = call.last_row.as_ref()?;
    Some(Fact::new(format!("Last row read, of `{}`", row.table), words::row(&row.columns, &row.cells)))
}

pub fn call_stack(call: &Call) -> Vec<Fact> {
    const SHOWN: usize = 8;
    // A closure has the name of the function that it is in.
    let mut frames: Vec<&Frame> = stack(call).iter().collect();
    frames.dedup_by_key(|frame| (&frame.function, frame.at.as_ref().map(|at| at.line)));
    let shown = frames.iter().take(SHOWN).enumerate().map(|(depth, frame)| {
        Fact::new(if depth == 0 { "In" } else { "Called from" }, format!("`{}`", frame.function)).placed(&frame.at)
    });
    let hidden = frames.len().checked_sub(SHOWN).filter(|&hidden| hidden > 0);
    shown.chain(hidden.map(|hidden| Fact::new("Called from", count(hidden, "more call")))).collect()
}

pub fn rows_scanned(call: &Call) -> impl Iterator<Item = Fact> {
    let scans = call.tables_read.iter().filter(|read| read.rows_scanned > 0);
    scans.map(|read| Fact::new(format!("Rows read from `{}`", read.table), number(read.rows_scanned)))
}
