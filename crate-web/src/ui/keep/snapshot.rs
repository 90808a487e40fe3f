//! Starts the work from a snapshot, and says that its rows are not saved.

use super::open::Opened;
use crate::model::{Message, Workspace};
use crate::ui::Ui;
use crate::ui::browser::Files;
use crate::ui::controls::button;
use crate::ui::text::{Tone, banner};
use crate::wording::sentence;
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::program::Artifact;
use rehearsal_engine::project::paths;
use yew::prelude::*;

/// The folders among these files that are snapshots.
pub(super) fn snapshots_in(files: &Files) -> Vec<String> {
    let all = files.paths();
    let manifests = all.iter().filter(|path| paths::file_name(path) == Snapshot::MANIFEST);
    let folders = manifests.map(|path| paths::parent(path).to_owned());
    folders.filter(|folder| all.contains(&paths::join(folder, Artifact::DESCRIPTION_FILE))).collect()
}

pub(super) async fn read(ui: Ui, files: Files, folder: String) -> Result<Opened, String> {
    let inside: Vec<String> = files.paths().into_iter().filter(|path| paths::parent(path) == folder).collect();
    let contents = files.read_bytes(inside.clone()).await?;
    let snapshot = Snapshot::from_files(|name| {
        let position = inside.iter().position(|path| paths::file_name(path) == name);
        position
            .and_then(|position| contents.get(position).cloned())
            .ok_or_else(|| format!("the snapshot lacks {name}"))
    });
    open_snapshot(&ui, snapshot.map_err(|cause| sentence(&format!("this cannot be opened: {cause}")))?);
    Ok(Opened::Done)
}

pub(super) fn open_snapshot(ui: &Ui, snapshot: Snapshot) {
    ui.send(Message::Open(Workspace::adopting(snapshot).into()));
}

pub(super) fn reminder(ui: &Ui) -> Option<Html> {
    let text =
        "The pulled rows and values are not saved in this browser, so a reload leaves them out. Your edits are saved.";
    (!ui.unsaved.is_empty())
        .then(|| banner(Tone::Plain, text, button("Save them too", ui.on_click(Message::SavePulled))))
}
