//! What the user's options add to a plan's runbook.

use super::bench::Bench;
use super::deployed::Deployed;
use super::{Decision, patch};
use crate::folder;
use rehearsal_engine::explain::Runbook;
use rehearsal_engine::scenario::Moment;
use std::path::{Path, PathBuf};

pub(super) fn text(bench: &Bench, decision: &Decision, moment: &Moment, patches: &[Option<PathBuf>]) -> String {
    let (arguments, base) = (bench.arguments, patch::base(&decision.module));
    let project = decision.module.path_from_here("..");
    let configured = || match &*folder::destinations(&project, &arguments.choice).ok()? {
        [only] => only.database.clone(),
        _ => None,
    };
    let pulled = if let Deployed::Snapshot(snapshot) = &bench.old { Some(snapshot.name.clone()) } else { None };
    let shown = |path: &Path| path.to_string_lossy().into_owned();
    let runbook = Runbook {
        database: arguments.choice.database.clone().or(pulled).or_else(configured),
        server: arguments.remote.server.clone(),
        layer: arguments.choice.layer.clone(),
        module_path: shown(&project),
        patch_base: Some(shown(&base)).filter(|base| !base.is_empty()),
        patches: patches.iter().map(|patch| patch.as_deref().map(shown)).collect(),
        rests_on: decision.answer.rests_on.clone(),
    };
    runbook.text(decision.way_through(), &moment.step)
}
