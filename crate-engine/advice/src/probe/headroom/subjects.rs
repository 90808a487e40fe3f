//! The readers whose headroom is least, and running a view for one of them.

use super::HeadroomRequest;
use crate::probe::{ProbeError, Subject};
use crate::readers;
use rehearsal_database::store::Store;
use rehearsal_host::program::{Lookup, Stop};
use rehearsal_host::{Action, Call, Ending, OWNER, Reader, Server};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

/// A run that takes more work than this is not repeated for the sake of a better guess.
const COSTLY_RUN: u64 = 20_000_000;
/// Readers take at most so many different ways through a view before the cheaper ways are passed over.
const MAX_WAYS: usize = 4;

/// A view, its arguments and one client.
pub struct Reading<'a> {
    pub server: &'a Server,
    pub view: &'a Subject<'a>,
    pub client: String,
    pub seed: u64,
    /// The tables that it reads now, also by a count or a query, which make no look-up.
    pub tables: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Run {
    Passed {
        fuel: u64,
        work: u64,
    },
    Exhausted,
    /// The work cap ended it within the budget.
    Stopped,
}

pub struct Subjects<'a> {
    /// The costliest reader of each set of tables, each with its run on the rows that there are. An administrator may
    /// cost little today, and yet be the only one for whom the view scans a table.
    pub costliest: Vec<(Reading<'a>, Run)>,
    pub untried: usize,
}

impl<'a> Subjects<'a> {
    /// A reader for whom the view panics has no headroom to find, so that is an error only if it holds for all.
    pub fn find(server: &'a Server, view: &'a Subject<'a>, request: &HeadroomRequest) -> Result<Self, ProbeError> {
        let clients = match request.sender.trim() {
            _ if is_anonymous(server, view) => vec![OWNER.into()],
            "" => readers::everyone(server),
            client => vec![client.into()],
        };
        let (mut untried, mut ways, mut failure) = (clients.len(), BTreeMap::new(), None);
        let readers = clients.into_iter().map(|client| Reader { client, args: view.args.clone() });
        let read = server.clone().read_for_each(view.view, readers, |reading| {
            untried -= 1;
            let call = reading.call;
            let Ok(run) = Run::of(&call).map_err(|error| failure = Some(error)) else {
                return ControlFlow::Continue(());
            };
            let way: Vec<_> = call.tables_read.iter().map(|read| (read.table.clone(), read.whole_table)).collect();
            let cost = (matches!(run, Run::Exhausted), call.fuel);
            if ways.get(&way).is_none_or(|(most, _)| cost > *most) {
                ways.insert(way, (cost, call.sender.unwrap_or_else(|| OWNER.into())));
            }
            if let Run::Passed { .. } = run { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        read.map_err(|lack| ProbeError(lack.reason))?;

        let mut ways: Vec<_> = ways.into_values().collect();
        ways.sort_by_key(|(cost, _)| Reverse(*cost));
        let mut costliest = Vec::new();
        for (_, client) in ways.into_iter().take(MAX_WAYS) {
            // All readers shared one work cap, so only a run alone shows whether this one reaches it.
            let call = view.run(server, &client)?;
            let tables = call.tables_read.iter().map(|read| read.table.clone()).collect();
            costliest.push((Reading { server, view, client, seed: request.seed, tables }, Run::of(&call)?));
        }
        let lost = || ProbeError(format!("the database has lost the view `{}`", view.view));
        if costliest.is_empty() { Err(failure.unwrap_or_else(lost)) } else { Ok(Subjects { costliest, untried }) }
    }
}

fn is_anonymous(server: &Server, view: &Subject<'_>) -> bool {
    server.schema().and_then(|schema| schema.view(view.view)).is_some_and(|view| view.is_anonymous)
}

impl Run {
    fn of(call: &Call) -> Result<Self, ProbeError> {
        match &call.ending {
            Ending::Returned => Ok(Run::Passed { fuel: call.fuel, work: call.work }),
            Ending::Stopped(Stop::BudgetExceeded { .. }) => Ok(Run::Exhausted),
            Ending::Stopped(Stop::WorkCap { .. }) => Ok(Run::Stopped),
            Ending::Stopped(Stop::Unsupported(lack)) => Err(ProbeError(lack.reason.clone())),
            Ending::Stopped(Stop::Panic { message, .. }) => {
                Err(ProbeError(format!("`{}` panics: {message}", call.function)))
            }
            _ => Err(ProbeError(format!("`{}` fails", call.function))),
        }
    }
}

impl Reading<'_> {
    pub fn name(&self) -> Option<String> {
        (!is_anonymous(self.server, self.view)).then(|| self.client.clone())
    }

    pub fn run(&self, store: &Store) -> Result<Run, ProbeError> {
        Run::of(&self.view.run(&self.server.with_store(store.clone()), &self.client)?)
    }

    /// What a run would spend if there were no budget. `None` if the work cap ends it.
    pub fn fuel(&self, store: &Store) -> Result<Option<u64>, ProbeError> {
        let run = Run::of(&self.view.run(&self.without_budget(store), &self.client)?)?;
        Ok(if let Run::Passed { fuel, .. } = run { Some(fuel) } else { None })
    }

    pub fn lookups(&self, store: &Store) -> BTreeSet<Lookup> {
        self.without_budget(store).lookups_of(self.view.view, &self.client, &self.view.args)
    }

    /// Whether so much work is too much to spend again and again.
    pub fn is_costly(&self, work: u64) -> bool {
        work > COSTLY_RUN.min(self.server.work_cap() / 16)
    }

    fn without_budget(&self, store: &Store) -> Server {
        let mut server = self.server.with_store(store.clone());
        server.play(&Action::Budget(u64::MAX));
        server
    }
}
