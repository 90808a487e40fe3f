//! A reducer is marked to run at each update. The SDK accepts the mark, and the server never hears of it.

use crate::explain::case::Case;
use crate::explain::finding::Finding;
use rehearsal_host::program::{Mention, Usage};

const MOST_REDUCERS: usize = 10;

pub fn warn(case: &Case) -> Vec<Finding> {
    let finding = |Mention { function, at }| {
        let message = format!(
            "`{function}` is marked `update`, but no publish ever runs it. To the server it is an ordinary reducer, \
             which any client may call. Call it yourself after the publish."
        );
        Finding::warning("update-reducer", function, message).at(&at)
    };
    case.mentions(Usage::UpdateHook, MOST_REDUCERS).into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_mark_is_placed() {
        check(
            &recorded("reports/update-reducer-never-runs", 2),
            "
            update-reducer (lib.rs:6): `reseed` is marked `update`, but no publish ever runs it. To the server it is an
              ordinary reducer, which any client may call. Call it yourself after the publish.",
        );
    }
}
