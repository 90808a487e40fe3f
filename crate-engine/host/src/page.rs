//! A few rows of a table or a view, for showing.

use super::{Cells, Server};
use crate::state::SystemTable;
use rehearsal_database::data::{field_text, row_to_json};
use rehearsal_database::schema::TableSchema;
use rehearsal_database::store::Table;
use rehearsal_database::value::Row;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Asks for some rows of a table, or of a view as it is materialized.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageRequest {
    pub table: String,
    /// For a view, a position among its instances in the description. `None` gives the rows of them all.
    pub instance: Option<usize>,
    pub sort_by: Option<usize>,
    pub descending: bool,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    pub columns: Vec<String>,
    pub rows: Vec<Cells>,
    /// The same rows as an [`Edit`](super::Edit) names them.
    pub json: Vec<String>,
    /// The same rows, with each value as a person would type it.
    pub fields: Vec<Cells>,
    pub total: usize,
}

impl Server {
    /// Looks at rows without running a view. `None` if there is no such table or view.
    pub fn page(&self, request: &PageRequest) -> Option<Page> {
        let (schema, tables) = self.tables_named(&request.table, request.instance)?;
        let all = tables.iter().flat_map(Table::scan);
        let rows: Vec<Row> = match request.sort_by {
            None => all.skip(request.offset).take(request.limit).collect(),
            Some(column) => {
                let mut sorted: Vec<Row> = all.collect();
                sorted.sort_by(|a, b| {
                    let order = a.get(column).cmp(&b.get(column));
                    if request.descending { order.reverse() } else { order }
                });
                sorted.into_iter().skip(request.offset).take(request.limit).collect()
            }
        };
        let fields = |row: &Row| row.iter().zip(&schema.columns).map(|(cell, it)| field_text(cell, &it.ty)).collect();
        Some(Page {
            columns: schema.columns.iter().map(|column| column.name.to_string()).collect(),
            rows: rows.iter().map(|row| schema.cells(row)).collect(),
            json: rows.iter().map(|row| row_to_json(row, &schema.columns)).collect(),
            fields: rows.iter().map(fields).collect(),
            total: tables.iter().map(Table::len).sum(),
        })
    }

    /// A table, or the instances of a view as they are materialized: all of them, or the one at a position.
    pub fn tables_named(&self, name: &str, instance: Option<usize>) -> Option<(Rc<TableSchema>, Vec<Table>)> {
        let database = self.database.as_ref()?;
        if let Some(backing) = database.views.catalog.backings().find(|backing| backing.answers_to(name)) {
            let instances = database.views.materialized_of(backing.view_id).enumerate();
            let chosen = instances.filter(|(position, _)| instance.is_none_or(|wanted| wanted == *position));
            return Some((backing.schema.clone(), chosen.map(|(_, (_, instance))| instance.rows.clone()).collect()));
        }
        let table =
            database.store.named(name).cloned().or_else(|| Some(database.system_rows(SystemTable::named(name)?)))?;
        Some((table.schema().clone(), vec![table]))
    }
}
