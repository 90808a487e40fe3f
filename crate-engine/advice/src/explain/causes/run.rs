//! The evidence that any run of a function gives.

use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::words::{brief, count, number};
use rehearsal_database::value::Location;
use rehearsal_host::program::{Frame, LogLevel, Stop};
use rehearsal_host::{Call, Ending, FunctionKind, Verdict};

/// "The view `leaders`".
pub fn subject(call: &Call) -> String {
    let kind = match call.kind {
        FunctionKind::View => "view",
        FunctionKind::Reducer => "reducer",
        FunctionKind::Procedure => "procedure",
        FunctionKind::Handler => "handler",
    };
    format!("The {kind} `{}`", call.function)
}

pub fn definition<'a>(case: &Case<'a>, call: &Call) -> Option<&'a Location> {
    match call.kind {
        FunctionKind::View => case.schema()?.view(&call.function)?.at.as_ref(),
        FunctionKind::Reducer => case.schema()?.reducer(&call.function)?.1.at.as_ref(),
        FunctionKind::Procedure => case.schema()?.procedure(&call.function)?.1.at.as_ref(),
        FunctionKind::Handler => case.schema()?.handlers.iter().find(|it| *it.name == call.function)?.at.as_ref(),
    }
}

/// The user's functions that were running when the call stopped, innermost first.
pub fn stack(call: &Call) -> &[Frame] {
    match &call.ending {
        Ending::Stopped(
            Stop::Panic { stack, .. }
            | Stop::Trap { stack, .. }
            | Stop::BudgetExceeded { stack }
            | Stop::WorkCap { stack },
        ) => stack,
        _ => &[],
    }
}

/// The line that the server logs for a panic, or else the last of the user's to run.
pub fn stopped_at(call: &Call) -> Option<&Location> {
    let logged = call.logs.last().filter(|line| line.level == LogLevel::Panic).and_then(|line| line.at.as_ref());
    logged.or(stack(call).iter().find_map(|frame| frame.at.as_ref()))
}

/// "panicked: index out of bounds".
pub fn crash(case: &Case, call: &Call) -> Option<String> {
    match &call.ending {
        Ending::Stopped(Stop::Panic { message, .. }) => Some(format!("panicked: {}", sentence(case, call, message))),
        Ending::Stopped(Stop::Trap { reason, .. }) => {
            Some(format!("was stopped by the server: {}", sentence(case, call, reason)))
        }
        _ => None,
    }
}

/// A text that a call made, as the end of a sentence.
pub fn sentence(case: &Case, call: &Call, text: &str) -> String {
    format!("{}.", brief(&case.said_by(call, text)).trim_end_matches('.'))
}

/// Why a publish that passed did not run a view that has been read, in words that can follow "because".
pub fn why_no_view_ran(case: &Case) -> &'static str {
    match case.outcome.result {
        Verdict::UpdatePerformedWithClientDisconnect => "a publish that disconnects clients runs no view",
        Verdict::NoUpdateNeeded => "a publish that changes nothing runs no view",
        _ => "this publish runs no view",
    }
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

/// Who made the call, and with what. The argument of a scheduled reducer is a row.
pub fn caller(case: &Case, call: &Call) -> Vec<Fact> {
    let sender = call.sender.iter().map(|sender| Fact::new("Sender", case.client(sender)));
    sender.chain((!call.args.is_empty()).then(|| Fact::new("Arguments", case.cell(&call.args.join(", "))))).collect()
}

/// All that helps to find why a call crashed or returned an error.
pub fn circumstances(case: &Case, call: &Call) -> Vec<Fact> {
    let last_row = call.last_row.iter();
    let last_row =
        last_row.map(|row| Fact::new(format!("Last row read, of `{}`", row.table), case.row(&row.columns, &row.cells)));
    caller(case, call).into_iter().chain(undeclared_key(case, call)).chain(last_row).chain(call_stack(call)).collect()
}

/// The message of the crash names this key too, but a veil may have to withhold that message whole.
fn undeclared_key(case: &Case, call: &Call) -> Option<Fact> {
    let (read, declared) = (call.env_read.last()?, &case.schema()?.environment);
    let is_fatal =
        matches!(call.ending, Ending::Stopped(Stop::Trap { .. })) && declared.iter().all(|key| *key.name != *read.key);
    is_fatal.then(|| Fact::new("Undeclared key", format!("`{}`", brief(&case.said_by(call, &read.key)))))
}

/// The lines that spent the most fuel.
pub fn costliest_lines(call: &Call) -> impl Iterator<Item = Fact> {
    let sampled = call.fuel_by_line.iter().map(|(_, fuel)| fuel).sum();
    let shares = call.fuel_by_line.iter().take(3).map(move |(at, fuel)| (at, percent(*fuel, sampled)));
    shares.filter(|(_, share)| *share > 0).map(|(at, share)| Fact::new("Spent here", format!("{share}%")).placed(at))
}

/// The functions that spent the most fuel, where there are no lines.
pub fn costliest_functions(call: &Call) -> impl Iterator<Item = Fact> {
    let sampled = call.fuel_by_function.iter().map(|(_, fuel)| fuel).sum();
    let shares = call.fuel_by_function.iter().take(3).map(move |(function, fuel)| (function, percent(*fuel, sampled)));
    shares
        .filter(|(_, share)| *share > 0)
        .map(|(name, share)| Fact::new(format!("Spent in `{name}`"), format!("{share}%")))
}

pub fn percent(part: u64, whole: u64) -> u128 {
    (u128::from(part) * 100).checked_div(whole.into()).unwrap_or(0)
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
