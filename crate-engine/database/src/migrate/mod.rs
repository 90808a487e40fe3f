//! Automatic migration: from two schemas to a plan, and from a plan and a store to the next store.
//!
//! [`Plan::between`] compares the schemas and never looks at a row. A plan then runs as the server runs it:
//! [`Plan::precheck`], [`Plan::run`] for each step in order, and [`Plan::finish`]. Making a column unique, for example,
//! always has a plan, `AddIndex` and `AddConstraint`, whose first step fails if two rows share a value.

mod apply;
mod catalog;
mod columns;
mod conversion;
mod crash;
mod failure;
mod layout;
mod moving;
mod plan;
mod planner;
mod precheck;
mod refusal;
mod server_debug;
mod text;
mod upgrade;

pub use catalog::{Clash, ClashKind, check_creation};
pub use conversion::{Becomes, Conversion, Origin};
pub use crash::{Crash, Recursion};
pub use failure::Failure;
pub use layout::Layout;
pub use moving::{KeptKey, Move, Target};
pub use plan::{Plan, Step, StepKind};
pub use refusal::{PlanError, Refusal, TypeChange, TypeChangeKind, Unknown};
