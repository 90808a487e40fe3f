//! The types that can be stored.

pub use super::identity::{Hash, HexString, hash_bytes};
pub use super::wide::{i256, u256};
use super::{ConnectionId, Identity, RawQuery, ScheduleAt, TimeDuration, Timestamp, Uuid};
use std::rc::Rc;
use std::sync::Arc;

/// A marker here: the schema is read from the type's definition.
#[partial]
pub trait SpacetimeType {}

#[partial]
pub trait Serialize {}

#[partial]
pub trait Deserialize {}

pub trait DeserializeOwned {}

impl<T: SpacetimeType> Serialize for T {}
impl<T: SpacetimeType> Deserialize for T {}
impl<T: SpacetimeType> DeserializeOwned for T {}

macro_rules! storable {
    ($($ty:ty),*) => { $(impl SpacetimeType for $ty {})* };
}

storable!(bool, u8, u16, u32, u64, u128, u256, i8, i16, i32, i64, i128, i256, f32, f64, (), str, String);
storable!(Identity, ConnectionId, Timestamp, TimeDuration, ScheduleAt, Uuid, Hash);

impl<T: SpacetimeType> SpacetimeType for &T {}
impl<T: SpacetimeType> SpacetimeType for [T] {}
impl<T: SpacetimeType> SpacetimeType for Vec<T> {}
impl<T: SpacetimeType> SpacetimeType for Box<T> {}
impl<T: SpacetimeType> SpacetimeType for Rc<T> {}
impl<T: SpacetimeType> SpacetimeType for Arc<T> {}
impl<T: SpacetimeType> SpacetimeType for Option<T> {}
impl<T: SpacetimeType> SpacetimeType for RawQuery<T> {}
impl<T: SpacetimeType, E: SpacetimeType> SpacetimeType for Result<T, E> {}

#[partial]
pub struct AlgebraicValue {}

#[partial]
pub mod bsatn {}

#[partial]
pub mod de {
    pub use super::{Deserialize, DeserializeOwned};
}

#[partial]
pub mod ser {
    pub use super::Serialize;
}

#[partial]
pub mod hash {
    pub use super::{Hash, hash_bytes};
}

#[partial]
pub mod hex {
    pub use super::HexString;
}

#[partial]
pub mod timestamp {
    pub use crate::spacetimedb::Timestamp;
}

#[partial]
pub mod time_duration {
    pub use crate::spacetimedb::TimeDuration;
}

#[partial]
pub mod uuid {
    pub use crate::spacetimedb::uuid::{Uuid, Version};
}

#[macro_export]
#[builtin]
macro_rules! SpacetimeType {}
#[macro_export]
#[builtin]
macro_rules! Serialize {}
#[macro_export]
#[builtin]
macro_rules! Deserialize {}
