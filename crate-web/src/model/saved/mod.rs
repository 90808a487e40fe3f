//! The form in which work is saved, in the browser and in a backup.
//!
//! Work is a tree of shared values: hundreds of workspaces hold the same steps, and the same texts of files. It is
//! written as that tree. Each shared value is a numbered [`Part`], which is written once, and a [`Head`] names the parts
//! at the top. A keystroke then writes one file's text and the head, however many rows the timeline holds.

mod reading;
mod released;

pub use reading::{read, read_backup};
pub use released::read_released;

use super::{Change, Draft, Work, Workspace};
use crate::protocol::Entry;
use rehearsal_engine::privacy::shareable;
use rehearsal_engine::scenario::{Marks, Scenario, Step};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Format 1 is the one that [`read_released`] reads.
const FORMAT: u32 = 2;

pub type Number = u32;

#[derive(Serialize, Deserialize)]
struct Head {
    format: u32,
    present: SavedWorkspace,
    done: Vec<SavedChange>,
    undone: Vec<SavedChange>,
    hidden: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Text(Rc<str>),
    Entry(SavedEntry),
    Branch(SavedBranch),
    Workspace(SavedWorkspace),
}

#[derive(Serialize, Deserialize)]
struct SavedChange(Rc<str>, bool, Number);

#[derive(Serialize, Deserialize)]
struct SavedEntry {
    step: Box<Step>,
    files: Option<Vec<(String, Number)>>,
}

#[derive(Serialize, Deserialize)]
struct SavedBranch {
    timeline: Vec<Number>,
    draft: SavedEntry,
}

#[derive(Serialize, Deserialize)]
struct SavedWorkspace {
    title: String,
    line: SavedBranch,
    cursor: usize,
    branches: Vec<Number>,
    sent: Option<usize>,
}

/// What a store must do to catch up. The head and each part are one line of JSON.
#[derive(Default)]
pub struct Update {
    pub head: String,
    pub new: Vec<(Number, String)>,
    pub gone: Vec<Number>,
}

/// Knows which values a store already holds, by their addresses.
#[derive(Clone, Default)]
pub struct Ledger {
    held: BTreeMap<usize, Held>,
    next: Number,
    /// The private data that is not written.
    withheld: Marks,
}

#[derive(Clone)]
struct Held {
    number: Number,
    /// It holds a `Weak`, which also keeps any other value from getting the same address.
    is_alive: Rc<dyn Fn() -> bool>,
}

/// All of the work as one text: the head, and then a part on each line.
pub fn backup(work: &Work) -> String {
    let Update { head, new, .. } = Ledger::default().update(work);
    new.iter().fold(head + "\n", |text, (_, part)| text + part + "\n")
}

impl Ledger {
    /// Gives what has changed since the last update, and takes it that the store will hold that.
    pub fn update(&mut self, Work { workspace, changes, hidden }: &Work) -> Update {
        let gone = self.held.extract_if(.., |_, held| !(held.is_alive)()).map(|(_, held)| held.number).collect();
        let mut writer = Writer { ledger: self, new: Vec::new() };
        let head = Head {
            format: FORMAT,
            present: writer.workspace(workspace),
            done: writer.changes(&changes.done),
            undone: writer.changes(&changes.undone),
            hidden: hidden.clone(),
        };
        Update { head: json(&head), new: writer.new, gone }
    }

    /// Leaves this data out from now on. If that is a change, the next update writes everything again.
    pub fn withhold(&mut self, marks: &Marks) {
        if self.withheld != *marks {
            self.held.values_mut().for_each(|held| held.is_alive = Rc::new(|| false));
            self.withheld = marks.clone();
        }
    }

    /// A step as it is written: as it would be shared, by someone who agreed to all but what is withheld.
    fn without_withheld(&self, step: &Step) -> Step {
        let (Marks { keys, tables }, withheld) = (&step.private, &self.withheld);
        let consent = Marks { keys: keys - &withheld.keys, tables: tables - &withheld.tables };
        let mut alone = shareable(&Scenario { steps: vec![step.clone()], ..Scenario::default() }, &consent);
        alone.steps.swap_remove(0)
    }

    fn hold<T: ?Sized + 'static>(&mut self, value: &Rc<T>, number: Number) {
        let weak = Rc::downgrade(value);
        self.held.insert(Rc::as_ptr(value).addr(), Held { number, is_alive: Rc::new(move || weak.strong_count() > 0) });
    }
}

struct Writer<'a> {
    ledger: &'a mut Ledger,
    new: Vec<(Number, String)>,
}

impl Writer<'_> {
    /// A part is numbered after those that it names, so that a reader meets them first.
    fn part<T: ?Sized + 'static>(&mut self, value: &Rc<T>, write: impl FnOnce(&mut Self) -> Part) -> Number {
        if let Some(held) = self.ledger.held.get(&Rc::as_ptr(value).addr()) {
            return held.number;
        }
        let part = write(self);
        let number = self.ledger.next;
        self.ledger.next += 1;
        self.ledger.hold(value, number);
        self.new.push((number, json(&(number, part))));
        number
    }

    fn changes(&mut self, changes: &[Change]) -> Vec<SavedChange> {
        let change = |Change { what, is_typing, other_side }: &Change| {
            SavedChange(what.clone(), *is_typing, self.part(other_side, |it| Part::Workspace(it.workspace(other_side))))
        };
        changes.iter().map(change).collect()
    }

    fn workspace(
        &mut self,
        Workspace { title, timeline, cursor, draft, branches, sent }: &Workspace,
    ) -> SavedWorkspace {
        let line = self.branch(timeline, draft);
        let branches =
            branches.iter().map(|it| self.part(it, |writer| Part::Branch(writer.branch(&it.timeline, &it.draft))));
        SavedWorkspace { title: title.clone(), line, cursor: *cursor, branches: branches.collect(), sent: *sent }
    }

    fn branch(&mut self, timeline: &[Rc<Entry>], draft: &Draft) -> SavedBranch {
        let timeline = timeline.iter().map(|entry| self.part(entry, |writer| Part::Entry(writer.entry(entry))));
        SavedBranch { timeline: timeline.collect(), draft: self.entry(&draft.clone().into()) }
    }

    fn entry(&mut self, Entry { step, source }: &Entry) -> SavedEntry {
        let mut file =
            |(path, text): (&String, &Rc<str>)| (path.clone(), self.part(text, |_| Part::Text(text.clone())));
        let files = source.as_ref().map(|source| source.files.iter().map(&mut file).collect());
        SavedEntry { step: self.ledger.without_withheld(step).into(), files }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("work is plain data")
}
