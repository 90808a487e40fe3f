//! A view fails because the publish changes a key that it reads.

use super::env_unset::{readers, restore};
use super::run;
use crate::explain::Fact;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::words::{brief, listed};
use crate::host::{Action, Call, Ending, EnvChange};
use crate::scenario::Moment;

/// Restates a view's failure as the environment's doing, if it is.
pub fn blame(case: &Case, call: &Call, mut failure: Finding) -> Finding {
    // The key that was read last is the nearest to the failure.
    let changed = |key: &str| case.report.env_changes.iter().find(|change| change.key == key);
    let mut suspects: Vec<&EnvChange> = call.env_read.iter().rev().filter_map(|read| changed(&read.key)).collect();
    suspects.dedup();
    let alone = suspects.iter().find(|&&suspect| case.is_trial || passes_without(case, call, &[suspect]));
    let culprits = match alone {
        Some(&culprit) => vec![culprit],
        None if suspects.len() > 1 && passes_without(case, call, &suspects) => suspects,
        None => return failure,
    };
    let deeds = culprits.iter().map(|change| format!("{} `{}`", verb(change), change.key));
    let diagnosis = &mut failure.diagnosis;
    diagnosis.code = "env-breaks-view".into();
    diagnosis.message = format!(
        "The publish {}, which the view `{}` reads. {}",
        listed(deeds),
        call.function,
        diagnosis.message.replacen(&run::subject(call), "The view", 1),
    );
    let changes = culprits.iter().map(|change| Fact::new(format!("`{}`", change.key), transition(change)));
    let reads =
        culprits.iter().flat_map(|change| readers(case, &case.report.calls.iter().collect::<Vec<_>>(), &change.key));
    diagnosis.evidence.splice(..0, changes.chain(reads).collect::<Vec<_>>());
    failure.remedies.splice(..0, restore(case, &culprits));
    failure
}

fn passes_without(case: &Case, call: &Call, changes: &[&EnvChange]) -> bool {
    let Some(publish) = restore(case, changes).and_then(|remedy| remedy.publish) else { return false };
    let replayed = Moment::play(&case.before, Action::Publish(publish).into());
    replayed.report.calls.iter().all(|other| other.function != call.function || other.ending == Ending::Returned)
}

fn verb(change: &EnvChange) -> &'static str {
    match (&change.before, &change.after) {
        (_, None) => "unsets",
        (None, _) => "sets",
        _ => "changes",
    }
}

fn transition(change: &EnvChange) -> String {
    let state =
        |value: &Option<String>| value.as_ref().map_or("not set".into(), |value| format!("\"{}\"", brief(value)));
    format!("was {}, and would be {}", state(&change.before), state(&change.after))
}
