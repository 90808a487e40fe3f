//! The `spacetimedb` crate, version 2.14.
//!
//! Outside the modules marked `#[partial]` its public API is declared in full, so a name that is missing here is the
//! user's mistake.

mod auth;
mod capabilities;
mod context;
#[partial]
pub mod http;
mod identity;
mod index;
mod procedure;
#[partial]
pub mod query_builder;
#[partial]
pub mod rt;
#[partial]
pub mod sats;
#[partial]
pub mod table;
mod time;
mod uuid;
mod wide;

pub use crate::{log, rand};
pub use auth::{AuthCtx, JwtClaims};
pub use capabilities::{
    CtxDbRead, CtxDbWrite, CtxWithHttp, CtxWithRng, CtxWithSender, CtxWithSenderAuth, CtxWithTimestamp,
    CtxWithTxManagement, DbContext,
};
pub use context::{
    AnonymousViewContext, Environment, Local, LocalReadOnly, QueryBuilder, ReducerContext, StdbRng,
    TxContext, ViewContext,
};
pub use identity::{ConnectionId, Identity};
pub use index::{
    FilterableValue, PointIndex, PointIndexReadOnly, RangedIndex, RangedIndexReadOnly, UniqueColumn,
    UniqueColumnReadOnly, ViewPrimaryKeyColumn,
};
pub use procedure::ProcedureContext;
pub use query_builder::{Query, RawQuery};
pub use sats::{AlgebraicValue, Deserialize, DeserializeOwned, Serialize, SpacetimeType};
pub use table::{AutoIncOverflow, Table, TryInsertError, UniqueConstraintViolation};
pub use time::{ScheduleAt, TimeDuration, Timestamp};
pub use uuid::Uuid;

pub type ReducerResult = Result<(), Box<str>>;
pub type ProcedureResult = Vec<u8>;

pub enum Filter {
    Sql(&'static str),
}

impl Filter {
    pub fn sql_text(&self) -> &'static str {
        match self {
            Filter::Sql(text) => text,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum CaseConversionPolicy {
    None,
    SnakeCase,
}

impl Default for CaseConversionPolicy {
    fn default() -> Self {
        CaseConversionPolicy::SnakeCase
    }
}

#[partial]
pub struct TableId(pub u32);

pub fn table_id_from_name(name: &str) -> TableId;

pub use sys::Errno;

#[partial]
pub mod sys {
    pub struct Errno(u16);
}

#[partial]
pub mod test_utils {}

#[partial]
pub mod spacetimedb_lib {
    pub use super::sats::{self, AlgebraicValue, Hash, SpacetimeType, bsatn, de, hash, hash_bytes, ser};
    pub use super::{ConnectionId, FilterableValue, Identity, ScheduleAt, TimeDuration, Timestamp, Uuid};
}

pub mod log_stopwatch {
    /// Rehearsal has no wall clock, so a stopwatch logs nothing.
    pub struct LogStopwatch {}

    impl LogStopwatch {
        pub fn new(_name: &str) -> Self {
            LogStopwatch {}
        }

        pub fn end(self) {}
    }
}

#[macro_export]
macro_rules! duration {
    ($text:literal) => {
        $crate::spacetimedb::rt::duration(stringify!($text))
    };
}

#[macro_export]
macro_rules! volatile_nonatomic_schedule_immediate {
    ($($call:tt)*) => {
        $crate::spacetimedb::rt::volatile_nonatomic_schedule_immediate()
    };
}

#[macro_export]
#[builtin]
macro_rules! table {}
#[macro_export]
#[builtin]
macro_rules! reducer {}
#[macro_export]
#[builtin]
macro_rules! view {}
#[macro_export]
#[builtin]
macro_rules! procedure {}
#[macro_export]
#[builtin]
macro_rules! env {}
#[macro_export]
#[builtin]
macro_rules! settings {}
#[macro_export]
#[builtin]
macro_rules! client_visibility_filter {}
#[macro_export]
#[builtin]
macro_rules! EnvironmentValue {}
