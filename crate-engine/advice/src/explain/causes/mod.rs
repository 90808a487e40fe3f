//! One file for each cause, with its evidence, its remedies and its tests. Each code has an entry in docs/errors.md.

mod breaks_clients;
mod column_needs_default;
mod column_removed;
mod column_type_changed;
mod columns_reordered;
mod command_refuses;
mod compile_error;
mod duplicate_values;
mod env_breaks_view;
mod env_refused;
mod env_unset;
mod event_flag_changed;
mod filter_locks_out;
mod index_accessor_changed;
mod invalid_filter;
mod invalid_module;
mod last_resorts;
mod name_taken;
mod over_budget;
mod reducer_failed;
mod row_layout_changed;
mod run;
mod schedule_changed;
mod sequence_in_use;
mod server_crash;
mod subscription_deaf;
mod table_not_empty;
mod unique_constraint_changed;
mod unsupported;
mod update_reducer;
mod view_bad_query;
mod view_blocks_writes;
mod view_drift;
mod view_duplicate_key;
mod view_not_tried;
mod view_panicked;
mod view_stale;
mod view_will_fail;

use super::case::Case;
use super::finding::Finding;
use super::preview;
use rehearsal_database::migrate::{Clash, Failure, Refusal};
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Cause, Cells, Ending, FunctionKind, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// Each scheduled row that fails is explained, up to this many of one reducer.
const FAILURES_OF_A_REDUCER: usize = 10;

/// Errors come before warnings, and each identity stands once.
pub fn find(case: &Case) -> Vec<Finding> {
    let mut findings = errors(case);
    if case.publish().is_some() {
        if !case.outcome.result.passed() && findings.is_empty() {
            let errors = case.veil.outcome(case).errors;
            findings.push(Finding::error("refused", "", format!("The server says: {}", errors.join(" "))));
        }
        findings.extend(command_refuses::find(case));
        if case.outcome.result.passed() {
            findings.extend(harms(case));
        }
        findings.extend(unsupported::doubts(case));
    }
    let mut seen = BTreeSet::new();
    findings.retain(|finding| seen.insert(finding.identity.clone()));
    findings
}

/// Whether a fix that brings this warning about should count it among its costs.
pub fn is_harm(finding: &Finding) -> bool {
    [view_will_fail::CODE, view_stale::CODE, view_drift::CODE, subscription_deaf::CODE, filter_locks_out::CODE]
        .contains(&&*finding.diagnosis.code)
}

fn errors(case: &Case) -> Vec<Finding> {
    let finding = match (case.outcome.result, &case.evidence.cause) {
        (Verdict::CompileError, _) => return compile_error::find(case),
        (Verdict::Unsupported, _) => Some(unsupported::find(case)),
        (_, Some(Cause::Invalid(invalid))) => return invalid_module::find(case, invalid),
        (_, Some(Cause::Unloadable(error))) => Some(invalid_module::unloadable(error)),
        (_, Some(Cause::Refused(refusals))) => return refused_plan(case, refusals),
        (_, Some(Cause::Environment(refusal))) => Some(env_refused::find(case, refusal)),
        (_, Some(Cause::BreaksClients)) => breaks_clients::find(case),
        (_, Some(Cause::Migration(failure))) => failed_migration(case, failure),
        (_, Some(Cause::Unprintable(recursion))) => Some(server_crash::recursive_type(recursion)),
        (_, Some(Cause::LifecycleParameters(reducer))) => Some(invalid_module::lifecycle_parameters(reducer)),
        (_, Some(Cause::Filter { sql, error })) => Some(invalid_filter::find(case, sql, error)),
        (_, Some(Cause::LostView(view))) => Some(view_drift::find(case, view)),
        (_, Some(Cause::OrphanedReadSet(view))) => Some(view_blocks_writes::find(case, view)),
        // A step passes although a timer fails in it, or a view at its first read, so there may be no cause to go by.
        _ => return failed_calls(case),
    };
    Vec::from_iter(finding)
}

/// A finding for each refusal. Recreating a table mends all its refusals, and deleting all data mends every one, so
/// each of those is offered only with the first finding that it helps.
fn refused_plan(case: &Case, refusals: &[Refusal]) -> Vec<Finding> {
    let (mut findings, mut tables) = (Vec::new(), BTreeSet::new());
    for (table, mut finding) in refusals.iter().filter_map(|it| Some((it.table(), refusal(case, it)?))) {
        if tables.insert(table) {
            finding.remedies.extend(last_resorts::recreate_table(case, table));
        }
        if findings.is_empty() {
            finding.remedies.extend(last_resorts::delete_data(case));
        }
        findings.push(finding);
    }
    findings
}

fn refusal(case: &Case, refusal: &Refusal) -> Option<Finding> {
    let (old, new) = case.table(refusal.table())?;
    match refusal {
        Refusal::AddColumn { column, .. } => column_needs_default::find(case, old, new, column),
        Refusal::RemoveColumn { column, .. } => column_removed::find(case, old, new, column),
        // A new column with an old one's canonical name looks to the server as if that one had moved.
        Refusal::ReorderTable { .. } => match Clash::among_columns(&new.name, &new.columns) {
            Some(clash) => Some(name_taken::find(&clash)),
            None => columns_reordered::find(case, old, new),
        },
        Refusal::ChangeColumnType { column, change, .. } => column_type_changed::find(case, old, new, column, change),
        Refusal::ChangeUniqueConstraint { constraint, .. } => {
            unique_constraint_changed::find(case, old, new, constraint)
        }
        Refusal::ChangeEventFlag { .. } => Some(event_flag_changed::find(case, new)),
        Refusal::ChangeIndexAccessor { index, old, .. } => index_accessor_changed::find(case, new, index, old),
    }
}

