//! Plays remedies on snapshots, keeps those that work, and finds what else they do.

use super::case::{Case, row_count};
use super::finding::Finding;
use super::remedy::{Remedy, Request};
use super::words::{clipped, count, listed, names};
use super::{Deletion, Fix, causes};
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Cause, Publish, Verdict};
use rehearsal_session::{Moment, Step};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// The most remedies to join into one fix.
const LONGEST_CHAIN: usize = 40;

/// The remedies of `finding` that work. `known` are all the step's findings.
pub fn fixes(case: &Case, finding: &Finding, known: &[Finding]) -> Vec<Fix> {
    let mut proofs: Vec<Proof> = Vec::new();
    for remedy in &finding.remedies {
        if proofs.iter().all(|proof| proof.fix.title != remedy.title) {
            proofs.extend(prove(case, remedy.clone(), finding, known));
        }
    }
    let is_the_cause = known.first().is_some_and(|first| first.identity == finding.identity);
    let mildest = proofs.iter().find(|proof| is_the_cause && proof.remedy.is_mild());
    proofs.extend(mildest.and_then(|start| complete(case, start, finding, known, LONGEST_CHAIN - 1)));
    proofs.into_iter().map(|proof| proof.fix).collect()
}

struct Proof {
    remedy: Remedy,
    fix: Fix,
    /// Why the step still fails.
    next: Option<Finding>,
}

/// Adds a mild remedy for each failure that remains, until the step passes.
fn complete(case: &Case, start: &Proof, finding: &Finding, known: &[Finding], more: usize) -> Option<Proof> {
    let next = start.next.as_ref().filter(|_| more > 0)?;
    let joined = next.remedies.iter().filter(|remedy| remedy.is_mild()).map(|remedy| start.remedy.and(remedy));
    let mut proofs = joined.filter_map(|remedy| prove(case, remedy, finding, known));
    let longer = proofs.find(|proof| proof.next.as_ref().is_none_or(|after| after.identity != next.identity))?;
    if longer.next.is_none() { Some(longer) } else { complete(case, &longer, finding, known, more - 1) }
}

fn prove(case: &Case, remedy: Remedy, finding: &Finding, known: &[Finding]) -> Option<Proof> {
    let trial = Trial::of(case, &remedy)?;
    let last = trial.moments.last()?;
    let found = causes::find(&case.trial(last));
    let old: FxHashSet<&str> = known.iter().map(|it| &*it.identity).collect();
    let new: Vec<&Finding> = found.iter().filter(|it| !old.contains(&*it.identity)).collect();
    if found.iter().any(|left| left.identity == finding.identity) || !is_progress(case, last, &new) {
        return None;
    }
    let harms = new.into_iter().filter(|it| causes::is_harm(it)).map(|it| clipped(&it.diagnosis.message));
    let deletes = trial.deletions(case, &remedy);
    let mut costs = [losses(&deletes), trial.disconnection(case), remedy.costs.clone(), harms.collect()].concat();
    let next = found.into_iter().find(Finding::is_error);
    costs.extend(next.iter().map(|next| format!("Another failure remains. {}", clipped(&next.diagnosis.message))));
    let fix = Fix {
        title: remedy.title.clone(),
        costs,
        keeps_rows: deletes.is_empty(),
        takes_back: remedy.takes_back,
        deletes,
        plan: None,
        result: last.outcome.result,
        steps: trial.moments.iter().map(|moment| moment.step.clone()).collect(),
        modules: trial.modules,
    };
    Some(Proof { remedy, fix, next })
}

/// Whether the remedy broke nothing.
///
/// A publish stops at its first failure, so a new one is progress if it comes at the same stage or a later one: with
/// the missing default added, a view may now run and panic. A new compile error in place of a refused plan is not.
fn is_progress(case: &Case, retried: &Moment, new: &[&Finding]) -> bool {
    let (before, after) = (case.report.stages.last(), retried.report.stages.last());
    let has_new_error = new.iter().any(|finding| finding.is_error());
    match retried.outcome.result {
        Verdict::Unsupported => false,
        passed if passed.passed() => !has_new_error,
        _ if case.outcome.result.passed() || case.publish().is_none() => false,
        // These stages report all that is wrong at once, so a new error there is the remedy's own doing.
        Verdict::CompileError | Verdict::AutoMigrateError if after == before => !has_new_error,
        _ => after >= before,
    }
}

struct Trial {
    moments: Vec<Moment>,
    modules: BTreeMap<String, Source>,
}

