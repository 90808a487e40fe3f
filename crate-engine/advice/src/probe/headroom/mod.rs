//! Finding the size of table at which a view exhausts the budget.
//!
//! Take a view that reads `message.room().filter(1)`. More rows in other rooms cost it nothing, so filling the table at
//! random would give a false all-clear. Instead:
//!
//! 1. `subjects` runs the view for everyone, and keeps the costliest readers.
//! 2. `growth` sees what the view looks up for them, and tries which new rows cost it most: here, those in room 1.
//! 3. `curve` adds more and more such rows, follows the fuel up to the budget, and runs the view there if it can.

mod curve;
mod fit;
mod growth;
mod notable;
mod recipe;
mod subjects;
#[cfg(test)]
mod tests;

use super::{ProbeError, Subject};
use curve::Curve;
use growth::Growth;
use rehearsal_session::Session;
use serde::{Deserialize, Serialize};
use subjects::{Run, Subjects};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeadroomRequest {
    pub view: String,
    /// The table that grows. Empty means the one that has room for the fewest more rows.
    pub table: String,
    /// A JSON array. Empty means none: arguments are never made up.
    pub args: String,
    /// The client who reads. Empty means the costliest.
    pub sender: String,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Headroom {
    /// The client for whom the view was run. An anonymous view has none.
    pub reader: Option<String>,
    /// How many readers the work cap left out of the search for the costliest.
    pub readers_untried: usize,
    /// The table that grew. It is empty if none was asked for and none grew.
    pub table: String,
    /// How many rows that table has now.
    pub rows: u64,
    /// What the added rows have in common, so that the view reads them.
    pub conditions: Vec<Condition>,
    /// Whether they are copies of rows that the view reads now, rather than generated.
    pub are_copies: bool,
    /// Tables that were first given a row which the view looks for and needs to go on, such as the reader's account.
    pub furnished: Vec<String>,
    /// The runs that passed, the smallest first.
    pub points: Vec<Point>,
    pub budget: u64,
    /// Fuel grows as this power of the rows read: 1 for a scan, 2 for a scan within a scan, and 0 for a look-up.
    pub exponent: f64,
    /// In rows of the whole table. `None` if more of them cost the view nothing.
    pub exhausted_at: Option<u64>,
    pub basis: Basis,
}

/// What [`Headroom::exhausted_at`] rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// The view exhausts the budget with the rows that there are.
    Already,
    /// A run exhausted the budget with so many rows, and the last of the points passed.
    Confirmed,
    /// The curve through the points reaches the budget there. A run would take too long.
    Extrapolated,
    /// Fuel did not grow up to the last of the points.
    Flat,
    /// For these readers and arguments, the view does not read the table at all.
    #[default]
    Unread,
}

/// The added rows have, in this column, each of some values in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub column: String,
    /// The first of the values, as a cell.
    pub value: String,
    pub other_values: usize,
}

/// One measured run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub rows: u64,
    pub fuel: u64,
}

/// Estimates how many rows a view can read before it runs out of its budget.
///
/// # Errors
///
/// If the view or the table is not there, the arguments do not fit, the view fails for a reason other than the budget,
/// or the work cap leaves too few runs to go by.
pub fn headroom(session: &Session, request: &HeadroomRequest) -> Result<Headroom, ProbeError> {
    let server = session.server();
    let view = Subject::new(server, &request.view, &request.args)?;
    let store = server.store().cloned().unwrap_or_default();
    let asked = match request.table.as_str() {
        "" => None,
        name => Some(store.position(name).ok_or_else(|| ProbeError(format!("there is no table `{name}`")))?),
    };
    let Subjects { costliest, untried } = Subjects::find(server, &view, request)?;
    let rows_now = |table| store.table(table).map_or(0, |table| table.len() as u64);
    let present = Headroom {
        reader: costliest.first().and_then(|(reading, _)| reading.name()),
        readers_untried: untried,
        table: request.table.clone(),
        rows: asked.map_or(0, rows_now),
        budget: server.budget(),
        ..Headroom::default()
    };
    if let Some((_, Run::Exhausted)) = costliest.first() {
        return Ok(Headroom { exhausted_at: Some(present.rows), basis: Basis::Already, ..present });
    }

    let follow = |growth: Growth<'_>| {
        let mut headroom = Headroom { rows: rows_now(growth.position()), ..present.clone() };
        growth.describe(&mut headroom);
        Curve::follow(growth)?.describe(&mut headroom);
        Ok(headroom)
    };
    let growths = Growth::of_each_table(&costliest, &store, asked)?;
    let all: Vec<Headroom> = growths.into_iter().map(follow).collect::<Result<_, ProbeError>>()?;
    let room = |it: &Headroom| it.exhausted_at.map_or(u64::MAX, |limit| limit.saturating_sub(it.rows));
    Ok(all.into_iter().min_by_key(room).unwrap_or(present))
}
