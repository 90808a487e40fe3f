//! What a module declares: first as it wrote it, then as the server accepts it.

mod declarations;
mod described;
mod env_key;
mod errors;
mod names;
mod places;
mod system;
mod typespace;
mod validate;
mod validated;

pub use declarations::{
    CasePolicy, ColumnDeclaration, ColumnDefault, Declarations, EnvironmentVariable, FunctionDeclaration,
    IndexDeclaration, IndexKind, Lifecycle, Route, RowFilter, ScheduleDeclaration, TableDeclaration, ViewDeclaration,
    ViewShape,
};
pub use described::{Described, Undescribed};
pub use env_key::is_valid_key;
pub use errors::{Callable, Invalid, Problem, ValidationError};
pub use names::BadName;
pub use names::pascal_case;
pub use system::{is_system_table, smallest_system_row};
pub use validated::{Column, ColumnRule, Function, Index, Schedule, Schema, TableSchema, ViewSchema};
