//! A publish that disconnects clients does not run the views that it keeps.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::preview;
use crate::explain::remedy::Remedy;
use crate::explain::words::names;
use rehearsal_host::{Ending, Publish, Reading};

pub const CODE: &str = "view-stale";

/// Any key will do: the server stores one that is not declared.
const KEY: &str = "RERUN_VIEWS";

pub fn find(case: &Case, reading: &Reading) -> Option<Finding> {
    let (call, unfollowed) = (&reading.call, preview::unfollowed(reading));
    let harm = if call.ending != Ending::Returned {
        return None;
    } else if !unfollowed.is_empty() {
        format!("will not be updated by writes to {}", names(unfollowed))
    } else if preview::has_other_rows(reading) {
        "keeps its old rows until the next write to what it read".into()
    } else {
        return None;
    };
    let view = &call.function;
    let message = format!("The view `{view}` {harm}, because {}.", run::why_no_view_ran(case));
    let finding = Finding::warning(CODE, view, message).at(run::definition(case, call));
    Some(finding.facts(run::caller(case, call)).remedies(rerun(case)))
}

/// A change to the environment alone runs every view. Beside a new module, it does so only if one has read a key.
fn rerun(case: &Case) -> Vec<Remedy> {
    let last: Option<u32> = case.before.environment().and_then(|stored| stored.get(KEY)?.parse().ok());
    let value = last.unwrap_or(0).wrapping_add(1).to_string();
    let change = |publish: &mut Publish| drop(publish.env.insert(KEY.into(), value.clone()));
    let title = "Run the views by changing a key";
    let at_once = case.republish(title, change);
    let afterwards = case.republish(title, |publish| {
        *publish = Publish { module: publish.module.clone(), build: publish.build.clone(), ..Publish::default() };
        change(publish);
    });
    let afterwards = afterwards.map(|remedy| {
        let remedy = Remedy { preparation: vec![case.step.clone()], ..remedy };
        remedy.costing("Takes a second publish, and the view is stale until then.")
    });
    let remedies = at_once.into_iter().chain(afterwards);
    remedies.map(|remedy| remedy.costing(format!("Stores the key `{KEY}`, which nothing reads."))).collect()
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn a_second_publish_runs_the_view() {
        let diagnoses = example("view-stale", &[]);
        check(
            &diagnoses,
            "
            view-stale (lib.rs:25): The view `featured` will not be updated by writes to `player`, because a publish
              that disconnects clients runs no view.
            Fix: Run the views by changing a key => UpdatePerformed
            - Disconnects alice.
            - Takes a second publish, and the view is stale until then.
            - Stores the key `RERUN_VIEWS`, which nothing reads.",
        );
    }
}
