//! Some rows of a large table.

use crate::replica::Replica;
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::Value;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Reply<'a> {
    #[serde(borrow)]
    rows: Vec<&'a RawValue>,
}

/// `None` if the table has no more than `most` rows. It is then better copied whole, since SQL gives each table at
/// another moment, and gives `null` for NaN and the infinities. A row with one of those is left out of a sample.
pub(crate) fn of(table: &TableSchema, most: u32, reply: &str) -> Result<Option<Replica>, String> {
    let [Reply { rows }] =
        serde_json::from_str(reply).map_err(|_| format!("the server's sample of `{}` is garbled", table.name))?;
    if rows.len() <= most as usize {
        return Ok(None);
    }
    let ty = Column::row_type(&table.columns);
    let mut sample = Replica::default();
    for row in rows.iter().filter_map(|row| Value::from_json(&ty, row.get()).ok()).take(most as usize) {
        let mut bytes = Vec::new();
        row.encode(&ty, &mut bytes);
        sample.insert(&[&bytes]);
    }
    Ok(Some(sample))
}
