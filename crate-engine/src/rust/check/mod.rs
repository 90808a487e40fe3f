//! Checks the types of one body.

mod instances;
pub mod tree;

pub use instances::{Bodies, Instance, Instances};

use super::items::Items;
use super::problem::{Checked, Problem};
use super::types::{DefId, Ty};

fn check_body(items: &Items, id: DefId, _: &[Ty]) -> Checked<tree::Body> {
    Err(Problem::unsupported(items.def(id).span, "a body"))
}
