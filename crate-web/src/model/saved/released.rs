//! Work as release 0.1 saved it: a timeline, and the rest of one workspace.
//!
//! Its steps carry no marks, so they are marked as those of a file are.

use super::reading::Result;
use crate::model::{Draft, Work, Workspace};
use crate::protocol::Entry;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Deserialize)]
struct Rest {
    title: String,
    cursor: usize,
    draft: Entry,
    privacy: Privacy,
}

#[derive(Deserialize)]
struct Privacy {
    hidden: BTreeSet<String>,
}

/// Fails if either text is damaged.
pub fn read_released(timeline: &str, rest: &str) -> Result<Work> {
    let Rest { title, cursor, draft, privacy } = serde_json::from_str(rest)?;
    let timeline: Vec<Rc<Entry>> = serde_json::from_str(timeline)?;
    let draft = Draft::of(&draft).ok_or("its draft is not a publish")?;
    let mut workspace =
        Workspace { title, cursor: cursor.min(timeline.len()), timeline, draft, ..Workspace::default() };
    workspace.mark_received();
    Ok(Work { workspace, hidden: privacy.hidden, ..Work::default() })
}
