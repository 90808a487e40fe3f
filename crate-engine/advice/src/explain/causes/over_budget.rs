//! A function runs out of fuel, or a view comes close to that.

use super::run::{self, percent};
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::preview;
use crate::explain::remedy::Remedy;
use crate::explain::words::{count, number};
use rehearsal_host::program::Stop;
use rehearsal_host::{Action, Call, Ending, FunctionKind};
use rehearsal_session::Moment;

/// A view that spends this share of its budget, in percent, is warned of.
const CLOSE: u128 = 80;
/// To learn what a function needs, the step is played again with this budget, or with [`SEARCH_FACTOR`] times its own if
/// that is more. There has to be a limit, since no budget is enough for an endless loop.
const SEARCH_FUEL: u64 = 100_000_000;
const SEARCH_FACTOR: u64 = 10;
/// That replay may spend this many such budgets in all. If a view has more readers than that pays for, those who were
/// played stand for the rest.
const SEARCH_CALLS: u64 = 2;

/// What a function that ran out of fuel would need.
enum Need {
    About(u64),
    MoreThan(u64),
    /// No one call is known to be endless, but together they are too many to play.
    MoreThanWorkCap,
    /// Some readers need this much, and to prove a budget on them all would reach the work cap.
    ForEach {
        fuel: u64,
        readers: usize,
    },
    Unknown,
}

pub fn find(case: &Case, call: &Call) -> Finding {
    let limit = SEARCH_FUEL.max(call.budget.saturating_mul(SEARCH_FACTOR)).min(case.before.work_cap());
    let need = if case.is_trial || limit <= call.budget { Need::Unknown } else { fuel_needed(case, call, limit) };
    let (outlook, remedy) = match need {
        Need::About(fuel) => (format!(" It needs about {}.", number(round_up(fuel))), Some(raise(case, fuel))),
        Need::MoreThan(fuel) => (format!(" Nor does it finish with {}.", number(fuel)), None),
        Need::ForEach { fuel, readers } => {
            let (fuel, readers) = (number(round_up(fuel)), count(readers, "reader"));
            (format!(" It needs about {fuel}, which for its {readers} is more than Rehearsal's work cap."), None)
        }
        Need::MoreThanWorkCap => (" With a larger one, the step reaches Rehearsal's work cap.".into(), None),
        Need::Unknown => (String::new(), None),
    };
    let consequence = if call.kind == FunctionKind::View { run::consequence(case) } else { "" };
    let message =
        format!("{} used up its budget of {} fuel.{outlook}{consequence}", run::subject(call), number(call.budget));
    let finding = account(case, call, Finding::error("over-budget", &call.function, message));
    finding.remedies(remedy)
}

pub fn warn(case: &Case, call: &Call) -> Option<Finding> {
    let share = percent(call.fuel, call.budget);
    (call.kind == FunctionKind::View && call.ending == Ending::Returned && share >= CLOSE).then(|| {
        let message = format!(
            "{} spends {share}% of its budget. Once it runs out, the writes that it follows fail.",
            run::subject(call)
        );
        account(case, call, Finding::warning("near-budget", &call.function, message)).remedies([raise(case, call.fuel)])
    })
}

/// Says where the fuel went.
fn account(case: &Case, call: &Call, finding: Finding) -> Finding {
    let spent = |call: &Call| {
        Fact::new(format!("Fuel of `{}`", call.function), format!("{} of {}", number(call.fuel), number(call.budget)))
    };
    let mut others: Vec<&Call> = case.report.calls.iter().filter(|other| other.function != call.function).collect();
    others.sort_by_key(|other| (&other.function, std::cmp::Reverse(other.fuel)));
    others.dedup_by_key(|other| &other.function);
    finding
        .at(call.fuel_by_line.first().map(|(at, _)| at))
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::caller(case, call))
        .facts([call].into_iter().chain(others).map(spent))
        .facts(run::costliest_lines(call))
        .facts(run::costliest_functions(call))
        .facts(run::rows_scanned(call))
}

/// The most that any call of the step spends, when each may spend `limit`.
fn fuel_needed(case: &Case, call: &Call, limit: u64) -> Need {
    let mut server = case.before.clone();
    server.play(&Action::Budget(limit));
    let spent = case.report.calls.iter().map(|it| it.work).fold(0, u64::saturating_add);
    let allowance = spent.saturating_add(limit.saturating_mul(SEARCH_CALLS));
    server.set_work_cap(allowance.min(case.before.work_cap()));
    let replayed = Moment::play(&server, case.step.clone());
    let mut calls = replayed.report.calls.clone();
    if case.publish().is_some() && case.outcome.result.passed() {
        let view = case.schema().and_then(|schema| schema.view(&call.function));
        let previews = preview::run(case, &replayed.after, view.map(|view| &**view).into_iter(), limit);
        // The readers share the limit. One who was stopped because the others had spent most of it may well be cheap.
        let is_cut_short =
            |call: &Call| matches!(call.ending, Ending::Stopped(Stop::WorkCap { .. })) && call.fuel < limit;
        calls.extend(previews.into_iter().map(|it| it.call).filter(|call| !is_cut_short(call)));
    }
    let runs = || calls.iter().filter(|other| other.function == call.function);
    let most = calls.iter().filter(|it| it.ending == Ending::Returned).map(|it| it.fuel).max().unwrap_or(0);
    match runs().find(|run| run.ending != Ending::Returned) {
        None if runs().next().is_some() => Need::About(most),
        Some(run) if run.fuel >= limit => Need::MoreThan(limit),
        Some(run) if matches!(run.ending, Ending::Stopped(Stop::WorkCap { .. })) => {
            let finished = || runs().filter(|it| it.ending == Ending::Returned).map(|it| it.fuel);
            if allowance >= case.before.work_cap() {
                Need::MoreThanWorkCap
            } else if finished().any(|fuel| fuel > call.budget) {
                let mean = finished().sum::<u64>() / finished().count() as u64;
                // A publish runs the view for every reader. A write runs it only for those whose rows it touches.
                let readers = case.publish().map_or(0, |_| case.before.instances_of(&call.function).len());
                match mean.saturating_mul(readers as u64) > case.before.work_cap() {
                    true => Need::ForEach { fuel: most, readers },
                    false => Need::About(most),
                }
            } else if run.fuel > call.budget {
                Need::MoreThan(run.fuel)
            } else {
                Need::Unknown
            }
        }
        _ => Need::Unknown,
    }
}

