//! A plan as the files that `rehearse check --plan` writes.

use crate::errand::PlanRequest;
use rehearsal_engine::explain::{Runbook, patch, rehearsal_of};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::Session;
use std::collections::BTreeMap;

/// The session ends just before the diagnosed publish, or with it. A refused publish changes nothing, so either will do.
pub(super) fn files(
    PlanRequest { diagnosed, fix }: &PlanRequest,
    mut session: Session,
) -> Option<BTreeMap<String, String>> {
    let wanted = diagnosed.source.as_ref()?;
    session.define(&diagnosed.step.action.as_publish()?.module, wanted.clone().into());
    let moment = session.play(diagnosed.step.clone());

    let patches = patch::of_stages(fix, wanted, between);
    let runbook = Runbook {
        module_path: ".".into(),
        patches: patches.iter().map(|patch| patch.as_ref().map(|(name, _)| name.clone())).collect(),
        rests_on: "on the rows in the page".into(),
        ..Runbook::default()
    };
    let mut files = BTreeMap::from_iter(patches.into_iter().flatten());
    files.insert("README.md".into(), runbook.text(Some(fix), &diagnosed.step));
    files.extend(rehearsal_of(&moment, Some(fix)).and_then(|it| Some(("plan.toml".into(), it.to_toml().ok()?))));
    Some(files)
}

fn between(before: &Source, after: &Source) -> String {
    let changed =
        after.files.iter().filter_map(|(file, new)| Some((file, before.file(file).filter(|old| *old != new)?, new)));
    changed.map(|(file, old, new)| patch::unified(&format!("src/{file}"), old, new)).collect()
}
