//! Where the machine finds code.

use super::code::{Function, FunctionId, Selector};
use crate::problem::Checked;
use crate::syntax::SourceMap;
use std::cell::OnceCell;

/// Makes a function when it is first called.
pub trait Link {
    fn functions(&self) -> &Functions;
    fn link(&self, id: FunctionId) -> Checked<&Function>;
    /// The method of the type with that number.
    fn method(&self, type_number: u32, selector: Selector) -> Checked<FunctionId>;
    fn source_map(&self) -> &SourceMap;
}

const PAGE: usize = 256;
type Page = [OnceCell<Box<Function>>; PAGE];

/// A table that only grows, so that frames can borrow their code while more is added.
pub struct Functions([OnceCell<Box<Page>>; PAGE]);

impl Default for Functions {
    fn default() -> Self {
        Functions([const { OnceCell::new() }; PAGE])
    }
}

impl Functions {
    pub const CAPACITY: usize = PAGE * PAGE;

    #[inline(always)]
    pub fn get(&self, FunctionId(id): FunctionId) -> Option<&Function> {
        Some(self.0[id as usize / PAGE % PAGE].get()?[id as usize % PAGE].get()?)
    }

    pub fn insert(&self, FunctionId(id): FunctionId, function: Function) -> &Function {
        let page = self.0[id as usize / PAGE % PAGE].get_or_init(|| Box::new([const { OnceCell::new() }; PAGE]));
        page[id as usize % PAGE].get_or_init(|| Box::new(function))
    }
}
