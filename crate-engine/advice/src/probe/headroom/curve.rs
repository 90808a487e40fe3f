//! Growing a table, and following a view's fuel up to the budget.

use super::fit::Fit;
use super::growth::Growth;
use super::subjects::Run;
use super::{Basis, Headroom, Point};
use crate::probe::ProbeError;
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::Row;

const FEWEST_NEW_ROWS: u64 = 8;
/// The runs that draw the curve end once they have added so many rows.
const ROWS_FOR_THE_CURVE: u64 = 1 << 16;
/// An estimate beyond so many new rows is not confirmed.
const ROWS_TO_CONFIRM: u64 = 1 << 20;
const RUNS_TO_CONFIRM: usize = 16;
/// The limit is found once a run that passes and a run that fails are this close, as a part of the rows read.
const PRECISION: f64 = 0.04;

pub struct Curve<'a> {
    growth: Growth<'a>,
    /// The store of the last run that passed, and that run's work.
    store: Store,
    work: u64,
    /// The table's own rows that are not back in it yet. They go in before any new ones.
    held_back: Vec<Row>,
    /// How many of the table's rows do not meet the conditions. Fuel is a power of the number that do.
    unread: u64,
    points: Vec<Point>,
    /// The fewest rows with which a run exhausted the budget.
    exhausted: Option<u64>,
}

impl<'a> Curve<'a> {
    pub fn follow(growth: Growth<'a>) -> Result<Self, ProbeError> {
        let (store, held_back) = growth.start();
        let own = growth.store.table(growth.position()).map_or(0, Table::len);
        let unread = (own - growth.recipe.own_rows.len()) as u64;
        let mut curve = Curve { growth, store, work: 0, held_back, unread, points: Vec::new(), exhausted: None };

        let first = curve.rows();
        let mut has_passed = curve.try_size(first)?;
        while has_passed && !curve.is_drawn(first) {
            has_passed = curve.try_size(curve.next_size())?;
        }
        curve.return_to_the_present();
        if curve.exhausted.is_none() && curve.points.len() < 3 {
            return Err(ProbeError::work_cap(curve.growth.reading.view.view));
        }
        for _ in 0..RUNS_TO_CONFIRM {
            let (Some(rows), known) = (curve.size_to_confirm(), curve.exhausted) else { break };
            if !curve.try_size(rows)? && curve.exhausted == known {
                break;
            }
        }
        Ok(curve)
    }

    pub fn describe(self, headroom: &mut Headroom) {
        let estimate = self.estimate();
        headroom.exponent = self.fit().map_or(0.0, |fit| fit.exponent);
        (headroom.exhausted_at, headroom.basis) = match (self.exhausted, estimate) {
            (Some(rows), _) => (Some(rows), Basis::Confirmed),
            (None, Some(rows)) => (Some(rows), Basis::Extrapolated),
            (None, None) => (None, Basis::Flat),
        };
        headroom.points = self.points;
    }

    fn rows(&self) -> u64 {
        self.store.table(self.growth.position()).map_or(0, Table::len) as u64
    }

    /// Runs the view with so many rows, keeps them if it passes, and tells whether it did.
    fn try_size(&mut self, rows: u64) -> Result<bool, ProbeError> {
        let (mut store, more) = (self.store.clone(), rows - self.rows());
        let returning = self.held_back.len().min(more as usize);
        if let Some(table) = store.table_mut(self.growth.position()) {
            for row in self.held_back.iter().take(returning) {
                table.insert_verbatim(row.clone()).map_err(|clash| ProbeError(clash.to_string()))?;
            }
        }
        match self.growth.recipe.add(&mut store, more - returning as u64, self.growth.reading.seed) {
            // The table can hold no more, and the runs so far will do.
            Err(_) if self.points.len() >= 3 => return Ok(false),
            added => added?,
        }
        let run = self.growth.reading.run(&store).map_err(|error| ProbeError(format!("with {rows} rows, {error}")))?;
        match run {
            Run::Passed { fuel, work } => {
                self.held_back.drain(..returning);
                (self.store, self.work) = (store, work);
                self.points.push(Point { rows, fuel });
            }
            Run::Exhausted => self.exhausted = Some(rows),
            Run::Stopped => {}
        }
        Ok(matches!(run, Run::Passed { .. }))
    }

    /// Doubling the rows may take eight times the work, so near the work cap the steps are smaller.
    fn is_near_the_work_cap(&self) -> bool {
        self.work > self.growth.reading.server.work_cap() / 8
    }

    fn next_size(&self) -> u64 {
        let read = self.rows() - self.unread;
        let more = if self.is_near_the_work_cap() { read / 8 } else { read };
        self.rows() + more.clamp(FEWEST_NEW_ROWS, ROWS_FOR_THE_CURVE / 2)
    }

    fn is_drawn(&self, first: u64) -> bool {
        let is_large = self.rows() - first >= ROWS_FOR_THE_CURVE - FEWEST_NEW_ROWS;
        self.points.len() >= 3 && (is_large || self.is_near_the_work_cap())
            || self.points.len() >= 5 && self.growth.reading.is_costly(self.work)
    }

    /// If the runs ended short of the rows that there are, the run on those is the best point of all.
    fn return_to_the_present(&mut self) {
        if let Run::Passed { fuel, work } = self.growth.run
            && !std::mem::take(&mut self.held_back).is_empty()
        {
            (self.store, self.work) = (self.growth.store.clone(), work);
            self.points.push(Point { rows: self.rows(), fuel });
        }
    }

    /// Just under the estimate, and then just over it. `None` once the limit is found, or if it is out of reach.
    fn size_to_confirm(&self) -> Option<u64> {
        let (server, passing) = (self.growth.reading.server, self.rows());
        let margin = |rows: u64| ((rows.saturating_sub(self.unread) as f64 * PRECISION / 3.0) as u64).max(1);
        let aim = self.estimate().map(|estimate| match estimate.saturating_sub(margin(estimate)) {
            under if under > passing + margin(passing) => under,
            _ => estimate.max(passing) + margin(estimate),
        });
        match self.exhausted {
            Some(failing) if failing - passing <= 1 || failing - passing <= 3 * (margin(passing) - 1) => None,
            Some(failing) => Some(aim.filter(|aim| *aim < failing).unwrap_or(passing.midpoint(failing))),
            None => aim.filter(|aim| server.budget() < server.work_cap() && aim - passing <= ROWS_TO_CONFIRM),
        }
    }

    fn fit(&self) -> Option<Fit> {
        Fit::of(&self.points.iter().map(|it| ((it.rows - self.unread) as f64, it.fuel as f64)).collect::<Vec<_>>())
    }

    fn estimate(&self) -> Option<u64> {
        Some(self.unread.saturating_add(self.fit()?.rows_for(self.growth.reading.server.budget() as f64) as u64))
    }
}
