//! A played step, as text for a terminal.

use crate::terminal::{self, printable};
use rehearsal_engine::explain::{diagnose, render};
use rehearsal_engine::host::{Action, Outcome, Stage, Verdict};
use rehearsal_engine::scenario::Moment;

/// `--json` has them all.
const MAX_LINES_OF_A_KIND: usize = 20;

pub fn of(number: usize, moment: &Moment) -> String {
    let Moment { step, outcome, report, .. } = moment;
    let mut lines = vec![verdict(moment)];
    // These have no words of the server's: their diagnoses say it all.
    if !matches!(outcome.result, Verdict::CompileError | Verdict::Unsupported) {
        lines.extend(outcome.errors.iter().cloned());
    }
    lines.extend(outcome.steps.iter().enumerate().map(|(position, step)| {
        format!("plan: {step}{}", if report.failed_step == Some(position) { "  <- failed here" } else { "" })
    }));
    lines.extend(abridged(outcome.logs.iter().map(|line| format!("log: {line}"))));
    lines.extend(table(outcome));
    lines.extend(abridged(sent(outcome)));
    lines.extend(outcome.disconnected.iter().map(|client| format!("disconnected: {client}")));
    let source = moment.source().cloned().unwrap_or_default();
    lines.extend(abridged(diagnose(moment).iter().map(|diagnosis| format!("\n{}", render(diagnosis, &source)))));

    let body = lines.iter().flat_map(|line| line.trim_end().lines()).map(|line| format!("\n   {line}"));
    printable(&format!("{number}. {}{}", step.action, body.collect::<String>()))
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

fn table(Outcome { columns, rows, .. }: &Outcome) -> Vec<String> {
    if columns.is_empty() {
        return Vec::new();
    }
    let shown = Vec::from_iter([columns].into_iter().chain(rows.iter().take(MAX_LINES_OF_A_KIND)).cloned());
    let count = format!("({} row{})", rows.len(), if rows.len() == 1 { "" } else { "s" });
    terminal::aligned(&shown).into_iter().chain([count]).collect()
}

fn sent(outcome: &Outcome) -> impl Iterator<Item = String> {
    outcome.sent.iter().flat_map(|(client, tables)| {
        tables.iter().flat_map(move |(table, sent)| {
            let signed = sent.delete.iter().map(|row| ('-', row)).chain(sent.insert.iter().map(|row| ('+', row)));
            signed.map(move |(sign, row)| format!("sent to {client}: {sign} {table} ({})", row.join(", ")))
        })
    })
}

fn abridged(lines: impl Iterator<Item = String>) -> Vec<String> {
    terminal::abridged(lines, MAX_LINES_OF_A_KIND)
}
