//! Plays a plan's stages on a copy of the database, and writes down its steps.

use super::route::Route;
use super::{Gap, PlanStage, hazards, proof, winding};
use crate::explain::case::{Case, row_count};
use crate::explain::words::{brief, names};
use rehearsal_database::migrate::Move;
use rehearsal_database::sql::rename_table;
use rehearsal_database::store::Store;
use rehearsal_database::value::Value;
use rehearsal_host::program::{Change, Converter, Source, Staging, Stop};
use rehearsal_host::{Action, Cause, Ending, Publish, Server, Verdict};
use rehearsal_session::{Moment, Step};
use std::collections::BTreeMap;

/// What a batch should spend. The real host takes about a tenth of a second for it, in which no other write runs.
const FUEL_OF_A_BATCH: u64 = 250_000_000;
/// The size of the batch whose fuel is measured, and the size for a table that has no rows to measure.
const TRIAL_BATCH: u64 = 200;
const UNMEASURED_BATCH: u64 = 1_000;
/// Each batch draws one number from the old sequence, so a smaller one might never catch up with it.
const SMALLEST_BATCH: u64 = 10;
const MOST_CALLS: usize = 5_000;

#[derive(Clone)]
pub struct Player<'a> {
    pub case: &'a Case<'a>,
    pub server: Server,
    /// The rows before the first stage.
    pub start: Store,
    pub steps: Vec<Step>,
    pub modules: BTreeMap<String, Source>,
    pub stages: Vec<PlanStage>,
    pub gaps: Vec<Gap>,
    /// That of the latest publish.
    pub result: Verdict,
    /// The first error of a stage that did not compile, as one with the user's conversions may not.
    broken: Option<String>,
}

impl<'a> Player<'a> {
    /// The clients leave first. What `client_disconnected` writes in between would otherwise look like harm to the rows.
    pub fn new(case: &'a Case) -> Option<Self> {
        let mut server = case.before.clone();
        case.before.clients().for_each(|client| drop(server.play(&Action::Disconnect { client: client.clone() })));
        let (start, (steps, modules, stages, gaps, result, broken)) = (server.store()?.clone(), Default::default());
        Some(Self { case, server, start, steps, modules, stages, gaps, result, broken })
    }

    /// Publishes a stage, or without one the route's end.
    pub fn stage(&mut self, title: String, route: &Route, staging: Option<&Staging>) -> Option<()> {
        self.try_stage(title, route, staging)?.ok()
    }

    /// The error is the publish, if it fails. `None` if the stage cannot be written.
    pub fn try_stage(
        &mut self,
        title: String,
        route: &Route,
        staging: Option<&Staging>,
    ) -> Option<Result<(), Box<Moment>>> {
        let mut published = self.publish_any(&route.end, staging, self.stages.is_empty())?;
        if published.outcome.result == Verdict::CompileError {
            self.broken = published.outcome.errors.first().map(|error| self.case.built(error));
            published = self.publish_any(&route.end, staging, false)?;
        }
        if !published.outcome.result.passed() {
            return Some(Err(published.into()));
        }
        // A filter that still names an old table would leave its successor open to everybody.
        let is_left = |name: &str| staging.iter().flat_map(|it| &it.moves).any(|moving| *moving.from.name == *name);
        published
            .after
            .schema()?
            .filters
            .iter()
            .all(|it| rename_table(&it.sql, is_left, "") == *it.sql)
            .then_some(())?;

        if let (Action::Publish(publish), Some(source)) = (&published.step.action, published.source())
            && self.case.before.artifact(&publish.module).is_none()
        {
            self.modules.insert(publish.module.clone(), source.clone());
        }
        let (hazards, fuel) = (hazards::of_publish(self, &published, staging), total_fuel(&published));
        self.stages.push(PlanStage { title, steps: 1, empties: Vec::new(), hazards, fuel });
        (self.server, self.result) = (published.after, published.outcome.result);
        self.steps.push(published.step);
        Some(Ok(()))
    }

