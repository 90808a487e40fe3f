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

/// The machine's `host` while a reducer or view runs.
pub(crate) struct Call {
    pub context: Context,
    pub layout: Rc<Layout>,
    seed: Option<Seed>,
    words_drawn: u64,
    uuids_made: u32,
}

impl Call {
    pub fn new(context: Context, layout: Rc<Layout>) -> Call {
        Call { context, layout, seed: None, words_drawn: 0, uuids_made: 0 }
    }

    #[inline]
    pub(super) fn of<'a>(machine: &'a mut Machine<'_>) -> VmResult<&'a mut Call> {
        machine.host.downcast_mut().ok_or_else(|| Halt::unsupported("reaching the database from a constant"))
    }

    pub(super) fn random_word(&mut self) -> u32 {
        let seed = self.seed.get_or_insert_with(|| random::stretch_seed(self.context.caller.timestamp as u64));
        self.words_drawn += 1;
        random::stream_word(seed, self.words_drawn - 1)
    }

    pub(super) fn count_uuid(&mut self) -> u32 {
        self.uuids_made += 1;
        self.uuids_made - 1
    }
}
