//! The passing of time: scheduled reducers fire, and views that nobody reads expire.

use super::turn::Turn;
use crate::execute::{Fault, Result, refresh_views, run_reducer, tolerate};
use crate::program::{Due, Unsupported};
use crate::state::{Sender, Timer, Timers};
use rehearsal_database::value::Value;
use std::time::Duration;

pub(super) fn advance(turn: &mut Turn<'_>, duration: Duration) -> Result {
    let now = turn.executor.runtime.clock;
    let end = i64::try_from(duration.as_micros()).ok().and_then(|micros| now.checked_add(micros));
    let end = end.filter(|&end| chrono::DateTime::from_timestamp_micros(end).is_some());
    let end = end.ok_or_else(|| Fault::rejected("the clock cannot go that far"))?;
    while let Some((at, timer)) = turn.database.as_mut().and_then(|database| database.timers.take_due(end)) {
        set_clock(turn, at);
        fire(turn, at, timer)?;
    }
    set_clock(turn, end);
    Ok(())
}

fn set_clock(turn: &mut Turn<'_>, time: i64) {
    let clock = &mut turn.executor.runtime.clock;
    *clock = time.max(*clock);
    if let Some(database) = &mut turn.database {
        database.expire_views(*clock);
    }
}

/// The row stays while its reducer runs. Whether that fails or not, it is then deleted or started again.
fn fire(turn: &mut Turn<'_>, at: i64, timer: Timer) -> Result {
    let (database, (table, row)) = (turn.begin()?, timer.clone());
    let schema = database.schema().clone();
    let schedule = schema.tables.get(table).and_then(|table| table.schedule.as_ref());
    let Some(schedule) = schedule.filter(|_| Timers::due(&database.store, &timer).is_some()) else { return Ok(()) };
    let Some(reducer) = schema.reducer(&schedule.function) else {
        let at = schema.procedures.iter().find(|it| it.name == schedule.function).and_then(|it| it.at.clone());
        let reason = format!("`{}` is due, and Rehearsal does not run procedures", schedule.function);
        return Err(Fault::Unsupported(Unsupported { reason, at }));
    };
    let (args, sender) = ([Value::product(row.clone())], Sender::database());
    tolerate(
        turn.transact(database, |executor, database| run_reducer(executor, database, reducer, &args, &sender, None)),
    )?;

    let (database, now) = (turn.begin()?, turn.executor.runtime.clock);
    match Timers::due(&database.store, &timer) {
        None => Ok(()),
        Some(Due::Every(interval)) => {
            // Ticks that have been missed are skipped, and the timer cannot tell apart less than a millisecond.
            let interval = interval.max(1_000);
            let next = at.saturating_add(interval.saturating_mul((now - at) / interval + 1));
            turn.committed().map(|database| database.timers.start(timer, next))
        }
        Some(Due::At(_)) => tolerate(turn.transact(database, |executor, database| {
            let before = database.store.clone();
            database.store.table_mut(table).map(|table| table.delete(&row));
            refresh_views(executor, database, before, [table])
        })),
    }
}
