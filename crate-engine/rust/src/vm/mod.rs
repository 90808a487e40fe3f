//! The machine that runs lowered functions.

pub mod arithmetic;
mod census;
pub mod code;
mod compare;
mod execute;
mod fields;
mod fuel;
mod functions;
mod halt;
mod limits;
mod machine;
mod native;
mod place;
mod statics;
mod unpaid;
mod val;

pub use fields::Fields;
pub use functions::{Functions, Link};
pub use halt::{Halt, VmResult};
pub use limits::FULL_STACK;
pub use machine::{Machine, run};
pub use native::{Instantiation, Native};
pub use place::{Place, Root, in_cell, project};
pub use statics::Statics;
pub use val::Val;
