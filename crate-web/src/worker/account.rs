//! A played step, at a size that the page can show.

use super::comparison::compare;
use super::slips;
use crate::protocol::{Account, Totals};
use rehearsal_engine::check::Conclusion;
use rehearsal_engine::explain::diagnose_behind;
use rehearsal_engine::host::{Action, Call, Ending, OWNER, Outcome, Report, Sent, identity_of};
use rehearsal_engine::privacy::Veil;
use rehearsal_engine::scenario::Moment;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_ROWS: usize = 200;
const MAX_LOG_LINES: usize = 200;
const MAX_CALLS_OF_A_FUNCTION: usize = 3;

pub(super) fn of(moment: &Moment, conclusion: Option<Conclusion>, veil: &Veil) -> Account {
    let Moment { outcome, report, after, .. } = moment;
    let mut account = Account {
        outcome: if veil.hidden.is_empty() { abridge(outcome) } else { abridge(&veil.outcome(moment)) },
        report: Report { calls: notable(&report.calls), ..report.clone() },
        diagnoses: diagnose_behind(veil, moment),
        totals: Totals {
            rows: outcome.rows.len(),
            logs: outcome.logs.len(),
            calls: report.calls.len(),
            sent: map_sent(outcome, |sent| (sent.insert.len(), sent.delete.len())),
        },
        comparison: Vec::new(),
        module: None,
        conclusion,
        slip: None,
        had_database: moment.before.store().is_some(),
        exposure: moment.exposure.clone(),
        client: client(&moment.step.action),
    };
    if let Action::Publish(_) = moment.step.action {
        let attempt = if outcome.result.passed() { Some(after) } else { moment.evidence.attempt.as_ref() };
        let [before, during, after] =
            [&moment.before, attempt.unwrap_or(after), after].map(|server| server.describe().database);
        account.comparison = compare([&before, &during, &after].map(Option::as_ref));
        account.module = attempt.and(during).map(|database| database.module);
        account.slip = slips::find(moment, account.module.as_ref());
    }
    account
}

fn client(action: &Action) -> (String, String) {
    let name = match action {
        Action::Call { client, .. }
        | Action::Sql { client, .. }
        | Action::Subscribe { client, .. }
        | Action::Connect { client } => client,
        _ => OWNER,
    };
    (format!("{:064x}", identity_of(name)), name.into())
}

/// The first rows, and the last log lines, where a panic is.
fn abridge(outcome: &Outcome) -> Outcome {
    let first = |rows: &[Vec<String>]| rows.iter().take(MAX_ROWS).cloned().collect();
    Outcome {
        result: outcome.result,
        errors: outcome.errors.clone(),
        at: outcome.at.clone(),
        steps: outcome.steps.clone(),
        breaks_clients: outcome.breaks_clients,
        columns: outcome.columns.clone(),
        rows: first(&outcome.rows),
        sent: map_sent(outcome, |sent| Sent { insert: first(&sent.insert), delete: first(&sent.delete) }),
        disconnected: outcome.disconnected.clone(),
        logs: outcome.logs[outcome.logs.len().saturating_sub(MAX_LOG_LINES)..].to_vec(),
        ..Outcome::default()
    }
}

/// A few calls of each function: those that failed, and then the costliest.
fn notable(calls: &[Call]) -> Vec<Call> {
    let mut ranked: Vec<&Call> = calls.iter().collect();
    ranked.sort_by_key(|call| (call.ending == Ending::Returned, Reverse(call.fuel)));
    let mut seen = BTreeMap::new();
    ranked.retain(|call| {
        *seen.entry(&call.function).and_modify(|count| *count += 1).or_insert(1) <= MAX_CALLS_OF_A_FUNCTION
    });
    ranked.into_iter().map(|call| Call { logs: Vec::new(), ..call.clone() }).collect()
}

fn map_sent<T>(outcome: &Outcome, map: impl Fn(&Sent) -> T) -> BTreeMap<String, BTreeMap<String, T>> {
    let by_table =
        |tables: &BTreeMap<String, Sent>| tables.iter().map(|(name, sent)| (name.clone(), map(sent))).collect();
    outcome.sent.iter().map(|(client, tables)| (client.clone(), by_table(tables))).collect()
}
