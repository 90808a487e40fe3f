//! The machine that runs lowered functions.

mod compare;
mod halt;
mod machine;
mod place;
mod val;

pub use halt::{Halt, VmResult};
pub use machine::Machine;
pub use place::{Place, Root};
pub use val::{Fields, Val};
