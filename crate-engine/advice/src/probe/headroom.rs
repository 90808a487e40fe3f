//! Estimating the size of table at which a view exhausts the budget.

use super::{ProbeError, Subject};
use rehearsal_database::data::{Generate, identities};
use rehearsal_database::store::Table;
use rehearsal_host::program::Stop;
use rehearsal_host::{Action, Ending, OWNER, Server};
use rehearsal_session::Session;
use serde::{Deserialize, Serialize};

/// The table doubles from the first size, until a run is costly or the last size is reached.
const SIZES: std::ops::RangeInclusive<u32> = 3..=16;
const COSTLY_RUN: u64 = 20_000_000;
/// The curve goes through every other one of the last five runs: sizes so far apart even out chance.
const FITTED_RUNS: usize = 5;
/// Slower growth than this power of the rows is no growth.
const LEAST_EXPONENT: f64 = 0.3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeadroomRequest {
    pub view: String,
    /// The table that grows. It starts from its own rows, and goes on with generated ones.
    pub table: String,
    /// A JSON array. Empty means none.
    pub args: String,
    /// The client who reads. Empty means the first identity in the rows, or else the owner.
    pub sender: String,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headroom {
    pub points: Vec<Point>,
    pub budget: u64,
    /// Fuel grows as this power of the rows: about 1 for a scan, 2 for a scan within a scan, and 0 for a look-up.
    pub exponent: f64,
    /// An estimate, in rows. `None` if fuel does not grow with them.
    pub exhausted_at: Option<u64>,
}

/// One measured run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub rows: u64,
    pub fuel: u64,
}

pub fn headroom(session: &Session, request: &HeadroomRequest) -> Result<Headroom, ProbeError> {
    let (points, budget) = (measure(session.server().clone(), request)?, session.server().budget());
    let [.., first, _, middle, _, last] = points[..] else {
        return Err(ProbeError(format!("`{}` reaches the work cap with too few rows for an estimate", request.view)));
    };
    // With fuel = c + a * rows ^ exponent, the differences between runs are free of c.
    let (earlier, later) = (middle.fuel as f64 - first.fuel as f64, last.fuel as f64 - middle.fuel as f64);
    let exponent = if earlier > 0.0 && later > earlier { libm::log2(later / earlier) / 2.0 } else { 0.0 };
    let extrapolated = || {
        let growing_part = later / (1.0 - earlier / later);
        let factor = (budget as f64 - last.fuel as f64) / growing_part + 1.0;
        (exponent >= LEAST_EXPONENT).then(|| (last.rows as f64 * libm::pow(factor, 1.0 / exponent)) as u64)
    };
    let exhausted_at = interpolated(&points, budget).or_else(extrapolated);
    Ok(Headroom { points, budget, exponent, exhausted_at })
}

/// Where the runs cross the budget, if they do.
fn interpolated(points: &[Point], budget: u64) -> Option<u64> {
    let over = points.iter().position(|point| point.fuel > budget)?;
    let Some([under, over]) = points.get(over.saturating_sub(1)..=over) else {
        return points.first().map(|it| it.rows);
    };
    let doublings = |fuel: u64| libm::log2(fuel as f64 / under.fuel as f64);
    Some((under.rows as f64 * libm::exp2(doublings(budget) / doublings(over.fuel))) as u64)
}

fn measure(mut server: Server, request: &HeadroomRequest) -> Result<Vec<Point>, ProbeError> {
    let HeadroomRequest { view, table, args, sender, seed } = request;
    let (subject, budget) = (Subject::new(&server, view, args)?, server.budget());
    server.play(&Action::Budget(u64::MAX));
    let mut store = server.store().cloned().unwrap_or_default();
    let position = Generate { table: table.clone(), rows: 0, seed: 0 }.apply(&mut store)?;
    let mut own_rows = store.table(position).map(Table::scan).into_iter().flatten();
    store.table_mut(position).map(Table::clear);

    let (mut points, mut reader) = (Vec::new(), Some(sender.clone()).filter(|sender| !sender.is_empty()));
    for rows in SIZES.map(|power| 1 << power) {
        let Some(growing) = store.table_mut(position) else { break };
        for row in own_rows.by_ref().take(rows - growing.len()) {
            // These rows were in one table before.
            let _ = growing.insert_verbatim(row);
        }
        let more = Generate { table: table.clone(), rows: (rows - growing.len()) as u64, seed: seed ^ rows as u64 };
        match more.apply(&mut store) {
            Err(_) if points.len() >= FITTED_RUNS => break,
            other => other?,
        };
        let reader = reader.get_or_insert_with(|| identities(&store).into_iter().next().unwrap_or(OWNER.into()));
        let call = subject.run(&server.with_store(store.clone()), reader)?;
        match call.ending {
            Ending::Returned => points.push(Point { rows: rows as u64, fuel: call.fuel }),
            Ending::Stopped(Stop::WorkCap { .. }) => break,
            Ending::Stopped(Stop::Panic { message, .. }) => {
                return Err(ProbeError(format!("with {rows} rows in `{table}`, `{view}` panics: {message}")));
            }
            _ => return Err(ProbeError(format!("with {rows} rows in `{table}`, `{view}` fails"))),
        }
        if points.len() >= FITTED_RUNS && call.fuel > COSTLY_RUN.min(budget) {
            break;
        }
    }
    Ok(points)
}
