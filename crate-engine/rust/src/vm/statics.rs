//! The values of a running module's statics.

use super::code::FunctionId;
use super::val::Window;
use super::{Place, Root, Val};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// By their initializers. A clone shares no cell with the original.
#[derive(Default)]
pub struct Statics(FxHashMap<FunctionId, Val>);

impl Statics {
    pub(super) fn get(&self, initializer: FunctionId) -> Option<&Val> {
        self.0.get(&initializer)
    }

    pub(super) fn insert(&mut self, initializer: FunctionId, value: Val) {
        self.0.insert(initializer, value);
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Val> {
        self.0.values()
    }
}

impl Clone for Statics {
    fn clone(&self) -> Self {
        let mut copier = Copier::default();
        Statics(self.0.iter().map(|(&initializer, value)| (initializer, copier.copy(value))).collect())
    }
}

/// Copies the cells in values, and whatever holds them. What was shared stays shared among the copies.
#[derive(Default)]
struct Copier {
    copies: FxHashMap<*const (), Val>,
    /// Cells, and their copies that are still empty. Only a cell can close a cycle.
    unfilled: Vec<(Val, Val)>,
}

enum Task {
    Copy(Val),
    /// Its parts are copied, and are the results from this position on.
    Assemble(Val, usize),
}

impl Copier {
    fn copy(&mut self, value: &Val) -> Val {
        let copy = self.copy_down_to_cells(value);
        while let Some((Val::Cell(original), Val::Cell(empty))) = self.unfilled.pop() {
            empty.replace(self.copy_down_to_cells(&original.borrow()));
        }
        copy
    }

    /// Keeps its own stack, because a module's boxed list can be deeper than ours.
    fn copy_down_to_cells(&mut self, value: &Val) -> Val {
        let (mut tasks, mut results) = (vec![Task::Copy(value.clone())], Vec::new());
        while let Some(task) = tasks.pop() {
            let (original, copy) = match task {
                Task::Copy(value) => match (&value, value.allocation().map(|(at, _)| self.copies.get(&at))) {
                    (Val::Str(_), _) | (_, None) => (Val::Unit, value),
                    (_, Some(Some(copy))) => (Val::Unit, copy.clone()),
                    (Val::Cell(_), _) => {
                        let empty = Val::Cell(Rc::default());
                        self.unfilled.push((value.clone(), empty.clone()));
                        (value, empty)
                    }
                    _ => {
                        tasks.push(Task::Assemble(value.clone(), results.len()));
                        value.with_parts(|parts| tasks.extend(parts.iter().rev().cloned().map(Task::Copy)));
                        continue;
                    }
                },
                Task::Assemble(value, first) => {
                    let copy = assemble(&value, results.split_off(first));
                    (value, copy)
                }
            };
            self.copies.extend(original.allocation().map(|(at, _)| (at, copy.clone())));
            results.push(copy);
        }
        results.pop().unwrap_or_default()
    }
}

fn assemble(original: &Val, parts: Vec<Val>) -> Val {
    let address = |value: &Val| value.allocation().map(|(at, _)| at);
    match (original, &parts[..]) {
        _ if original.with_parts(|own| own.iter().map(address).eq(parts.iter().map(address))) => original.clone(),
        (Val::Record(variant, _), _) => Val::Record(*variant, parts.into()),
        (Val::Window(window), [Val::List(list)]) => {
            Val::Window(Rc::new(Window { list: list.clone(), range: window.range.clone() }))
        }
        (Val::Place(place), [Val::Cell(cell)]) => {
            Val::Place(Rc::new(Place { root: Root::Cell(cell.clone()), ..Place::clone(place) }))
        }
        _ => Val::List(Rc::new(parts)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    #[test]
    fn a_clone_has_its_own_cells_and_keeps_their_sharing() {
        let cell = Rc::new(RefCell::new(Val::Int(1)));
        let mut statics = Statics::default();
        statics.insert(FunctionId(0), Val::record([Val::Cell(cell.clone()), Val::Cell(cell.clone())]));
        let clone = statics.clone();
        cell.replace(Val::Int(2));
        let [Val::Cell(first), Val::Cell(second)] = clone.get(FunctionId(0)).unwrap().fields() else { panic!() };
        assert!(Rc::ptr_eq(first, second));
        assert_eq!(first.borrow().as_i64().unwrap(), 1);
    }
}
