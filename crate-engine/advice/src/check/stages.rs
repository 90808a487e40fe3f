//! A migration that a team has written itself: several publishes, with calls between them.

use super::basis::Basis;
use super::{Checked, Conclusion, Deployment, Doubt, Forecast, Missing, check};
use crate::explain::words::{count, number};
use rehearsal_host::{Action, Server, Verdict};
use rehearsal_session::{Moment, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many rows each table has after a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Census {
    pub step: String,
    /// Absent for the deployed database, which comes first.
    pub result: Option<Verdict>,
    pub rows: BTreeMap<String, u64>,
}

impl Census {
    fn of(step: String, result: Option<Verdict>, server: &Server) -> Self {
        let tables = server.store().into_iter().flat_map(|store| store.tables()).filter(|it| !it.schema().is_event);
        Self { step, result, rows: tables.map(|it| (it.schema().name.to_string(), it.len() as u64)).collect() }
    }
}

/// Checks each step on what the one before it has left, up to the first that fails.
///
/// What comes back is that step or else the last publish, with the doubts of them all. `None` if there are no steps.
pub fn check_in_turn(deployment: &Deployment, steps: Vec<Step>) -> Option<(Checked, Vec<Census>)> {
    let (mut deployment, mut shown, mut doubts) = (deployment.clone(), None::<Checked>, Vec::new());
    let (notes, rests_on) = (deployment.notes(), Basis::of(deployment.session()).to_string());
    let mut censuses = vec![Census::of("deployed".into(), None, deployment.session().server())];
    let mut steps = steps.into_iter().peekable();
    while let Some(step) = steps.next() {
        let is_publish = matches!(step.action, Action::Publish(_));
        let checked = if is_publish { check(&deployment, step) } else { check_call(&deployment, step) };
        let (moment, has_failed) = (
            &checked.moment,
            !checked.moment.outcome.result.passed() || checked.conclusion.forecast == Forecast::WillFail,
        );
        let label = moment.step.action.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ");
        censuses.push(Census::of(label, Some(moment.outcome.result), &moment.after));
        doubts.extend(
            checked.conclusion.doubts.iter().filter(|doubt| !doubts.contains(*doubt)).cloned().collect::<Vec<_>>(),
        );
        if !has_failed && steps.peek().is_some() {
            deployment = deployment.after(moment.clone());
        }
        if is_publish || has_failed || shown.is_none() {
            shown = Some(checked);
        }
        if has_failed {
            break;
        }
    }

    let Checked { moment, conclusion } = shown?;
    let forecast = if doubts.is_empty() { conclusion.forecast } else { Forecast::CannotTell };
    let notes = notes.into_iter().chain(shortfall(&censuses)).collect();
    Some((Checked { moment, conclusion: Conclusion { forecast, doubts, notes, rests_on, ..conclusion } }, censuses))
}

/// One call may do all its work here, and need a hundred on the real rows.
fn check_call(deployment: &Deployment, step: Step) -> Checked {
    let (moment, basis): (Moment, _) = (deployment.play(step), Basis::of(deployment.session()));
    let reads =
        moment.report.calls.first().into_iter().flat_map(|call| call.tables_read.iter().map(move |read| (call, read)));
    let doubts = reads.filter(|(_, read)| !basis.is_given(&read.table)).map(|(call, read)| {
        let message = format!("`{}` reads `{}`, whose real rows were not given", call.function, read.table);
        Doubt::new(message, Missing::Rows(read.table.clone()))
    });
    let forecast = match moment.outcome.result {
        Verdict::Unsupported => Forecast::CannotTell,
        result if result.passed() => Forecast::WillPass,
        _ => Forecast::WillFail,
    };
    let doubts = doubts.chain(super::fuel::doubt(&moment)).collect();
    Checked {
        conclusion: Conclusion { forecast, doubts, notes: Vec::new(), rests_on: String::new(), rows_deleted: 0 },
        moment,
    }
}

fn shortfall(censuses: &[Census]) -> Option<String> {
    let [first, last] = [censuses.first()?, censuses.last()?].map(|census| census.rows.values().sum::<u64>());
    (last < first).then(|| {
        format!(
            "the stages lose rows: the database begins with {}, and ends with {}",
            count(first, "row"),
            number(last)
        )
    })
}
