//! Visits all that some values hold, each shared part once.

use super::{Root, Val};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The sizes are those of wasm32 everywhere, so that the memory limit falls at the same point.
const VALUE_BYTES: usize = 16;
const ALLOCATION_BYTES: usize = 24;

impl Val {
    /// The address of a value's allocation and how many values share it. `None` for one that is small and holds no
    /// others.
    pub(super) fn allocation(&self) -> Option<(*const (), usize)> {
        fn of<T: ?Sized>(shared: &Rc<T>) -> Option<(*const (), usize)> {
            Some((Rc::as_ptr(shared).cast(), Rc::strong_count(shared)))
        }
        match self {
            Val::Str(text) => of(text),
            Val::List(items) => of(items),
            Val::Window(window) => of(window),
            Val::Record(_, fields) => of(fields.shared()),
            Val::Place(place) => of(place),
            Val::Cell(cell) => of(cell),
            _ => None,
        }
    }

    /// Shows `look` the values directly inside this one.
    pub(super) fn with_parts<T>(&self, look: impl FnOnce(&[Val]) -> T) -> T {
        match self {
            Val::List(items) => look(items),
            Val::Window(window) => look(&[Val::List(window.list.clone())]),
            Val::Record(_, fields) => look(fields),
            Val::Cell(cell) => look(std::slice::from_ref(&cell.borrow())),
            Val::Place(place) => match &place.root {
                Root::Cell(cell) => look(&[Val::Cell(cell.clone())]),
                Root::Stack(_) => look(&[]),
            },
            _ => look(&[]),
        }
    }

    pub(super) fn holds_cells(&self) -> bool {
        let mut found = false;
        visit([self].into_iter(), &mut |value, _| found |= matches!(value, Val::Cell(_)));
        found
    }
}

pub(super) fn bytes_held<'v>(roots: impl Iterator<Item = &'v Val>) -> u64 {
    let mut bytes = 0;
    visit(roots, &mut |value, parts| {
        bytes += (ALLOCATION_BYTES + if let Val::Str(text) = value { text.len() } else { parts * VALUE_BYTES }) as u64;
    });
    bytes
}

/// Gives `see` each allocated value and the number of its parts.
fn visit<'v>(roots: impl Iterator<Item = &'v Val>, see: &mut dyn FnMut(&Val, usize)) {
    let mut seen = FxHashSet::default();
    let mut is_new = |value: &&Val| value.allocation().is_some_and(|(at, owners)| owners == 1 || seen.insert(at));
    let mut pending: Vec<Val> = roots.filter(|value| is_new(value)).cloned().collect();
    while let Some(value) = pending.pop() {
        value.with_parts(|parts| {
            see(&value, parts.len());
            pending.extend(parts.iter().filter(&mut is_new).cloned());
        });
    }
}
