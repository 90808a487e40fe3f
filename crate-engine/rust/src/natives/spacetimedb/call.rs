//! What the natives know of the call that is running.

use super::codec::{ShapeId, Shapes};
use super::random::{self, Seed};
use crate::vm::{Halt, Machine, Val, VmResult};
use rehearsal_host::program::Context;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How one module's values are stored.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub shapes: Shapes,
    /// By accessor.
    pub tables: FxHashMap<Rc<str>, TableLayout>,
}

#[derive(Debug)]
pub(crate) struct TableLayout {
    /// Its place among the module's declarations.
    pub position: usize,
    pub columns: Rc<[ShapeId]>,
    pub has_sequence: bool,
    pub indexes: Vec<IndexLayout>,
}

#[derive(Debug)]
pub(crate) struct IndexLayout {
    pub columns: Vec<usize>,
    pub is_hash: bool,
}

impl Layout {
    #[inline]
    pub(super) fn table(&self, accessor: &Val) -> VmResult<&TableLayout> {
        let found = self.tables.get(accessor.as_str()?);
        found.ok_or_else(|| Halt::unsupported("a table that is declared inside a function"))
    }
}

/// The machine's `host` while one of the module's functions runs.
pub(crate) struct Call {
    pub context: Context,
    pub layout: Rc<Layout>,
    randomness: Randomness,
    /// A procedure's own, while one of its transactions has another.
    suspended: Option<Randomness>,
}

/// Each context has a generator that is seeded from its time.
struct Randomness {
    time: i64,
    seed: Option<Seed>,
    words_drawn: u64,
    uuids_made: u32,
}

impl Randomness {
    fn at(time: i64) -> Self {
        Self { time, seed: None, words_drawn: 0, uuids_made: 0 }
    }
}

impl Call {
    pub fn new(context: Context, layout: Rc<Layout>) -> Call {
        Call { randomness: Randomness::at(context.caller.timestamp), suspended: None, context, layout }
    }

    #[inline]
    pub(super) fn of<'a>(machine: &'a mut Machine<'_>) -> VmResult<&'a mut Call> {
        machine.host.downcast_mut().ok_or_else(|| Halt::unsupported("reaching the database from a constant"))
    }

    pub(super) fn random_word(&mut self) -> u32 {
        let Randomness { time, seed, words_drawn, .. } = &mut self.randomness;
        *words_drawn += 1;
        random::stream_word(seed.get_or_insert_with(|| random::stretch_seed(*time as u64)), *words_drawn - 1)
    }

    pub(super) fn count_uuid(&mut self) -> u32 {
        self.randomness.uuids_made += 1;
        self.randomness.uuids_made - 1
    }

    /// Gives the transaction's time.
    pub(super) fn begin(&mut self) -> VmResult<i64> {
        self.context.begin().map_err(|_| Halt::unsupported("a transaction within another"))?;
        let time = self.context.now();
        self.suspended = Some(std::mem::replace(&mut self.randomness, Randomness::at(time)));
        Ok(time)
    }

    /// Commits, given how many lines have been logged, or else aborts.
    pub(super) fn end(&mut self, commit: Option<usize>) -> VmResult<()> {
        self.randomness = self.suspended.take().ok_or_else(|| Halt::mismatch("a transaction"))?;
        let ended = match commit {
            Some(lines_logged) => self.context.commit(lines_logged),
            None => self.context.abort(),
        };
        ended.map_err(|_| Halt::mismatch("a transaction"))
    }
}
