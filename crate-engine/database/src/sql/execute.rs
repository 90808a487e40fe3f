//! Runs a plan: nested loops, each through an index or a hash table where an equality allows it.

use super::plan::{Expr, Input, Output, Query, Selection};
use super::{Error, Result};
use crate::store::{KeyRange, Table};
use crate::value::{Row, Value, weight};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// What a step's queries have used up. A join of large tables could otherwise run for hours, and fill the memory.
#[derive(Default)]
pub struct Effort {
    rows_seen: u64,
    bytes_given: usize,
}

impl Effort {
    const ROWS: u64 = 50_000_000;
    const RESULT_ROWS: usize = 4_000_000;
    const BYTES: usize = 128 << 20;

    fn spend(&mut self) -> Result<()> {
        self.rows_seen += 1;
        let exhausted = || Error::Unsupported(format!("a step's SQL can look at {} rows at most here", Self::ROWS));
        (self.rows_seen <= Self::ROWS).then_some(()).ok_or_else(exhausted)
    }

    /// Counts a row that is about to be written out as text, which shares nothing with the database.
    ///
    /// # Errors
    ///
    /// `Unsupported`, once the step has given more bytes than it may.
    pub fn give(&mut self, row: &[Value]) -> Result<()> {
        self.bytes_given = self.bytes_given.saturating_add(weight(row));
        let exhausted =
            || Error::Unsupported(format!("a step can give at most {} MiB of rows here", Self::BYTES >> 20));
        (self.bytes_given <= Self::BYTES).then_some(()).ok_or_else(exhausted)
    }
}

/// Gives the rows behind an input.
pub type Tables<'a> = &'a dyn Fn(&Input) -> Table;

/// Is shown a row from each input, and says whether to go on.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&[Row]) -> ControlFlow<()>;

