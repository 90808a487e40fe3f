//! The values that a module reads from its environment.

use std::collections::BTreeMap;
use std::rc::Rc;

pub type Environment = Rc<BTreeMap<String, String>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvError {
    /// The module is told, and panics.
    InvalidKey,
    /// The server kills the instance.
    Undeclared,
}
