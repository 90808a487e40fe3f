//! When a scheduled row runs.

use rehearsal_database::schema::TableSchema;
use rehearsal_database::value::Value;

/// A row's `ScheduleAt`, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    Every(i64),
    At(i64),
}

impl Due {
    /// `None` unless the table is scheduled.
    pub fn of(table: &TableSchema, row: &[Value]) -> Option<Self> {
        let Value::Sum(variant) = row.get(table.schedule.as_ref()?.at_column)? else { return None };
        let &Value::Int(micros) = variant.payload() else { return None };
        Some(if variant.tag() == 0 { Self::Every(micros.saturating_abs()) } else { Self::At(micros) })
    }

    /// When a row that is written at `now` first runs.
    pub fn first_after(self, now: i64) -> i64 {
        match self {
            Self::Every(interval) => now.saturating_add(interval),
            Self::At(time) => time.max(now),
        }
    }
}
