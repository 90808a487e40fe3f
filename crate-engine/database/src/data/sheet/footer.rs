//! The count of rows that a dump gives for itself. It shows when a terminal or a copy has cut the dump short.

use crate::data::DataError;

/// The number in a line such as `(900 rows)`.
pub fn count(line: &str) -> Option<u64> {
    let (count, _) = line.trim().strip_prefix('(')?.split_once(" row")?;
    count.replace(',', "").parse().ok()
}

pub fn check(counted: u64, held: usize) -> Result<(), DataError> {
    if counted == held as u64 {
        return Ok(());
    }
    let rows = if counted == 1 { "row" } else { "rows" };
    Err(DataError::new(format!(
        "the file counts {counted} {rows} and holds {held}; save it again whole, or delete the count if that is meant"
    )))
}
