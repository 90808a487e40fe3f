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

    #[test]
    fn of_many_subscriptions_only_the_first_are_listed() {
        let module = |index: &str| format!("#[table(accessor = lamp, public)] pub struct Lamp {{ {index} room: u32 }}");
        let subscribe = |room| format!("{{ subscribe = 'SELECT * FROM lamp WHERE room = {room}', as = 'c{room}' }},");
        let steps =
            format!("{{ publish = 'v1' }}, {} {{ publish = 'v2' }}", (0..100).map(subscribe).collect::<String>());
        let diagnosis = played(&steps, &[&module("#[index(btree)]"), &module("")]).remove(0);
        assert!(diagnosis.message.starts_with("100 live subscriptions"), "{}", diagnosis.message);
        assert_eq!((diagnosis.evidence.len(), &*diagnosis.evidence[40].text), (41, "60 more lines"));
    }
}
