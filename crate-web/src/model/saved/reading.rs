//! From saved parts back to work that shares its values as it did.

use super::{FORMAT, Head, Ledger, Number, Part, SavedBranch, SavedChange, SavedEntry, SavedWorkspace};
use crate::model::{Branch, Change, Changes, Draft, Work, Workspace};
use crate::protocol::Entry;
use serde::Deserialize;
use std::any::Any;
use std::collections::BTreeMap;
use std::error::Error;
use std::rc::Rc;

pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Read first and alone, since the rest of a newer head may have another shape.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// Reads what [`backup`](super::backup) wrote. It fails as [`read`] does.
pub fn read_backup(text: &str) -> Result<Work> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    Ok(read(lines.next().ok_or("it is empty")?, &mut lines)?.0)
}

/// Reads a head and its parts, which come in the order of their numbers. The ledger knows that the store holds them.
///
/// Fails if the format is newer, or if a part is missing or damaged.
pub fn read(head: &str, parts: &mut dyn Iterator<Item = &str>) -> Result<(Work, Ledger)> {
    let Header { format } = serde_json::from_str(head)?;
    if format > FORMAT {
        return Err(format!("it has format {format}, and needs a newer Rehearsal").into());
    }
    let mut reader = Reader::default();
    for part in parts {
        let (number, part) = serde_json::from_str(part)?;
        reader.add(number, part)?;
    }
    let Head { present, done, undone, hidden, .. } = serde_json::from_str(head)?;
    let changes = Changes { done: reader.changes(done)?, undone: reader.changes(undone)? };
    Ok((Work { workspace: reader.workspace(present)?, changes, hidden }, reader.ledger))
}

#[derive(Default)]
struct Reader {
    /// Each is an `Rc` of what the part holds.
    values: BTreeMap<Number, Box<dyn Any>>,
    ledger: Ledger,
}

impl Reader {
    fn add(&mut self, number: Number, part: Part) -> Result<()> {
        match part {
            Part::Text(text) => self.keep(number, text),
            Part::Entry(entry) => self.keep(number, Rc::new(self.entry(entry)?)),
            Part::Branch(branch) => self.keep(number, Rc::new(self.branch(branch)?)),
            Part::Workspace(workspace) => self.keep(number, Rc::new(self.workspace(workspace)?)),
        }
        Ok(())
    }

    fn keep<T: ?Sized + 'static>(&mut self, number: Number, value: Rc<T>) {
        self.ledger.hold(&value, number);
        self.ledger.next = number.saturating_add(1);
        self.values.insert(number, Box::new(value));
    }

    fn get<T: ?Sized + 'static>(&self, number: Number) -> Result<Rc<T>> {
        let value = self.values.get(&number).and_then(|value| value.downcast_ref::<Rc<T>>());
        Ok(value.ok_or_else(|| format!("its part {number} is missing"))?.clone())
    }

    fn changes(&self, changes: Vec<SavedChange>) -> Result<Vec<Change>> {
        let change = |SavedChange(what, is_typing, side)| Ok(Change { what, is_typing, other_side: self.get(side)? });
        changes.into_iter().map(change).collect()
    }

    fn workspace(&self, SavedWorkspace { title, line, cursor, branches, sent }: SavedWorkspace) -> Result<Workspace> {
        let Branch { timeline, draft } = self.branch(line)?;
        let branches = branches.into_iter().map(|number| self.get(number)).collect::<Result<_>>()?;
        Ok(Workspace { title, cursor: cursor.min(timeline.len()), timeline, draft, branches, sent })
    }

    fn branch(&self, SavedBranch { timeline, draft }: SavedBranch) -> Result<Branch> {
        let timeline = timeline.into_iter().map(|number| self.get(number)).collect::<Result<_>>()?;
        Ok(Branch { timeline, draft: Draft::of(&self.entry(draft)?).ok_or("its draft is not a publish")? })
    }

    fn entry(&self, SavedEntry { step, files }: SavedEntry) -> Result<Entry> {
        let file = |(path, number): (String, Number)| Ok((path, self.get::<str>(number)?));
        let source = files.map(|files| files.into_iter().map(file).collect::<Result<_>>()).transpose()?;
        Ok(Entry { step: *step, source })
    }
}
