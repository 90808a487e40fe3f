//! The timers of scheduled rows.

use crate::program::Due;
use rehearsal_database::store::Store;
use rehearsal_database::value::Row;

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
pub(crate) type Timer = (usize, Row);

impl Timers {
    /// The timers of every scheduled row, as a new module starts them.
    pub fn of(store: &Store, now: i64) -> Self {
        let mut timers = Self::default();
        for (position, table) in store.tables().enumerate().filter(|(_, table)| table.schema().schedule.is_some()) {
            table.scan().for_each(|row| timers.schedule(store, (position, row), now));
        }
        timers
    }

    /// When a timer's row is to run. `None` unless its table is scheduled and still holds that row.
    pub fn due(store: &Store, (table, row): &Timer) -> Option<Due> {
        Due::of(store.table(*table).filter(|table| table.contains(row))?.schema(), row)
    }

    /// Starts the timer of a row that has just been written to a scheduled table.
    pub fn schedule(&mut self, store: &Store, timer: Timer, now: i64) {
        if let Some(due) = Self::due(store, &timer) {
            self.start(timer, due.first_after(now));
        }
    }

    pub fn start(&mut self, timer: Timer, at: i64) {
        self.started += 1;
        if let Some(replaced) = self.slots.insert(timer.clone(), (at, self.started)) {
            self.queue.remove(&replaced);
        }
        self.queue.insert((at, self.started), timer);
    }

    pub fn is_any_due(&self, until: i64) -> bool {
        self.queue.get_min().is_some_and(|((at, _), _)| *at <= until)
    }

    /// Takes the earliest timer, with its time, unless that is after `until`.
    pub fn take_due(&mut self, until: i64) -> Option<(i64, Timer)> {
        let &(slot @ (at, _), _) = self.queue.get_min().filter(|((at, _), _)| *at <= until)?;
        let timer = self.queue.remove(&slot)?;
        self.slots.remove(&timer);
        Some((at, timer))
    }
}
