//! Taking in the rows of a real database, which stay in their bytes until something reads them.

use super::Table;
use crate::schema::TableSchema;
use crate::store::index::IndexTree;
use crate::store::tree::{Entry, Tree};
use crate::value::bsatn::Reader;
use std::rc::Rc;

impl Table {
    /// A table of the `count` rows that stand one after another in BSATN. `None` if the bytes are not just that.
    ///
    /// The server has kept their unique columns unique, so that is not checked again.
    pub fn of_bsatn(schema: Rc<TableSchema>, bytes: Rc<[u8]>, count: usize) -> Option<Table> {
        let mut reader = Reader::new(&bytes);
        (0..count).try_for_each(|_| schema.types().try_for_each(|ty| reader.skip(ty))).ok()?;
        reader.is_at_end().then_some(())?;

        let mut table = Table { len: count, next_row_id: count as u64, ..Table::new(schema.clone()) };
        table.rows = Tree::deferred(move || {
            let mut reader = Reader::new(&bytes);
            let entry = |id| Some(Entry { rank: 0, id, row: reader.row(schema.types()).ok()? });
            Vec::from_iter((0..count as u64).map_while(entry))
        });
        let rows = table.rows.clone();
        table.all_indexes().for_each(|index| *index = IndexTree::build(index.order.clone(), index.is_unique, &rows));
        Some(table)
    }
}