impl Query {
    /// The rows of the query, where `tables` gives the rows behind each of its inputs.
    ///
    /// # Errors
    ///
    /// `Unsupported`, once the step has spent its [`Effort`].
    pub fn run(&self, tables: Tables<'_>, effort: &mut Effort) -> Result<Vec<Row>> {
        let limit = self.limit.map_or(usize::MAX, |limit| usize::try_from(limit).unwrap_or(usize::MAX));
        let (mut rows, mut count) = (Vec::new(), 0);
        for branch in &self.branches {
            let inputs: Vec<Table> = branch.inputs.iter().map(tables).collect();
            if let (Output::Count, [whole], []) = (&self.output, &inputs[..], &branch.conditions[..]) {
                count += whole.len() as u64;
                continue;
            }
            branch.for_each(&inputs, None, effort, &mut |found| {
                match &self.output {
                    Output::Rows(input) => rows.extend(found.get(*input).cloned()),
                    Output::Fields(fields) => rows.push(fields.iter().map(|field| field.of(found).clone()).collect()),
                    Output::Count => count += 1,
                }
                if rows.len() < limit.min(Effort::RESULT_ROWS + 1) {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
        }
        if let Output::Count = self.output {
            rows.push(Row::from([Value::U64(count)]));
        }
        rows.truncate(limit);
        if rows.len() > Effort::RESULT_ROWS {
            return Err(Error::Unsupported(format!("a query can return at most {} rows here", Effort::RESULT_ROWS)));
        }
        Ok(rows)
    }
}

impl Selection {
    /// The rows that an UPDATE or a DELETE picks from its table.
    ///
    /// # Errors
    ///
    /// `Unsupported`, once the step has spent its [`Effort`].
    pub fn rows_in(&self, table: &Table, effort: &mut Effort) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.for_each(std::slice::from_ref(table), None, effort, &mut |found| {
            rows.extend_from_slice(found);
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }

    /// `given` puts a list of rows in the place of one input's table.
    pub(super) fn for_each(
        &self,
        tables: &[Table],
        given: Option<(usize, &[Row])>,
        effort: &mut Effort,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let loops = self.loops(tables, given, effort)?;
        run(&loops, &mut vec![Row::default(); tables.len()], effort, visit).map(drop)
    }

    /// Orders the inputs so that each can be looked up from those before it, if that is possible.
    fn loops<'a>(
        &'a self,
        tables: &'a [Table],
        mut given: Option<(usize, &'a [Row])>,
        effort: &mut Effort,
    ) -> Result<Vec<Loop<'a>>> {
        let (mut placed, mut loops) = (Vec::new(), Vec::new());
        let mut conditions: Vec<&Expr> = self.conditions.iter().collect();
        loop {
            let unplaced = tables.iter().enumerate().filter(|(input, _)| !placed.contains(input));
            let (input, access) = match given.take() {
                Some((input, rows)) => (input, Access::Given(rows)),
                None => {
                    let choices = unplaced.map(|(input, table)| (input, self.access(input, table, &placed)));
                    let Some((input, access)) = choices.min_by_key(|(_, access)| access.rank()) else {
                        return Ok(loops);
                    };
                    (input, access.prepare(effort)?)
                }
            };
            placed.push(input);
            let conditions = conditions.extract_if(.., |condition| condition.reads_only(&placed)).collect();
            loops.push(Loop { input, access, conditions });
        }
    }

    fn access<'a>(&'a self, input: usize, table: &'a Table, placed: &[usize]) -> Access<'a> {
        let known = self.comparisons_on(input).filter(|(_, is_equality, key)| *is_equality && key.reads_only(placed));
        let ways = known.map(|(column, _, key)| {
            match table.schema().indexes.iter().position(|index| index.columns.first() == Some(&column)) {
                Some(index) => Access::Index { table, index, key },
                None if placed.is_empty() => Access::Scan(table),
                None => Access::Hash { table, column, key, groups: FxHashMap::default() },
            }
        });
        ways.min_by_key(Access::rank).unwrap_or(Access::Scan(table))
    }
}

struct Loop<'a> {
    input: usize,
    access: Access<'a>,
    /// Those that can be tested once this input has a row.
    conditions: Vec<&'a Expr>,
}

enum Access<'a> {
    Given(&'a [Row]),
    Index { table: &'a Table, index: usize, key: &'a Expr },
    Hash { table: &'a Table, column: usize, key: &'a Expr, groups: FxHashMap<Value, Vec<Row>> },
    Scan(&'a Table),
}

impl Access<'_> {
    /// The cheapest first.
    fn rank(&self) -> u8 {
        match self {
            Self::Given(_) | Self::Index { .. } => 0,
            Self::Hash { .. } => 1,
            Self::Scan(_) => 2,
        }
    }

    fn prepare(mut self, effort: &mut Effort) -> Result<Self> {
        if let Self::Hash { table, column, groups, .. } = &mut self {
            for row in table.scan() {
                effort.spend()?;
                groups.entry(row.get(*column).cloned().unwrap_or_default()).or_default().push(row);
            }
        }
        Ok(self)
    }

    fn rows(&self, found: &[Row]) -> Box<dyn Iterator<Item = Row> + '_> {
        match self {
            Self::Given(rows) => Box::new(rows.iter().cloned()),
            Self::Index { table, index, key } => {
                Box::new(table.range(*index, KeyRange::equal(std::slice::from_ref(key.value(found)))))
            }
            Self::Hash { key, groups, .. } => Box::new(groups.get(key.value(found)).into_iter().flatten().cloned()),
            Self::Scan(table) => Box::new(table.scan()),
        }
    }
}

fn run(loops: &[Loop<'_>], found: &mut [Row], effort: &mut Effort, visit: Visitor<'_>) -> Result<ControlFlow<()>> {
    let Some((outer, inner)) = loops.split_first() else { return Ok(visit(found)) };
    for row in outer.access.rows(found) {
        effort.spend()?;
        if let Some(slot) = found.get_mut(outer.input) {
            *slot = row;
        }
        if outer.conditions.iter().all(|condition| condition.holds(found))
            && run(inner, found, effort, visit)?.is_break()
        {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
