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
    /// Takes on a schema whose columns fit the rows, and gets ready for writes.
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
        let is_unique = |columns: &[usize]| matches!(columns, [column] if schema.is_unique(*column));
        self.indexes = schema
            .indexes
            .iter()
            .map(|it| self.index_in(self.order_by(&schema, &it.columns), is_unique(&it.columns)))
            .collect();
        let next = |sequence| self.schema.sequences.iter().zip(&self.sequences).find(|(old, _)| *old == sequence);
        self.sequences = schema.sequences.iter().map(|sequence| next(sequence).map_or(1, |(_, next)| *next)).collect();
        self.schema = schema;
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
