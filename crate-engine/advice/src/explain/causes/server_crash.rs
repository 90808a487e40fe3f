//! The server accepts the module, and then cannot handle it.

use crate::explain::finding::Finding;
use rehearsal_database::migrate::{Crash, Recursion};

const CODE: &str = "server-crash";

pub fn find(crash: &Crash) -> Finding {
    match crash {
        Crash::StoresRecursion(recursion) | Crash::ComparesRecursion { recursion, .. } => recursive_type(recursion),
        Crash::LargeDirectKey { table, index, at } => {
            let message = format!(
                "`{table}` has a key above 4,294,967,295, and the server crashes when it builds the direct index \
                 `{index}` over one. Use a btree index."
            );
            Finding::error(CODE, index, message).at(at)
        }
        Crash::RetypedIndex { table, column, .. } => {
            let message = format!(
                "`{table}.{}` changes type and starts to count up in one publish, and the server crashes when it \
                 searches the old index by the new type. Give the column another name, and no index until a later \
                 publish.",
                column.name
            );
            Finding::error(CODE, table, message).at(&column.at)
        }
        Crash::PartChangesTable { part, at } => {
            let message = format!(
                "The name `{part}` passes from one table to another, and the server crashes when it looks for a table \
                 that is not there by then. Give the new one another name."
            );
            Finding::error(CODE, part, message).at(at)
        }
    }
}

pub fn recursive_type(Recursion { owner, column, ty, .. }: &Recursion) -> Finding {
    let message = format!(
        "`{}` of `{owner}` holds the type `{ty}`, which contains itself. The server can neither store such a type nor \
         compare it in a plan. Keep the parts in rows of their own, and refer to them by key.",
        column.name
    );
    Finding::error("recursive-type", ty, message).at(&column.at)
}
