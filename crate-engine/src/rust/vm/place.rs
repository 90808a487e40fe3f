//! What a `&mut T` points at.

use super::Val;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

/// A place too deep for [`Val::Ref`], inside a cell, or covering part of a list.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    /// Field and element numbers, from the root down.
    pub path: Vec<u32>,
    /// The elements covered, where the place is part of a list.
    pub window: Option<Range<u32>>,
}

#[derive(Clone, Debug)]
pub enum Root {
    Stack(u32),
    Cell(Rc<RefCell<Val>>),
}
