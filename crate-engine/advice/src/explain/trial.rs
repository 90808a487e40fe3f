//! Plays remedies on snapshots, keeps those that work, and finds what else they do.

use super::case::{Case, row_count};
use super::finding::{Finding, Remedy};
use super::words::{count, listed};
use super::{Fix, causes};
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Cause, Publish, Verdict};
use rehearsal_session::Moment;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// The most remedies to join into one fix.
const LONGEST_CHAIN: usize = 5;

/// Those that drop nothing come first, and among them those after which the step passes. `known` are all the step's
/// findings.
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
    proofs.sort_by_key(|Proof { remedy, fix, .. }| (remedy.drops_tables(), !fix.result.passed()));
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
    let harms = new.into_iter().filter(|it| causes::is_harm(it)).map(|it| it.diagnosis.message.clone());
    let mut costs = [trial.lost_rows(case), trial.disconnection(), remedy.costs.clone(), harms.collect()].concat();
    let next = found.into_iter().find(Finding::is_error);
    costs.extend(next.iter().map(|next| format!("Another failure remains. {}", next.diagnosis.message)));
    let fix = Fix {
        title: remedy.title.clone(),
        costs,
        result: last.outcome.result,
        steps: trial.moments.iter().map(|moment| moment.step.clone()).collect(),
        modules: trial.modules,
    };
    Some(Proof { remedy, fix, next })
}

/// Whether the remedy broke nothing. A failure that is new must be one that the old failure could have hidden.
fn is_progress(case: &Case, retried: &Moment, new: &[&Finding]) -> bool {
    let (before, after) = (case.report.stages.last(), retried.report.stages.last());
    let has_new_error = new.iter().any(|finding| finding.is_error());
    match retried.outcome.result {
        Verdict::Unsupported => false,
        passed if passed.passed() => !has_new_error,
        _ if case.outcome.result.passed() || case.publish().is_none() => false,
        // These stages report all that is wrong at once, so they hide nothing from themselves.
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
        let mut actions = remedy.preparation.clone();
        let mut modules = BTreeMap::new();
        // A remedy that was found in a trial names that trial's module.
        let publish = case.publish().map(|diagnosed| Publish {
            module: diagnosed.module.clone(),
            ..remedy.publish.as_ref().unwrap_or(diagnosed).clone()
        });
        let mut publishing = |suffix: &str, source: &Source| {
            let base = publish.clone().or_else(|| case.before.running_publish())?;
            let module = unused_name(case, format!("{}_{suffix}", base.module));
            modules.insert(module.clone(), source.clone());
            Some(Action::Publish(Publish { module, ..base }))
        };
        if let Some(source) = &remedy.interim {
            actions.push(publishing("interim", source)?);
        }
        if let Some(source) = &remedy.source {
            actions.push(publishing("fixed", source)?);
        }
        match publish {
            Some(_) if remedy.source.is_some() => {}
            Some(publish) => actions.push(Action::Publish(publish)),
            None => actions.push(case.step.action.clone()),
        }

        let mut server = case.before.clone();
        modules.iter().for_each(|(name, source)| server.define(name, source.clone().into()));
        let mut moments: Vec<Moment> = Vec::new();
        for action in actions {
            if moments.last().is_some_and(|earlier| !earlier.outcome.result.passed()) {
                return None;
            }
            let mut moment = Moment::play(&server, action.clone().into());
            // A remedy that needs the disconnect brings it along, unless the disconnect is what it should avoid.
            if let (Action::Publish(publish), true) = (action, breaks_clients(&moment) && !breaks_clients(case)) {
                moment = Moment::play(&server, Action::Publish(Publish { break_clients: true, ..publish }).into());
            }
            server = moment.after.clone();
            moments.push(moment);
        }
        Some(Self { moments, modules })
    }

    fn lost_rows(&self, case: &Case) -> Vec<String> {
        let starts_afresh = |moment: &Moment| moment.outcome.result == Verdict::Created;
        let tables = case.old_schema().into_iter().flat_map(|schema| &schema.tables);
        let losses = tables.filter_map(|table| {
            // What a reducer deletes when it is called again is its job, and no cost of the fix.
            let ours = self.moments.iter().take(self.moments.len() - usize::from(case.publish().is_none()));
            let left = ours.map(|it| if starts_afresh(it) { 0 } else { row_count(&it.after, &table.name) }).min()?;
            let lost = case.row_count(&table.name).saturating_sub(left);
            (lost > 0).then(|| format!("{} of `{}`", count(lost, "row"), table.name))
        });
        let losses: Vec<String> = losses.collect();
        Vec::from_iter((!losses.is_empty()).then(|| format!("Deletes {}.", listed(losses))))
    }

    fn disconnection(&self) -> Vec<String> {
        let outcomes = || self.moments.iter().map(|moment| &moment.outcome);
        let clients: BTreeSet<&String> = outcomes().flat_map(|outcome| &outcome.disconnected).collect();
        if !clients.is_empty() {
            vec![format!("Disconnects {}.", listed(clients))]
        } else {
            Vec::from_iter(outcomes().any(|it| it.breaks_clients).then(|| "Disconnects every client.".into()))
        }
    }
}

/// A fix's modules must not replace one that another step publishes, such as that of an earlier fix.
fn unused_name(case: &Case, wanted: String) -> String {
    let numbered = (2u32..).map(|number| format!("{wanted}_{number}"));
    let mut names = std::iter::once(wanted.clone()).chain(numbered);
    names.find(|name| case.before.artifact(name).is_none()).unwrap_or_default()
}

fn breaks_clients(moment: &Moment) -> bool {
    matches!(moment.evidence.cause, Some(Cause::BreaksClients))
}
