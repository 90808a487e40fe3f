//! Counts a run's fuel. The loop only counts down to a checkpoint, where all the rarer duties are seen to.

mod effort;

use super::limits::{self, EFFORT_PER_FUEL, MAX_CONSTANT_FUEL, MAX_MEMORY};
use super::machine::{Frame, Machine};
use super::{Halt, VmResult, census, unpaid};
use crate::syntax::SourceMap;
use crate::syntax::ast::Span;
use rehearsal_database::value::Location;
use rehearsal_host::program::Meter;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const PROGRESS_INTERVAL: u64 = 1 << 22;
/// About the most memory that one fuel can buy, which tells how soon the limit could be reached.
const BYTES_PER_FUEL: u64 = 8;
const CENSUS_BYTES_PER_EFFORT: u64 = 2;
const SHORTEST_CENSUS_INTERVAL: u64 = 1 << 24;
const LONGEST_INTERVAL: u64 = 1 << 15;
/// A call that spends less than this counts as its fuel alone, which spares the shortest calls a sample.
const FIRST_EFFORT_SAMPLE: u64 = 1 << 10;

pub(super) struct Fuel {
    pub until_checkpoint: i64,
    /// The fuel that will have been spent at the next checkpoint.
    checkpoint: u64,
    meter: Meter,
    sampled: u64,
    /// The fuel whose effort has been counted, by a sample or because it was settled.
    exerted: u64,
    _unpaid: unpaid::Scope,
    by_span: FxHashMap<Span, u64>,
    next_effort_sample: u64,
    next_progress: u64,
    next_census: u64,
}

impl Fuel {
    /// More than any budget, and too little to overflow.
    pub const LARGEST_CHARGE: u64 = 1 << 61;

    pub fn new(meter: &Meter) -> Fuel {
        Fuel {
            until_checkpoint: 0,
            checkpoint: 0,
            meter: meter.clone(),
            sampled: 0,
            exerted: 0,
            _unpaid: unpaid::Scope::new(),
            by_span: FxHashMap::default(),
            next_effort_sample: FIRST_EFFORT_SAMPLE,
            next_progress: PROGRESS_INTERVAL,
            next_census: MAX_MEMORY / BYTES_PER_FUEL,
        }
    }

    pub fn for_constants(&self) -> Fuel {
        Fuel::new(&Meter { budget: MAX_CONSTANT_FUEL, work_left: MAX_CONSTANT_FUEL, progress: None })
    }

    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.until_checkpoint < 0 || unpaid::is_due()
    }

    /// Pays for the work that has been done out of the machine's sight.
    pub fn settle(&mut self) -> VmResult<()> {
        match unpaid::take() {
            unpaid::ABANDONED => return Err(limits::exceeded("a comparison of values this large".into())),
            fuel => {
                let fuel = fuel.min(Fuel::LARGEST_CHARGE);
                self.until_checkpoint -= fuel as i64;
                self.exerted += fuel;
            }
        }
        Ok(())
    }

    fn spent(&self) -> u64 {
        self.checkpoint.saturating_add_signed(-self.until_checkpoint)
    }

    fn limit(&self) -> u64 {
        self.meter.budget.min(self.meter.work_left)
    }

    pub fn is_over_budget(&self) -> bool {
        self.spent() > self.meter.budget
    }

    pub fn total(&self) -> u64 {
        self.spent().min(self.meter.budget)
    }

    /// What the run takes from the work cap.
    pub fn work(&self) -> u64 {
        self.total().max(unpaid::effort() / EFFORT_PER_FUEL)
    }

    fn check_effort(&self) -> VmResult<()> {
        if unpaid::effort() / EFFORT_PER_FUEL > self.meter.work_left { Err(Box::new(Halt::OutOfFuel)) } else { Ok(()) }
    }

    /// The largest first.
    pub fn by_line(&self, map: &SourceMap) -> Vec<(Location, u64)> {
        let mut located: Vec<_> =
            self.by_span.iter().filter_map(|(span, fuel)| Some((map.locate(*span)?, *fuel))).collect();
        located.sort();
        let mut lines = BTreeMap::new();
        for (at, fuel) in located {
            lines.entry((at.file.clone(), at.line)).or_insert((at, 0)).1 += fuel;
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by_key(|(_, fuel)| Reverse(*fuel));
        lines
    }
}

impl Machine<'_> {
    /// Counts work that is worth `fuel` here and nothing on the server, where filling or copying any amount of memory is
    /// one instruction. It takes from the work cap and brings the next look at memory nearer, as that much fuel would.
    pub fn work_for_free(&mut self, fuel: u64) -> VmResult<()> {
        self.exert(fuel.saturating_mul(EFFORT_PER_FUEL))?;
        let counter = &mut self.fuel;
        counter.next_census = counter.next_census.saturating_sub(fuel);
        let sooner = fuel.min((counter.until_checkpoint + 1).max(0) as u64).min(counter.checkpoint);
        counter.checkpoint -= sooner;
        counter.until_checkpoint -= sooner as i64;
        self.charge(0)
    }

    #[cold]
    pub(super) fn checkpoint(&mut self) -> VmResult<()> {
        self.fuel.settle()?;
        if !self.fuel.is_due() {
            return Ok(());
        }
        let spent = self.fuel.spent();
        if spent >= self.fuel.next_effort_sample {
            unpaid::exert(self.effort_of(spent.saturating_sub(self.fuel.exerted))?);
            // Checkpoints come thick at first, when a sample at each would slow a short call down.
            (self.fuel.exerted, self.fuel.next_effort_sample) = (spent, spent + (spent / 4).min(LONGEST_INTERVAL));
        }
        let fuel = &mut self.fuel;
        if let Some(span) = self.frames.iter().rev().find_map(Frame::span) {
            *fuel.by_span.entry(span).or_default() += spent.min(fuel.limit()).saturating_sub(fuel.sampled);
        }
        fuel.sampled = spent;
        if spent > fuel.limit() {
            return Err(Box::new(Halt::OutOfFuel));
        }
        fuel.check_effort()?;
        if let Some(progress) = fuel.meter.progress.as_ref().filter(|_| spent >= fuel.next_progress) {
            progress(spent);
            fuel.next_progress = spent + PROGRESS_INTERVAL;
        }
        if spent >= fuel.next_census {
            let bytes = census::bytes_held(self.stack.iter().take(self.high_water).chain(self.statics.values()));
            unpaid::exert(bytes / CENSUS_BYTES_PER_EFFORT);
            let room = MAX_MEMORY.checked_sub(bytes).ok_or_else(limits::too_much_memory)?;
            fuel.next_census = spent + (room / BYTES_PER_FUEL).max(SHORTEST_CENSUS_INTERVAL);
        }
        // Uneven intervals keep the samples from falling in step with a loop.
        let interval = ((spent / 64).clamp(128, LONGEST_INTERVAL) + spent % 251).min(fuel.limit() - spent);
        (fuel.checkpoint, fuel.until_checkpoint) = (spent + interval, interval as i64);
        Ok(())
    }
}
