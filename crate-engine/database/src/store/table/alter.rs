//! Changing a table's schema under its rows.

use super::Table;
use crate::schema::{Index, IndexKind, TableSchema};
use crate::store::index::{IndexTree, KeyRange, Order};
use crate::store::rows::Padding;
use crate::value::{IntType, Row, Type, Value};
use std::ops::Bound;
use std::rc::Rc;

/// Rows that share a key.
pub(crate) struct Duplicates {
    /// The oldest first.
    pub rows: Vec<Row>,
    /// Where a scan of the table meets the second of them.
    pub second_seen: u64,
}

impl Table {
    /// Takes on a schema whose columns fit the rows. A table is a set, so one without a unique column is also given an
    /// index over whole rows, by which a write finds an equal row.
    pub(crate) fn adopt(&mut self, schema: Rc<TableSchema>) {
        self.alter(schema);
        let all_columns = Vec::from_iter(0..self.schema.columns.len());
        let is_keyed = self.indexes.iter().any(|index| index.is_unique);
        self.whole_rows = (!is_keyed)
            .then(|| self.index_in(Order { is_bitwise: true, ..self.order_by(&self.schema, &all_columns) }, true));
    }

    /// Takes on a schema in the middle of a migration. It does not check that new indexes are unique, and it starts
    /// new sequences at 1.
    pub(crate) fn alter(&mut self, schema: Rc<TableSchema>) {
        let old = self.schema.indexes.iter().enumerate();
        let trees: Vec<_> = old.filter(|&(position, _)| !self.is_array(position)).map(|(_, it)| &it.name).collect();
        self.arrays.retain(|name| !trees.contains(&name) && schema.indexes.iter().any(|index| index.name == *name));
        // An array has one slot for each key, so it stays unique when its constraint has gone.
        let is_unique = |index: &Index| {
            self.arrays.contains(&index.name) || matches!(*index.columns, [column] if schema.is_unique(column))
        };
        self.indexes =
            schema.indexes.iter().map(|it| self.index_in(self.order_by(&schema, &it.columns), is_unique(it))).collect();
        let next = |sequence| self.schema.sequences.iter().zip(&self.sequences).find(|(old, _)| *old == sequence);
        self.sequences = schema.sequences.iter().map(|sequence| next(sequence).map_or(1, |(_, next)| *next)).collect();
        self.schema = schema;
    }

    /// Whether the server holds this index as an array. It does so with a direct index that was unique when it was
    /// built, until a key above `u32::MAX` turns it into a tree.
    pub(crate) fn is_array(&self, index: usize) -> bool {
        let Some(Index { name, columns, .. }) = self.schema.indexes.get(index) else { return false };
        let has_large_key = || {
            let largest = Value::U64(u32::MAX.into());
            let beyond = KeyRange { prefix: &[], start: Bound::Excluded(&largest), end: Bound::Unbounded };
            self.schema.project(columns).any(|column| column.ty == Type::Int(IntType::U64))
                && self.range(index, beyond).next().is_some()
        };
        self.arrays.contains(name) && !has_large_key()
    }

    /// Notes that the server builds all of these indexes afresh.
    pub(crate) fn build_arrays(&mut self, schema: &TableSchema) {
        self.arrays.clear();
        schema.indexes.iter().for_each(|index| self.build_array(index, schema));
    }

    /// Notes that the server builds this index, for a table with the constraints of `schema`.
    pub(crate) fn build_array(&mut self, index: &Index, schema: &TableSchema) {
        if index.kind == IndexKind::Direct && index.columns.iter().all(|&column| schema.is_unique(column)) {
            self.arrays.push(index.name.clone());
        }
    }

    fn order_by(&self, schema: &TableSchema, columns: &[usize]) -> Order {
        let first = schema.project(columns).next().map(|column| &column.ty);
        Order::new(columns.into(), first, self.padding.clone())
    }

    /// Reuses an index in the same order, if there is one.
    fn index_in(&self, order: Order, is_unique: bool) -> IndexTree {
        let is_alike =
            |kept: &&IndexTree| (&kept.order.columns, kept.order.is_bitwise) == (&order.columns, order.is_bitwise);
        match self.indexes.iter().chain(&self.whole_rows).find(is_alike) {
            Some(kept) => IndexTree { order, is_unique, tree: kept.tree.clone() },
            None => IndexTree::build(order, is_unique, &self.rows),
        }
    }

    /// Gives every row these further cells, without touching one. The schema that has their columns must follow.
    pub(crate) fn append_cells(&mut self, defaults: Vec<Value>) {
        let width = self.schema.columns.len();
        let earlier = (0..width).map(|column| self.padding.cell(&[], column).clone());
        self.padding = Padding(earlier.chain(defaults).collect());
        // Equal cells at the end of every row leave their order as it is.
        if let Some(index) = &mut self.whole_rows {
            index.order.columns = (0..self.padding.0.len()).collect();
        }
    }

    /// The rows that keep an index from being unique, in its order.
    pub(crate) fn duplicates(&self, index: usize) -> Vec<Duplicates> {
        let groups = self.indexes.get(index).map(IndexTree::duplicates).unwrap_or_default();
        let describe = groups.iter().map(|group| Duplicates {
            rows: group.iter().map(|entry| self.padding.complete(&entry.row)).collect(),
            second_seen: group.get(1).map_or(0, |entry| entry.id),
        });
        describe.collect()
    }
}
