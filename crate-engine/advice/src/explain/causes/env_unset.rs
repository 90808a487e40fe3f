//! The module reads a key that has no value.

use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::names;
use rehearsal_host::program::{Mention, Term, Usage};
use rehearsal_host::{Call, EnvChange};

const MOST_READERS: usize = 20;

pub fn find(case: &Case, calls: &[&Call]) -> Vec<Finding> {
    let declared = case.schema().into_iter().flat_map(|schema| &schema.environment);
    let unset = declared.filter(|key| case.after.environment().is_some_and(|stored| !stored.contains_key(&*key.name)));
    let findings = unset.filter_map(|key| {
        let readers = readers(case, calls, &key.name);
        let message =
            format!("The module reads `{}`, which is not set, so it gets {}.", key.name, case.spell(Term::Absent));
        let finding = Finding::warning("env-unset", &key.name, message).at_line(readers.first()?.place.clone());
        let change = case.report.env_changes.iter().find(|change| *change.key == *key.name);
        Some(finding.facts(readers).remedies(change.and_then(|change| restore(case, &[change]))))
    });
    findings.collect()
}

/// The first lines that read a key: those that ran in these calls, and then the others that the source has.
pub fn readers(case: &Case, calls: &[&Call], key: &str) -> Vec<Fact> {
    let seen = calls.iter().flat_map(|call| {
        let reads = call.env_read.iter().filter(|read| read.key == key);
        reads.map(|read| Fact::new("Read by", format!("`{}`", call.function)).placed(&read.at))
    });
    let mut facts: Vec<Fact> = Vec::new();
    for fact in seen {
        facts.extend((facts.len() < MOST_READERS && !facts.contains(&fact)).then_some(fact));
    }
    for Mention { function, at } in case.mentions(Usage::Key(key), MOST_READERS) {
        let fact = Fact::new("Read by", format!("`{function}`")).placed(&at);
        facts.extend(
            (facts.len() < MOST_READERS && facts.iter().all(|known| known.place != fact.place)).then_some(fact),
        );
    }
    facts
}

/// The same publish, but leaving these keys as they are.
pub fn restore(case: &Case, changes: &[&EnvChange]) -> Option<Remedy> {
    let keys = names(changes.iter().map(|change| &change.key));
    case.republish(format!("Leave {keys} as {}", if changes.len() == 1 { "it is" } else { "they are" }), |publish| {
        for EnvChange { key, before, .. } in changes {
            publish.unset_env.retain(|unset| unset != key);
            publish.env.remove(key);
            if let (Some(value), true) = (before, publish.replace_env || publish.delete_data) {
                publish.env.insert(key.clone(), value.clone());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn of_thousands_of_readers_only_the_first_are_listed() {
        let reads = "ctx.env.MOTD();\n".repeat(5_000);
        let module = format!(
            "#[spacetimedb::env] struct Env {{ MOTD: Option<String> }}
             #[spacetimedb::reducer(init)] fn init(ctx: &spacetimedb::ReducerContext) {{\n{reads}}}"
        );
        let diagnoses = diagnose_step(&format!("steps = [{{ publish = 'v1' }}]\nmodules.v1 = '''{module}'''"), 1);
        assert_eq!((&*diagnoses[0].code, diagnoses[0].evidence.len()), ("env-unset", 20));
    }

    #[test]
    fn a_key_that_is_read_and_not_set_is_a_warning() {
        let diagnoses = recorded("core/env-key-removed", 7);
        check(
            &diagnoses,
            "
            env-unset (lib.rs:16): The module reads `MOTD`, which is not set, so it gets `None`.
            Read by (lib.rs:16): `banner`
            Fix: Leave `MOTD` as it is => UpdatePerformed",
        );
    }
}
