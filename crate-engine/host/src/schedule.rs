//! The passing of time: scheduled reducers fire, and views that nobody reads expire.

use super::clients::Sender;
use super::database::Database;
use super::read_set::Writes;
use super::turn::{Fault, Result, Turn, tolerate};
use crate::program::{Due, Unsupported};
use rehearsal_database::value::{Row, Value};
use std::collections::BTreeSet;
use std::time::Duration;

/// How long a view stays materialized with no reader, in microseconds.
const VIEW_LIFETIME: i64 = 10 * 60 * 1_000_000;

/// The rows that are waiting to run. As on the server, a timer does nothing if its row has changed or gone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    queue: imbl::OrdMap<Slot, Timer>,
    slots: imbl::OrdMap<Timer, Slot>,
    started: u64,
}

/// A time, and a number that keeps the timers of one time in the order in which they were started.
type Slot = (i64, u64);
/// A table's position, and its row.
type Timer = (usize, Row);

impl Timers {
    fn start(&mut self, timer: Timer, at: i64) {
        self.started += 1;
        if let Some(replaced) = self.slots.insert(timer.clone(), (at, self.started)) {
            self.queue.remove(&replaced);
        }
        self.queue.insert((at, self.started), timer);
    }

    fn take_due(&mut self, until: i64) -> Option<(i64, Timer)> {
        let &(slot @ (at, _), _) = self.queue.get_min().filter(|((at, _), _)| *at <= until)?;
        let timer = self.queue.remove(&slot)?;
        self.slots.remove(&timer);
        Some((at, timer))
    }
}

impl Database {
    /// Starts the timer of a row that has just been written to a scheduled table.
    pub fn schedule(&mut self, table: usize, row: Row, now: i64) {
        if let Some(due) = self.due(table, &row) {
            self.timers.start((table, row), due.first_after(now));
        }
    }

    /// A new module starts every timer afresh.
    pub fn restart_timers(&mut self, now: i64) {
        self.timers = Timers::default();
        let store = self.store.clone();
        for (position, table) in store.tables().enumerate().filter(|(_, table)| table.schema().schedule.is_some()) {
            table.scan().for_each(|row| self.schedule(position, row, now));
        }
    }

    /// `None` unless the table is scheduled and holds this row.
    fn due(&self, table: usize, row: &Row) -> Option<Due> {
        Due::of(self.store.table(table).filter(|table| table.contains(row))?.schema(), row)
    }

    fn expire_views(&mut self, now: i64) {
        let is_old = |last_used: Option<i64>| last_used.is_some_and(|time| now - time >= VIEW_LIFETIME);
        if self.views.instances.values().any(|instance| is_old(instance.last_used)) {
            let held: BTreeSet<_> = self.clients.values().flat_map(|client| self.instances_held_by(client)).collect();
            self.views.forget(|key, instance| is_old(instance.last_used) && !held.contains(key));
        }
    }
}

impl Turn {
    pub fn advance(&mut self, duration: Duration) -> Result {
        let end = i64::try_from(duration.as_micros()).ok().and_then(|micros| self.server.clock.checked_add(micros));
        let end = end.filter(|&end| chrono::DateTime::from_timestamp_micros(end).is_some());
        let end = end.ok_or_else(|| Fault::rejected("the clock cannot go that far"))?;
        while let Some((at, timer)) = self.server.database.as_mut().and_then(|database| database.timers.take_due(end)) {
            self.set_clock(at);
            self.fire(at, timer)?;
        }
        self.set_clock(end);
        Ok(())
    }

    fn set_clock(&mut self, time: i64) {
        self.server.clock = self.server.clock.max(time);
        if let Some(database) = &mut self.server.database {
            database.expire_views(self.server.clock);
        }
    }

    /// The row stays while its reducer runs. Whether that fails or not, it is then deleted or started again.
    fn fire(&mut self, at: i64, (table, row): Timer) -> Result {
        let database = self.begin()?;
        let schema = database.schema().clone();
        let schedule = schema.tables.get(table).and_then(|table| table.schedule.as_ref());
        let Some(schedule) = schedule.filter(|_| database.due(table, &row).is_some()) else { return Ok(()) };
        let Some(reducer) = schema.reducer(&schedule.function) else {
            let at = schema.procedures.iter().find(|it| it.name == schedule.function).and_then(|it| it.at.clone());
            let reason = format!("`{}` is due, and Rehearsal does not run procedures", schedule.function);
            return Err(Fault::Unsupported(Unsupported { reason, at }));
        };
        let (args, sender) = ([Value::product(row.clone())], Sender::database());
        tolerate(self.transact(database, |turn, database| turn.run_reducer(database, reducer, &args, &sender, None)))?;

        let (database, now) = (self.begin()?, self.server.clock);
        match database.due(table, &row) {
            None => Ok(()),
            Some(Due::Every(interval)) => {
                // Ticks that have been missed are skipped, and the timer cannot tell apart less than a millisecond.
                let interval = interval.max(1_000);
                let next = at.saturating_add(interval.saturating_mul((now - at) / interval + 1));
                self.database().map(|database| database.timers.start((table, row), next))
            }
            Some(Due::At(_)) => tolerate(self.transact(database, |turn, database| {
                let before = database.store.clone();
                database.store.table_mut(table).map(|table| table.delete(&row));
                turn.refresh_views(database, &Writes::between(&before, &database.store, [table]))
            })),
        }
    }
}
