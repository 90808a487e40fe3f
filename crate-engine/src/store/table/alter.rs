//! Changing a table's schema under its rows.

use super::Table;
use crate::schema::TableSchema;
use crate::store::index::{IndexTree, Order};
use crate::store::rows::Padding;
use crate::value::{Row, Value};
use std::rc::Rc;

/// Rows that share a key.
pub(crate) struct Duplicates {
    /// The oldest first.
    pub rows: Vec<Row>,
    /// Where a scan of the table meets the second of them.
    pub second_seen: u64,
}

impl Table {
    /// Takes on a schema whose columns fit the rows. It keeps the indexes that it can, builds the others without
    /// checking that they are unique, and starts new sequences at 1.
    pub(crate) fn adopt(&mut self, schema: Rc<TableSchema>) {
        let old: Vec<IndexTree> = self.indexes.drain(..).chain(self.whole_rows.take()).collect();
        let index = |columns: &[usize], is_unique| {
            let first = schema.project(columns).next().map(|column| &column.ty);
            let order = Order::new(columns.into(), first, self.padding.clone());
            match old.iter().find(|index| *index.order.columns == *columns) {
                Some(kept) => IndexTree { order, is_unique, tree: kept.tree.clone() },
                None => IndexTree::build(order, is_unique, &self.rows),
            }
        };
        let is_unique = |columns: &[usize]| matches!(columns, [column] if schema.is_unique(*column));
        self.indexes = schema.indexes.iter().map(|it| index(&it.columns, is_unique(&it.columns))).collect();
        if !self.indexes.iter().any(|index| index.is_unique) {
            self.whole_rows = Some(index(&Vec::from_iter(0..schema.columns.len()), true));
        }

        let next = |sequence| self.schema.sequences.iter().zip(&self.sequences).find(|(old, _)| *old == sequence);
        self.sequences = schema.sequences.iter().map(|sequence| next(sequence).map_or(1, |(_, next)| *next)).collect();
        self.schema = schema;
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
