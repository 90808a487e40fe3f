//! Undo and redo. A change is kept as the whole workspace on its other side, so there is no code to reverse one.
//!
//! A new change after an undo does not drop what could have been redone. After A, B, undo and C, undoing goes back
//! through A, B and A again.

use super::Workspace;
use std::rc::Rc;

const MAX_CHANGES: usize = 300;
/// The most bytes of files that are kept only for undoing.
const MAX_BYTES: usize = 32 << 20;
/// Keystrokes are one change until there is a pause of this many milliseconds.
const PAUSE: f64 = 700.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// The next to undo is last.
    pub(super) done: Vec<Change>,
    /// The next to redo is last.
    pub(super) undone: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// It reads well after "Undo", as "typing in lib.rs" does.
    pub what: Rc<str>,
    pub is_typing: bool,
    pub(super) other_side: Rc<Workspace>,
}

/// The last keystroke, which the next one may join.
#[derive(Clone)]
pub(super) struct Keystroke {
    pub what: Rc<str>,
    pub time: f64,
}

impl Keystroke {
    pub fn follows(&self, last: &Self) -> bool {
        self.what == last.what && self.time - last.time < PAUSE
    }
}

impl Changes {
    pub fn next_undo(&self) -> Option<&Change> {
        self.done.last()
    }

    pub fn next_redo(&self) -> Option<&Change> {
        self.undone.last()
    }

    pub fn is_empty(&self) -> bool {
        self.done.is_empty() && self.undone.is_empty()
    }

    pub(super) fn record(&mut self, change: Change) {
        if !self.undone.is_empty() {
            let mut furthest = Workspace::clone(&change.other_side);
            while self.redo(&mut furthest).is_some() {}
            self.done.push(Change { what: "undoing".into(), is_typing: false, other_side: furthest.into() });
        }
        self.done.push(change);
        self.trim();
    }

    /// Gives the change that was undone, if there was one.
    pub(super) fn undo(&mut self, present: &mut Workspace) -> Option<Change> {
        cross(&mut self.done, &mut self.undone, present)
    }

    pub(super) fn redo(&mut self, present: &mut Workspace) -> Option<Change> {
        cross(&mut self.undone, &mut self.done, present)
    }

    /// Undoes the last change as if it had never been made.
    pub(super) fn retract(&mut self, present: &mut Workspace) {
        cross(&mut self.done, &mut Vec::new(), present);
    }

    /// Old typing is merged before anything is forgotten, so that an hour of it does not push out the removal of a file.
    fn trim(&mut self) {
        while self.done.len() > MAX_CHANGES || (self.done.len() > 1 && self.bytes() > MAX_BYTES) {
            let older_half = &self.done[..self.done.len() / 2];
            let run = older_half.windows(2).position(|pair| pair.iter().all(|change| change.is_typing));
            self.done.remove(run.map_or(0, |first| first + 1));
        }
    }

    /// Counts each text at the change that replaced it.
    fn bytes(&self) -> usize {
        let replaced = |pair: &[Change]| {
            let [old, new] = [&pair[0], &pair[1]].map(|change| &change.other_side.draft.source);
            let gone = old.files.iter().filter(|(path, text)| new.file(path).is_none_or(|it| !Rc::ptr_eq(it, text)));
            gone.map(|(_, text)| text.len()).sum::<usize>()
        };
        self.done.windows(2).map(replaced).sum()
    }
}

fn cross(from: &mut Vec<Change>, to: &mut Vec<Change>, present: &mut Workspace) -> Option<Change> {
    let change = from.pop()?;
    let left = std::mem::replace(present, Workspace::clone(&change.other_side));
    to.push(Change { other_side: left.into(), ..change.clone() });
    Some(change)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(changes: &mut Changes, present: &mut Workspace, text: &str, is_typing: bool) {
        changes.record(Change { what: "it".into(), is_typing, other_side: present.clone().into() });
        present.draft.source = text.into();
    }

    fn texts_undone(mut changes: Changes, mut present: Workspace) -> Vec<String> {
        let undo = || changes.undo(&mut present).map(|_| present.draft.source.files["lib.rs"].to_string());
        std::iter::from_fn(undo).collect()
    }

    #[test]
    fn a_change_after_an_undo_keeps_what_was_undone() {
        let (mut changes, mut present) = Default::default();
        write(&mut changes, &mut present, "A", false);
        write(&mut changes, &mut present, "B", false);
        changes.undo(&mut present);
        write(&mut changes, &mut present, "C", false);
        assert_eq!(texts_undone(changes, present), ["A", "B", "A", ""]);
    }

    #[test]
    fn long_typing_is_bounded_and_pushes_no_other_change_out() {
        for (padding, most) in [(0, MAX_CHANGES), (1 << 20, 33)] {
            let (mut changes, mut present) = Default::default();
            write(&mut changes, &mut present, "kept", false);
            for keystroke in 0..most + 50 {
                write(&mut changes, &mut present, &format!("{}{keystroke}", " ".repeat(padding)), true);
            }
            let texts = texts_undone(changes, present);
            assert_eq!(texts.len(), most + usize::from(padding > 0));
            assert_eq!(texts[texts.len() - 2..], ["kept", ""]);
        }
    }
}
