//! Verdicts that turn on an estimate of fuel.

use super::{Doubt, Missing};
use crate::explain::words::number;
use rehearsal_host::program::{FuelBand, Stop};
use rehearsal_host::{Action, Call, Ending, Verdict};
use rehearsal_session::Moment;

/// A doubt if the real fuel of a call may be on the other side of its budget than the estimate is.
pub(super) fn doubt(publish: &Moment) -> Option<Doubt> {
    let attempt = publish.evidence.attempt.as_ref().unwrap_or(&publish.after);
    let band = attempt.program()?.fuel_band();
    if publish.outcome.result.passed() { may_run_out(publish, band) } else { may_suffice(publish, band) }
}

fn may_run_out(publish: &Moment, band: FuelBand) -> Option<Doubt> {
    let call = publish.report.calls.iter().max_by_key(|call| call.fuel)?;
    (call.fuel as f64 * band.most > call.budget as f64).then(|| {
        let message = format!(
            "`{}` spends about {} of its {} fuel, and the server may count up to {} times as much",
            call.function,
            number(call.fuel),
            number(call.budget),
            band.most
        );
        placed(message, publish, call)
    })
}

/// The failure is sure if it stays with the largest estimate that may really fit the budget.
fn may_suffice(publish: &Moment, band: FuelBand) -> Option<Doubt> {
    let call = publish.report.calls.last()?;
    if !matches!(call.ending, Ending::Stopped(Stop::BudgetExceeded { .. })) || band.least >= 1.0 {
        return None;
    }
    let mut generous = publish.before.clone();
    generous.play(&Action::Budget((call.budget as f64 / band.least) as u64));
    let result = generous.play(&publish.step.action).outcome.result;
    (result.passed() || result == Verdict::Unsupported).then(|| {
        let message = format!(
            "`{}` runs out of its {} fuel here, but the server may count only {} times as much",
            call.function,
            number(call.budget),
            band.least
        );
        placed(message, publish, call)
    })
}

fn placed(message: String, publish: &Moment, call: &Call) -> Doubt {
    let view = publish.evidence.schema.as_ref().and_then(|schema| schema.view(&call.function));
    Doubt::new(message, Missing::Nothing).at(view.and_then(|view| view.at.as_ref()))
}
