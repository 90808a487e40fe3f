//! Runs the views that a publish did not, to see what their readers have in store.

use super::case::Case;
use crate::readers;
use rehearsal_database::schema::ViewSchema;
use rehearsal_host::program::EnvRead;
use rehearsal_host::{Call, Ending, Reading, Server};
use std::ops::ControlFlow;

/// Every view is run for every reader whom the publish left out. Only the runs that stand out are kept, and those of
/// materialized instances come first.
pub fn after_publish(case: &Case) -> Vec<Reading> {
    let views = case.after.schema().into_iter().flat_map(|schema| &schema.views);
    let mut readings = run(case, &case.after, views.map(|view| &**view), case.after.work_cap());
    readings.sort_by_key(|reading| reading.stored.is_none());
    readings
}

/// Runs these views on `server` for each reader that the step left out. Each view may do this much work.
pub fn run<'a>(case: &Case, server: &Server, views: impl Iterator<Item = &'a ViewSchema>, work: u64) -> Vec<Reading> {
    let (mut views, mut readings) = (views.peekable(), Vec::new());
    // The clients that the publish has disconnected will be back.
    let everyone = if views.peek().is_some() { readers::everyone(&case.before) } else { Vec::new() };
    for view in views {
        let holders = if has_run(case, view) { Vec::new() } else { readers::holders(&case.after, view) };
        let newcomers = readers::newcomers(&case.after, view, &everyone, &readers::known_arguments(&case.after, view));
        let (mut server, mut notable) = (server.clone(), Notable::default());
        server.set_work_cap(work.min(server.work_cap()));
        // A view that the database has lost cannot be read, and has a warning of its own.
        let _ =
            server.read_for_each(&view.name, holders.into_iter().chain(newcomers), |reading| notable.consider(reading));
        readings.extend(notable.into_readings());
    }
    readings
}

fn has_run(case: &Case, view: &ViewSchema) -> bool {
    case.report.calls.iter().any(|call| *call.function == *view.name)
}

/// The tables that a run read, and that its stored instance does not follow.
pub fn unfollowed(Reading { call, stored, .. }: &Reading) -> Vec<&String> {
    let is_followed = |table: &str| stored.as_ref().is_none_or(|it| it.follows.iter().any(|name| &**name == table));
    call.tables_read.iter().map(|read| &read.table).filter(|table| !is_followed(table)).collect()
}

/// Whether a run gave other rows than its instance holds.
pub fn has_other_rows(Reading { rows, stored, .. }: &Reading) -> bool {
    stored.as_ref().is_some_and(|it| rows.len() != it.rows.len() || !rows.scan().all(|row| it.rows.contains(&row)))
}

/// The runs of one view that a diagnosis could be about. There may be a hundred thousand others.
#[derive(Default)]
struct Notable {
    failed: Option<Reading>,
    stale: Option<Reading>,
    costliest: Option<Reading>,
    /// What any of the runs read. One may have left a value in a static for a later one, so each is credited with all.
    env_read: Vec<EnvRead>,
}

impl Notable {
    fn consider(&mut self, reading: Reading) -> ControlFlow<()> {
        let new = reading.call.env_read.iter().filter(|read| !self.env_read.contains(read)).cloned();
        self.env_read.extend(new.collect::<Vec<_>>());
        if reading.call.ending != Ending::Returned {
            self.failed = Some(reading);
            return ControlFlow::Break(());
        }
        if self.stale.is_none() && (!unfollowed(&reading).is_empty() || has_other_rows(&reading)) {
            self.stale = Some(reading);
        } else if self.costliest.as_ref().is_none_or(|costliest| costliest.call.fuel < reading.call.fuel) {
            self.costliest = Some(reading);
        }
        ControlFlow::Continue(())
    }

    fn into_readings(self) -> impl Iterator<Item = Reading> {
        [self.failed, self.stale, self.costliest]
            .into_iter()
            .flatten()
            .map(move |reading| Reading { call: Call { env_read: self.env_read.clone(), ..reading.call }, ..reading })
    }
}