impl Trial {
    /// `None` if the remedy cannot be played, or if a step before the last one fails.
    fn of(case: &Case, remedy: &Remedy) -> Option<Self> {
        if remedy.is_only_told {
            return None;
        }
        let (steps, modules) = steps(case, remedy)?;
        let mut server = case.before.clone();
        modules.iter().for_each(|(name, source)| server.define(name, source.clone().into()));
        let mut moments: Vec<Moment> = Vec::new();
        for mut step in steps {
            if moments.last().is_some_and(|earlier| !earlier.outcome.result.passed()) {
                return None;
            }
            let exposure = moments.last().map_or(&case.exposure, |earlier| &earlier.exposure);
            let mut moment = Moment::play_exposed(&server, exposure, step.clone());
            // Adding a default disconnects clients, so that fix also allows the disconnect. A remedy for a disconnect
            // must do without.
            if let (Action::Publish(publish), true) =
                (&mut step.action, breaks_clients(&moment) && !breaks_clients(case))
            {
                publish.break_clients = true;
                moment = Moment::play_exposed(&server, exposure, step);
            }
            server = moment.after.clone();
            moments.push(moment);
        }
        Some(Self { moments, modules })
    }

    fn deletions(&self, case: &Case, remedy: &Remedy) -> Vec<Deletion> {
        // What a reducer deletes when it is called again is its job, and no cost of the fix.
        let own_steps = || self.moments.iter().take(self.moments.len() - usize::from(case.publish().is_none()));
        let deletes_data =
            own_steps().any(|it| matches!(it.step.action, Action::Publish(Publish { delete_data: true, .. })));
        let tables = case.old_schema().into_iter().flat_map(|schema| &schema.tables);
        let deletions = tables.filter(|table| !table.is_event).filter_map(|table| {
            let is_emptied = deletes_data || remedy.empties.as_ref() == Some(&table.name);
            let left = if is_emptied { 0 } else { own_steps().map(|it| row_count(&it.after, &table.name)).min()? };
            let rows = case.row_count(&table.name).saturating_sub(left) as u64;
            (is_emptied || rows > 0).then(|| Deletion { table: table.name.to_string(), rows })
        });
        deletions.collect()
    }

    fn disconnection(&self, case: &Case) -> Vec<String> {
        let outcomes = || self.moments.iter().map(|moment| &moment.outcome);
        let clients: BTreeSet<&String> = outcomes().flat_map(|outcome| &outcome.disconnected).collect();
        if !clients.is_empty() {
            vec![format!("Disconnects {}.", listed(clients.into_iter().map(|client| case.client(client))))]
        } else {
            Vec::from_iter(outcomes().any(|it| it.breaks_clients).then(|| "Disconnects every client.".into()))
        }
    }
}

/// What to play for a remedy, and the edited modules that those steps publish.
fn steps(case: &Case, remedy: &Remedy) -> Option<(Vec<Step>, BTreeMap<String, Source>)> {
    let (mut steps, mut modules) = (remedy.preparation.clone(), BTreeMap::new());
    // `edit` is a module to publish in place of the step's own, with the end of its name.
    let mut publishing = |edit: Option<(&str, &Source)>| {
        let diagnosed = case.request()?;
        // The request of a remedy that was found in a trial names that trial's module, which is not defined here.
        let mut module = diagnosed.publish.module.clone();
        if let Some((suffix, source)) = edit {
            module = case.unused_name(format!("{module}_{suffix}"));
            modules.insert(module.clone(), source.clone());
        }
        let Request { publish, private } = remedy.request.clone().unwrap_or(diagnosed);
        Some(Step { private, ..Action::Publish(Publish { module, ..publish }).into() })
    };
    if let Some(source) = &remedy.interim {
        steps.push(publishing(Some(("interim", source)))?);
    }
    if remedy.source.is_some() || case.publish().is_some() {
        steps.push(publishing(remedy.source.as_ref().map(|source| ("fixed", source)))?);
    }
    if case.publish().is_none() {
        steps.push(case.step.clone());
    }
    // What the diagnosed step was expected to give is the failure that the fix removes.
    steps.iter_mut().for_each(|step| step.expect = None);
    Some((steps, modules))
}

/// The deletions as sentences.
fn losses(deletions: &[Deletion]) -> Vec<String> {
    let (seen, unseen): (Vec<_>, Vec<_>) = deletions.iter().partition(|deletion| deletion.rows > 0);
    let mut sentences = Vec::new();
    if !seen.is_empty() {
        let rows = seen.iter().map(|Deletion { table, rows }| format!("{} of `{table}`", count(rows, "row")));
        sentences.push(format!("Deletes {}.", listed(rows)));
    }
    if !unseen.is_empty() {
        let tables = names(unseen.iter().map(|deletion| &deletion.table));
        sentences.push(format!("Deletes every row of {tables}, though there are none here."));
    }
    sentences
}

fn breaks_clients(moment: &Moment) -> bool {
    matches!(moment.evidence.cause, Some(Cause::BreaksClients))
}
