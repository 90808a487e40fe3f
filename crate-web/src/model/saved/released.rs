//! Work as release 0.1 saved it: a timeline, and the rest of one workspace.
//!
//! Its steps carry no marks. It listed what was public instead, so each other step is marked here as if it were new.

use super::reading::Result;
use crate::model::{Draft, Work, Workspace};
use crate::protocol::Entry;
use rehearsal_engine::host::Action;
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Deserialize)]
struct Rest {
    title: String,
    cursor: usize,
    draft: Entry,
    privacy: Public,
}

#[derive(Deserialize)]
struct Public {
    /// The keys and values that came with the example, link or file.
    given_values: Vec<(String, String)>,
    /// How many steps at the start of the timeline came with it.
    given_steps: usize,
    hidden: BTreeSet<String>,
}

/// Fails if either text is damaged.
pub fn read_released(timeline: &str, rest: &str) -> Result<Work> {
    let Rest { title, cursor, draft, privacy } = serde_json::from_str(rest)?;
    let mut workspace = Workspace { title, ..Workspace::default() };
    for entry in serde_json::from_str::<Vec<Entry>>(timeline)? {
        let mut entry = privacy.with_keys_marked(entry);
        if workspace.cursor >= privacy.given_steps {
            entry.step = workspace.marked(entry.step);
        }
        workspace.timeline.push(entry.into());
        workspace.cursor += 1;
    }
    workspace.cursor = workspace.cursor.min(cursor);
    workspace.draft = Draft::of(&privacy.with_keys_marked(draft)).ok_or("its draft is not a publish")?;
    Ok(Work { workspace, hidden: privacy.hidden, ..Work::default() })
}

impl Public {
    fn with_keys_marked(&self, mut entry: Entry) -> Entry {
        if let Action::Publish(publish) = &entry.step.action {
            let values = publish.env.iter().chain(&publish.build.env).map(|(key, value)| (key.clone(), value.clone()));
            entry.step.private.keys.extend(values.filter(|it| !self.given_values.contains(it)).map(|(key, _)| key));
        }
        entry
    }
}
