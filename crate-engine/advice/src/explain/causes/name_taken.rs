//! The module is valid, and a name in it is refused only when the server enters it in its own tables.

use crate::explain::finding::Finding;
use rehearsal_database::migrate::{Clash, ClashKind};

pub fn find(Clash { kind, name, at }: &Clash) -> Finding {
    let message = match kind {
        ClashKind::SystemTable => format!("`{name}` is one of the server's own tables. Give the view another name."),
        ClashKind::Column { owner } => format!(
            "Two columns of `{owner}` are both called `{name}`, once the server has put their names in snake case. \
             Rename one."
        ),
        ClashKind::Accessor { holder } => format!(
            "The database knows `{holder}` by the accessor `{name}`. A table frees its accessor in a publish of its \
             own, and a view keeps its first one until it is removed. Choose another accessor, or free this one first."
        ),
        ClashKind::IndexSource { holder } => format!(
            "An index of `{holder}` is still known as `{name}`, which is made from that table's old accessor. Change \
             the accessor of `{holder}` in a publish of its own first."
        ),
    };
    Finding::error("name-taken", name, message).at(at)
}