/// Twice the most that the server may charge where Rehearsal has counted `needed`, so that the tables can grow.
fn raise(case: &Case, needed: u64) -> Remedy {
    let program = case.evidence.attempt.as_ref().unwrap_or(&case.after).program();
    let most = needed as f64 * program.map_or(1.0, |program| program.fuel_band().most);
    let budget = round_up((most * 2.0) as u64);
    let remedy = Remedy::first(format!("Raise the budget to {}", number(budget)), Action::Budget(budget));
    remedy.costing("The budget is the server's setting, and holds for every function.")
}

/// To two significant digits.
fn round_up(fuel: u64) -> u64 {
    let unit = 10u64.pow(fuel.checked_ilog10().unwrap_or(0).saturating_sub(1));
    fuel.div_ceil(unit).saturating_mul(unit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Deployment, Forecast, check};
    use crate::explain::Severity;
    use crate::explain::testing::{example, session};
    use rehearsal_session::Scenario;

    fn offered_budget() -> u64 {
        match example("view-over-budget", &[])[0].fixes[0].steps[0].action {
            Action::Budget(fuel) => fuel,
            _ => panic!("no budget is offered"),
        }
    }

    /// The fuel of the example's new view.
    fn estimate() -> u64 {
        let message = example("view-over-budget", &[]).remove(0).message;
        let figure = message.split("It needs about ").nth(1).and_then(|rest| rest.split('.').next());
        figure.unwrap().replace(',', "").parse().unwrap()
    }

    #[test]
    fn the_offered_budget_leaves_the_check_in_no_doubt() {
        let text = include_str!("../../../../../static/examples/view-over-budget.toml");
        let mut scenario = Scenario::from_toml(&text.replace("1_000_000", &offered_budget().to_string())).unwrap();
        let (publish, mut session) = (scenario.steps.pop().unwrap(), session());
        session.play_all(&scenario).for_each(drop);
        assert_eq!(check(&Deployment::new(session), publish).conclusion.forecast, Forecast::WillPass);
    }

    #[test]
    fn the_cost_is_placed_and_a_budget_that_would_do_is_offered() {
        let diagnosis = example("view-over-budget", &[]).remove(0);
        assert_eq!((&*diagnosis.code, diagnosis.at), ("over-budget", Some("lib.rs:29".into())));
        let labels: Vec<&str> = diagnosis.evidence.iter().map(|fact| &*fact.label).collect();
        assert!(["Fuel of `podium`", "Spent here", "Rows read from `player`"].iter().all(|it| labels.contains(it)));
        assert!(matches!(diagnosis.fixes[0].steps[0].action, Action::Budget(fuel) if fuel > 1_000_000));
    }

    #[test]
    fn a_view_close_to_its_budget_is_a_warning() {
        let warning = example("view-over-budget", &[("1_000_000", &(estimate() * 11 / 10).to_string())]).remove(0);
        assert_eq!((&*warning.code, warning.severity), ("near-budget", Severity::Warning));
    }

    #[test]
    fn a_view_that_is_too_costly_for_all_its_readers_together_is_not_called_endless() {
        let second_reader = format!(
            r#"{{ subscribe = "SELECT * FROM podium", as = "bob" }}, {{ work_cap = {} }}, {{ publish = "v2""#,
            estimate() * 3 / 2
        );
        let edits = [("AnonymousViewContext", "ViewContext"), (r#"{ publish = "v2""#, &second_reader)];
        let message = example("view-over-budget", &edits).remove(0).message;
        assert!(message.contains("With a larger one, the step reaches Rehearsal's work cap."), "{message}");
    }

    #[test]
    fn some_readers_stand_for_all_when_there_are_too_many_to_play() {
        let reader = |name| format!(r#"{{ subscribe = "SELECT * FROM podium", as = "reader{name}" }},"#);
        let readers = format!(r#"{} {{ publish = "v2""#, (1..200).map(reader).collect::<String>());
        let edits = [
            ("AnonymousViewContext", "ViewContext"),
            ("let mut standings = Vec::new();", r#"let mut standings = Vec::new(); "x".repeat(20_000_000);"#),
            ("score().filter(0u32..)", "score().filter(1006u32..)"),
            (r#"{ publish = "v2""#, &readers),
        ];
        let message = example("view-over-budget", &edits).remove(0).message;
        assert!(message.contains("about 21,000,000, which for its 200 readers is more than"), "{message}");
    }

    #[test]
    fn an_endless_view_is_offered_no_budget() {
        let diagnosis = example("view-over-budget", &[("if ahead < 3", "while ahead < 999 {} if ahead < 3")]).remove(0);
        assert!(diagnosis.message.contains("Nor does it finish with 100,000,000."), "{}", diagnosis.message);
        assert_eq!(Vec::from_iter(diagnosis.fixes.iter().map(|fix| &*fix.title)), ["Keep the published `podium`"]);
    }
}
