//! A view fails because the publish changes a key that it reads.

use super::env_unset::{readers, restore};
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::listed;
use rehearsal_host::{Action, Call, Ending, EnvChange};
use rehearsal_session::Moment;
use std::collections::BTreeSet;

/// Restates a view's failure as the environment's doing, if the view passes once the keys that it read are left alone.
///
/// To have read a changed key is not enough: a view may read `MOTD`, and then panic over a missing row.
pub fn blame(case: &Case, call: &Call, mut failure: Finding) -> Finding {
    // The key that was read last is the nearest to the failure.
    let changed = |key: &str| case.report.env_changes.iter().find(|change| change.key == key);
    let mut suspects: Vec<&EnvChange> = call.env_read.iter().rev().filter_map(|read| changed(&read.key)).collect();
    let mut keys = BTreeSet::new();
    suspects.retain(|suspect| keys.insert(&suspect.key));
    let alone = suspects.iter().find(|&&suspect| case.is_trial || passes_without(case, call, &[suspect]));
    let culprits = match alone {
        Some(&culprit) => vec![culprit],
        None if suspects.len() > 1 && passes_without(case, call, &suspects) => suspects,
        None => return failure,
    };
    let deeds = culprits.iter().map(|change| format!("{} `{}`", verb(change), change.key));
    let diagnosis = &mut failure.diagnosis;
    diagnosis.code = "env-breaks-view".into();
    diagnosis.message = format!("The publish {}, which a view reads. {}", listed(deeds), diagnosis.message);
    let changes = culprits.iter().map(|change| Fact::new(format!("`{}`", change.key), transition(case, change)));
    let reads =
        culprits.iter().flat_map(|change| readers(case, &case.report.calls.iter().collect::<Vec<_>>(), &change.key));
    diagnosis.evidence.splice(..0, changes.chain(reads).collect::<Vec<_>>());
    failure.remedies.splice(..0, restore(case, &culprits));
    failure
}

fn passes_without(case: &Case, call: &Call, changes: &[&EnvChange]) -> bool {
    let Some(request) = restore(case, changes).and_then(|remedy| remedy.request) else { return false };
    let replayed = Moment::play(&case.before, Action::Publish(request.publish).into());
    replayed.report.calls.iter().all(|other| other.function != call.function || other.ending == Ending::Returned)
}

fn verb(change: &EnvChange) -> &'static str {
    match (&change.before, &change.after) {
        (_, None) => "unsets",
        (None, _) => "sets",
        _ => "changes",
    }
}

fn transition(case: &Case, change: &EnvChange) -> String {
    let state =
        |value: &Option<String>| value.as_ref().map_or("not set".into(), |value| case.value(&change.key, value));
    format!("{} before, {} after", state(&change.before), state(&change.after))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn the_key_is_restored_or_its_absence_tolerated() {
        let diagnoses = example("env-key-removed", &[]);
        check(
            &diagnoses,
            r#"
            env-breaks-view (lib.rs:16): The publish unsets `MOTD`, which a view reads. The view `banner`
              panicked: called `Option::unwrap()` on a `None` value. A publish runs every view that has been read,
              so it is rolled back.
            `MOTD`: "Welcome" before, not set after
            Read by (lib.rs:16): `banner`
            In (lib.rs:16): `banner`
            Fix: Leave `MOTD` as it is => UpdatePerformed
            Fix: Return no rows instead of panicking => UpdatePerformed
            - Readers see an empty view wherever it would have panicked.
            Fix: Use a default value instead of panicking => UpdatePerformed
            - A missing value reads as zero or as empty."#,
        );
        check_edit(&diagnoses, "ctx.env.MOTD()?;");
    }

    #[test]
    fn a_key_that_is_only_read_is_not_blamed() {
        let diagnoses = example(
            "view-panics",
            &[
                ("    let champion", "    let _ = ctx.env.MOTD();\n    let champion"),
                (
                    "#[spacetimedb::reducer]",
                    "#[spacetimedb::env]\npub struct Env { pub MOTD: Option<String> }\n#[spacetimedb::reducer]",
                ),
                ("\"v2\",", "\"v2\", env = { MOTD = \"hi\" },"),
            ],
        );
        check(
            &diagnoses,
            "
            view-panicked (lib.rs:22): The view `featured` panicked: no champion. A publish runs every view that has
              been read, so it is rolled back.
            In (lib.rs:22): `featured`
            Fix: Return no rows instead of panicking => UpdatePerformed
            - Readers see an empty view wherever it would have panicked.
            Fix: Keep the published `featured` => UpdatePerformed
            - Takes out your change to `featured`. Any other change goes ahead.",
        );
    }
}
