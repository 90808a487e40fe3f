//! A played step, as text for a terminal.

use rehearsal_engine::host::{Action, Call, Cells, Ending, Outcome, Stage, Verdict};
use rehearsal_engine::program::Stop;
use rehearsal_engine::scenario::Moment;

/// `--json` has them all.
const MAX_LINES_OF_A_KIND: usize = 20;

pub fn of(number: usize, moment: &Moment) -> String {
    let Moment { step, outcome, report, .. } = moment;
    let mut lines = vec![verdict(moment)];
    lines.extend(errors(moment));
    lines.extend(outcome.steps.iter().enumerate().map(|(position, step)| {
        format!("plan: {step}{}", if report.failed_step == Some(position) { "  <- failed here" } else { "" })
    }));
    lines.extend(report.warnings.iter().map(|warning| format!("warning: {}", warning.message)));
    if outcome.result.passed() {
        lines.extend(abridged(report.calls.iter().filter_map(failure)));
    }
    lines.extend(abridged(outcome.logs.iter().map(|line| format!("log: {line}"))));
    lines.extend(table(outcome));
    lines.extend(abridged(sent(outcome)));
    lines.extend(outcome.disconnected.iter().map(|client| format!("disconnected: {client}")));

    let body = lines.iter().flat_map(|line| line.trim_end().lines()).map(|line| format!("\n   {line}"));
    printable(&format!("{number}. {}{}", step.action, body.collect::<String>()))
}

/// A module's text must not be able to send commands to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}

fn verdict(Moment { step, outcome, report, before, .. }: &Moment) -> String {
    let is_update =
        matches!(&step.action, Action::Publish(publish) if !publish.delete_data && before.schema().is_some());
    let note = match outcome.result {
        Verdict::Unsupported => " (no verdict: nothing changed)",
        result if result.passed() || !is_update => "",
        _ if report.stages.last() > Some(&Stage::Plan) => " (rolled back: the database is as it was)",
        _ => " (the database is as it was)",
    };
    format!("{}{note}", outcome.result)
}

fn errors(Moment { outcome, report, .. }: &Moment) -> Vec<String> {
    let compile_errors = report.compile_errors.iter().map(|error| (&error.message, &error.at));
    let placed = compile_errors.chain(report.unsupported.iter().map(|it| (&it.reason, &it.at)));
    let placed = placed.map(|(message, at)| at.as_ref().map_or(message.clone(), |at| format!("{at}: {message}")));
    Some(placed.collect::<Vec<_>>()).filter(|all| !all.is_empty()).unwrap_or_else(|| outcome.errors.clone())
}

/// A step can pass although a function in it fails, and the server does not say so.
fn failure(call: &Call) -> Option<String> {
    let how = match &call.ending {
        Ending::Returned => return None,
        Ending::Error(message) => format!("returned an error: {message}"),
        Ending::Stopped(Stop::BudgetExceeded { .. }) => "ran out of fuel".into(),
        Ending::Stopped(_) => "trapped".into(),
        Ending::DuplicateKey { column, key, .. } => format!("returned two rows with {column} = {key}"),
        Ending::BadQuery { error, .. } => format!("returned a query that cannot run: {error}"),
    };
    Some(format!("note: `{}` {how}", call.function))
}

fn table(Outcome { columns, rows, .. }: &Outcome) -> Vec<String> {
    if columns.is_empty() {
        return Vec::new();
    }
    let shown = || [columns].into_iter().chain(rows.iter().take(MAX_LINES_OF_A_KIND));
    let width = |column: usize| shown().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns.len()).map(|column| width(column).min(usize::from(u8::MAX))).collect();
    let line = |row: &Cells| {
        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect::<Vec<_>>().join(" | ")
    };
    let count = format!("({} row{})", rows.len(), if rows.len() == 1 { "" } else { "s" });
    shown().map(line).chain([count]).collect()
}

fn sent(outcome: &Outcome) -> impl Iterator<Item = String> {
    outcome.sent.iter().flat_map(|(client, tables)| {
        tables.iter().flat_map(move |(table, sent)| {
            let signed = sent.delete.iter().map(|row| ('-', row)).chain(sent.insert.iter().map(|row| ('+', row)));
            signed.map(move |(sign, row)| format!("sent to {client}: {sign} {table} ({})", row.join(", ")))
        })
    })
}

fn abridged(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = lines.by_ref().take(MAX_LINES_OF_A_KIND).collect();
    match lines.count() {
        0 => {}
        rest => shown.push(format!("... and {rest} more")),
    }
    shown
}
