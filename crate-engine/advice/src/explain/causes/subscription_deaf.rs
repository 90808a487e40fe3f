//! A publish removes an index and keeps its clients, whose subscriptions go on looking in that index.

use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::count;
use rehearsal_database::sql::Health;
use std::collections::BTreeSet;

pub const CODE: &str = "subscription-deaf";

pub fn warn(case: &Case) -> Option<Finding> {
    let known: BTreeSet<_> = case.before.harmed_subscriptions().collect();
    let harmed: Vec<_> = case.after.harmed_subscriptions().filter(|harm| !known.contains(harm)).collect();
    let will = if harmed.iter().all(|(.., health)| *health == Health::Deaf) { "will" } else { "may" };
    let message = format!(
        "{} {will} get no more updates, because the publish removes an index and does not disconnect clients.",
        count(harmed.len(), "live subscription")
    );
    let facts = harmed.iter().map(|(client, sql, _)| Fact::new(case.client(client), format!("`{}`", case.cell(sql))));
    (!harmed.is_empty()).then(|| Finding::warning(CODE, "", message).facts(facts))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn only_the_subscription_that_used_the_index_is_named() {
        check(
            &recorded("migrate/index-removed-under-a-subscriber", 6),
            "
            subscription-deaf: 1 live subscription will get no more updates, because the publish removes an index and
              does not disconnect clients.
            alice: `SELECT * FROM lamp WHERE room = 1`",
        );
    }
}