    /// The publish of the editor's first candidate that compiles. The user's conversions are only for the first stage.
    fn publish_any(&self, end: &Source, staging: Option<&Staging>, with_conversions: bool) -> Option<Moment> {
        let Some(staging) = staging else { return self.publish(end) };
        let mut source = end.clone();
        for moving in staging.moves.iter().filter(|_| !with_conversions) {
            source.files.remove(&self.converter(moving)?.file);
        }
        let (mut rewrites, mut first) =
            (self.case.editor()?.0.rewrite(Change::Stage(staging), &source, None).into_iter(), None);
        while let Some(published) = rewrites.next().and_then(|rewrite| self.publish(&rewrite.source)) {
            if published.outcome.result != Verdict::CompileError {
                return Some(published);
            }
            first.get_or_insert(published);
        }
        first
    }

    /// Only the first stage brings the request's changes to the environment.
    fn publish(&self, source: &Source) -> Option<Moment> {
        let (request, mut server) = (self.case.request()?, self.server.clone());
        let mut publish = match self.stages.is_empty() {
            true => request.publish,
            false => Publish { module: request.publish.module, build: request.publish.build, ..Publish::default() },
        };
        if self.case.source() != Some(source) {
            publish.module = self.case.unused_name(format!("{}_stage{}", publish.module, self.stages.len() + 1));
            server.define(&publish.module, source.clone().into());
        }
        let mut private = request.private;
        private.keys.retain(|key| publish.env.contains_key(key) || publish.build.env.contains_key(key));
        let play = |break_clients| {
            let step = Action::Publish(Publish { break_clients, ..publish.clone() }).into();
            Moment::play_exposed(&server, &self.case.exposure, Step { private: private.clone(), ..step })
        };
        Some(
            Some(play(false))
                .filter(|it| !matches!(it.evidence.cause, Some(Cause::BreaksClients)))
                .unwrap_or_else(|| play(true)),
        )
    }

    pub fn converter(&self, moving: &Move) -> Option<Converter> {
        let (editor, source) = self.case.editor()?;
        editor.converter(moving, self.case.schema()?.case_policy, source)
    }

    /// Calls each of a stage's reducers until its old table is empty, or until it is seen to need the user.
    pub fn move_rows(&mut self, staging: &Staging) -> Option<()> {
        let is_first = self.stages.len() == 1;
        for moving in &staging.moves {
            let converter = self.converter(moving).filter(|_| is_first);
            let is_users = converter.as_ref().is_some_and(|it| it.is_filled_in);
            let waiting = match (&self.broken, moving.unknown().next()) {
                (Some(error), _) if is_users => Some(format!("The conversion does not compile: {}", brief(error))),
                (_, Some(_)) if !is_users => {
                    Some(format!("Only you know what goes into {}.", names(moving.unknown().map(|it| &it.name))))
                }
                _ => None,
            };
            let (reason, misfits) = match waiting {
                Some(reason) => (reason, Vec::new()),
                None => match self.drain(moving, staging)? {
                    Ok(()) => continue,
                    Err(error) if is_users => (format!("The conversion fails: {}", brief(&error)), Vec::new()),
                    Err(_) => proof::misfits(self.case, &self.start, moving)?,
                },
            };
            let Converter { file, text, .. } = converter?;
            self.gaps.push(Gap { table: moving.from.name.to_string(), reason, misfits, file, text });
            self.pass_over(moving)?;
        }
        self.stages.last_mut()?.empties = staging.moves.iter().map(|moving| moving.from.name.to_string()).collect();
        Some(())
    }