fn failed_migration(case: &Case, failure: &Failure) -> Option<Finding> {
    match failure {
        Failure::SequenceInUse { table, column, rows, .. } => sequence_in_use::find(case, &table.name, *column, rows),
        Failure::TableNotEmpty { table, .. } => table_not_empty::find(case, table),
        Failure::DuplicatesUnderNewIndex { violation, column, groups } => {
            duplicate_values::find(case, &violation.table.name, *column, groups)
        }
        Failure::DuplicatesUnderNewConstraint { table, column, groups, .. } => {
            duplicate_values::find(case, &table.name, *column, groups)
        }
        Failure::RowLayout { table, .. } => row_layout_changed::find(case, &table.name),
        Failure::AddSchedule { table } | Failure::RemoveSchedule { table } => schedule_changed::find(case, table),
        Failure::OverlookedChange { table, column, change, .. } => {
            let (old, new) = case.table(&table.name)?;
            let finding = column_type_changed::find(case, old, new, &new.columns.get(*column)?.name, change)?;
            Some(finding.remedies(last_resorts::recreate_table(case, &table.name)))
        }
        Failure::CreatingTable { clash, .. } | Failure::CreatingView { clash, .. } | Failure::Renaming(clash) => {
            Some(name_taken::find(clash))
        }
        Failure::Crash(crash) => Some(server_crash::find(crash)),
        Failure::Unknown(_) => None,
    }
}

/// In the order in which they ran, unless the step failed. Then the last call is the cause, and comes first.
fn failed_calls(case: &Case) -> Vec<Finding> {
    let mut calls: Vec<&Call> = case.report.calls.iter().collect();
    if !case.outcome.result.passed() {
        calls.reverse();
    }
    let mut is_new = new_failures();
    calls.into_iter().filter(|call| is_new(call)).filter_map(|call| failed_call(case, call)).collect()
}

/// Picks the failed calls that deserve a finding, before any is made: making one may replay the whole step.
///
/// A view that fails for a thousand readers is one failure. A reducer fails once for each list of arguments, so that
/// two scheduled rows are two failures, and a row that fails at every tick is one.
fn new_failures() -> impl FnMut(&Call) -> bool {
    let mut seen: BTreeMap<String, BTreeSet<Option<Cells>>> = BTreeMap::new();
    move |call| {
        let arguments = match (call.kind, &call.ending) {
            (_, Ending::Returned | Ending::Stopped(Stop::WorkCap { .. } | Stop::Unsupported(_))) => return false,
            (FunctionKind::View, _) | (_, Ending::Stopped(Stop::BudgetExceeded { .. })) => None,
            _ => Some(call.args.clone()),
        };
        let known = seen.entry(call.function.clone()).or_default();
        known.len() < FAILURES_OF_A_REDUCER && known.insert(arguments)
    }
}

fn failed_call(case: &Case, call: &Call) -> Option<Finding> {
    match (call.kind, &call.ending) {
        (FunctionKind::View, _) => Some(env_breaks_view::blame(case, call, failed_view(case, call)?)),
        (_, Ending::Stopped(Stop::BudgetExceeded { .. })) => Some(over_budget::find(case, call)),
        _ => reducer_failed::find(case, call),
    }
}

fn failed_view(case: &Case, call: &Call) -> Option<Finding> {
    let finding = match &call.ending {
        Ending::Stopped(Stop::Panic { .. } | Stop::Trap { .. }) => view_panicked::find(case, call),
        Ending::Stopped(Stop::BudgetExceeded { .. }) => over_budget::find(case, call),
        Ending::DuplicateKey { column, key, first, second } => {
            view_duplicate_key::find(case, call, column, key, [first, second])
        }
        Ending::BadQuery { query, error } => view_bad_query::find(case, call, query, error),
        Ending::Returned | Ending::Error(_) | Ending::Stopped(Stop::WorkCap { .. } | Stop::Unsupported(_)) => {
            return None;
        }
    };
    // All failures of a view share one identity. Otherwise an edit that turns its panic into an endless loop would
    // make the panic's finding go, and count as a fix.
    let finding = Finding { identity: format!("failing view {}", call.function), ..finding };
    Some(finding.remedies(last_resorts::keep_published_view(case, &call.function)))
}

/// What a publish that passed leaves behind, the worst first.
fn harms(case: &Case) -> Vec<Finding> {
    let previews = preview::after_publish(case);
    let calls = || case.report.calls.iter().chain(previews.iter().map(|preview| &preview.call));
    let mut is_new = new_failures();
    let failing = previews
        .iter()
        .filter(|it| is_new(&it.call))
        .filter_map(|it| Some(view_will_fail::find(case, it, failed_view(case, &it.call)?)));
    failing
        .chain(view_drift::warn(case))
        .chain(previews.iter().filter_map(|preview| view_stale::find(case, preview)))
        .chain(view_not_tried::find(case, &previews))
        .chain(subscription_deaf::warn(case))
        .chain(invalid_filter::warn(case))
        .chain(filter_locks_out::warn(case))
        .chain(update_reducer::warn(case))
        .chain(calls().filter_map(|call| over_budget::warn(case, call)))
        .chain(env_unset::find(case, &calls().collect::<Vec<_>>()))
        .chain(breaks_clients::warn(case))
        .collect()
}
