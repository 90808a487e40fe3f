//! Automatic migration: from two schemas to a plan, and from a plan and a store to the next store.

mod apply;
mod failure;
mod layout;
mod plan;
mod planner;
mod refusal;
mod server_debug;
mod text;
mod upgrade;

pub use apply::Migration;
pub use failure::Failure;
pub use layout::Layout;
pub use plan::{Plan, Step, StepKind};
pub use refusal::{PlanError, Refusal, TypeChange, TypeChangeKind, Unknown};