    /// The error is the reducer's own, if it refuses a row or panics. `None` if anything else goes wrong.
    fn drain(&mut self, moving: &Move, staging: &Staging) -> Option<Result<(), String>> {
        let ((size, fuel), name) = (self.batch_size(moving)?, &moving.from.name);
        let (store, skipped) = winding::skip_ahead(self.server.store()?, moving, staging)?;
        let skipped =
            usize::try_from(skipped.div_ceil(u128::from(size) - 1)).ok().filter(|&calls| calls < MOST_CALLS)?;
        let (mut server, call, mut spent) = (self.server.with_store(store), self.call(moving, size)?, Vec::new());
        while spent.is_empty() || row_count(&server, name) > 0 {
            let played = server.play(&call);
            if let Some(first) = played.report.calls.first()
                && let Ending::Error(error) | Ending::Stopped(Stop::Panic { message: error, .. }) = &first.ending
            {
                return Some(Err(self.case.said_by(first, error)));
            }
            (played.outcome.result.passed() && spent.len() < MOST_CALLS).then_some(())?;
            spent.push((played.report.calls.first()?.fuel, played.report.calls.iter().map(|it| it.fuel).sum::<u64>()));
        }
        // One more call makes up for the last of those that were skipped, which may have done less than a batch.
        spent.extend(std::iter::repeat_n((fuel, fuel), skipped + usize::from(skipped > 0)));
        let stage = self.stages.last_mut()?;
        stage.hazards.extend(hazards::of_finishing(moving, spent.iter().map(|(own, _)| own).sum(), server.budget()));
        stage.fuel = spent.iter().map(|(_, all)| *all).fold(stage.fuel, u64::max);
        self.record(call, spent.len())?;
        self.server = server;
        Some(Ok(()))
    }

    /// Goes on as if a table had no rows, so that the later stages are tried all the same.
    fn pass_over(&mut self, moving: &Move) -> Option<()> {
        let mut store = self.server.store()?.clone();
        store.table_mut(store.position(&moving.from.name)?)?.clear();
        self.server = self.server.with_store(store);
        self.record(self.call(moving, UNMEASURED_BATCH)?, 1)
    }

    fn record(&mut self, call: Action, times: usize) -> Option<()> {
        self.steps.extend(std::iter::repeat_n(call.into(), times));
        self.stages.last_mut().map(|stage| stage.steps += times)
    }

    /// A round number of rows that spends about the fuel of a batch, going by a small one, and about what it spends.
    fn batch_size(&self, moving: &Move) -> Option<(u64, u64)> {
        let (mut after, name) = (self.server.clone(), &moving.from.name);
        let rows = TRIAL_BATCH.min(row_count(&after, name) as u64);
        let trial = after.play(&self.call(moving, TRIAL_BATCH)?);
        let fuel = trial.report.calls.first().filter(|call| rows > 0 && call.ending == Ending::Returned);
        // A batch that has moved nothing has drawn all its numbers.
        let rows = if row_count(&after, name) == row_count(&self.server, name) { TRIAL_BATCH } else { rows };
        // The first batches may only wind a sequence, and later ones move rows besides.
        let aim = FUEL_OF_A_BATCH.min(self.server.budget() / 16) / if moving.from.sequences.is_empty() { 1 } else { 2 };
        // JavaScript is slow here for its fuel, and a batch has to stay within the work cap too.
        let work = self.server.work_cap() / 4;
        let size = fuel
            .map_or(UNMEASURED_BATCH, |call| (aim * rows / call.fuel.max(1)).min(work * rows / call.work.max(1)))
            .max(SMALLEST_BATCH);
        let size = size - size % 10u64.pow(size.ilog10());
        Some((size, fuel.map_or(0, |call| call.fuel * size / TRIAL_BATCH)))
    }

    fn call(&self, moving: &Move, size: u64) -> Option<Action> {
        let schema = self.server.schema()?;
        let (_, reducer) = schema.reducer(&schema.case_policy.canonical(&moving.reducer()))?;
        let mut fields = reducer.parameters.first()?.ty.zero()?.items().to_vec();
        *fields.last_mut()? = Value::Int(size as i64);
        let batch = Value::product(fields).to_json(&reducer.parameters.first()?.ty);
        Some(Action::call(&reducer.name, &format!("[{batch}]")))
    }
}

fn total_fuel(moment: &Moment) -> u64 {
    moment.report.calls.iter().map(|call| call.fuel).sum()
}
