//! A publish that disconnects clients does not run the views that it keeps.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::{Finding, Remedy};
use crate::explain::preview::Preview;
use crate::explain::words::names;
use rehearsal_database::schema::ViewSchema;
use rehearsal_host::{Ending, Publish};
use std::collections::BTreeSet;

pub const CODE: &str = "view-stale";

/// Any key will do: the server stores one that is not declared.
const KEY: &str = "RERUN_VIEWS";

pub fn find(case: &Case, Preview { call, rows, stored }: &Preview) -> Option<Finding> {
    let stored = stored.as_ref().filter(|_| call.ending == Ending::Returned)?;
    let mut instances = case.instances_after().iter();
    let instance =
        instances.find(|it| (&it.view, &it.sender, &it.args) == (&call.function, &call.sender, &call.args))?;
    let read = call.tables_read.iter().map(|read| &read.table);
    let unfollowed: Vec<&String> = read.filter(|table| !instance.follows.contains(table)).collect();
    let harm = if !unfollowed.is_empty() {
        deaf_to(unfollowed)
    } else if rows.len() != stored.len() || !rows.scan().all(|row| stored.contains(&row)) {
        "keeps its old rows until the next write to what it read".into()
    } else {
        return None;
    };
    Some(warning(&call.function, &harm).at(run::definition(case, call)).facts(run::caller(call)).remedies(rerun(case)))
}

/// Goes by what the view read before the publish. To prove a remedy would be to run the view, so there is none.
pub fn find_untried(case: &Case, view: &ViewSchema) -> Option<Finding> {
    let [before, after] = [case.instances_before(), case.instances_after()].map(|instances| {
        instances.iter().filter(|it| *it.view == *view.name).flat_map(|it| &it.follows).collect::<BTreeSet<_>>()
    });
    let unfollowed: Vec<&String> = before.difference(&after).copied().collect();
    (!unfollowed.is_empty()).then(|| warning(&view.name, &deaf_to(unfollowed)).at(&view.at))
}

fn deaf_to(tables: Vec<&String>) -> String {
    format!("will not be updated by writes to {}", names(tables))
}

fn warning(view: &str, harm: &str) -> Finding {
    let message = format!("The view `{view}` {harm}, because a publish that disconnects clients runs no view.");
    Finding::warning(CODE, view, message)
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
        let remedy = Remedy { preparation: vec![case.step.action.clone()], ..remedy };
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
