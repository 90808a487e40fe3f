//! What a reducer or a view is handed. The engine builds these values, so the order of their fields matters.

use super::{AuthCtx, ConnectionId, Identity, Timestamp, Uuid};
use crate::anyhow;
use crate::rand::distributions::{Distribution, Standard};
use crate::rand::{Rng, RngCore};
use std::cell::Cell;
use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;

#[derive(Clone)]
pub struct Local {}

#[derive(Clone)]
pub struct LocalReadOnly {}

pub struct QueryBuilder {}

#[derive(Clone, Copy, Default)]
pub struct Environment {}

impl Environment {
    pub fn get(&self, key: &str) -> Option<String> {
        environment_value(key)
    }
}

impl Debug for Environment {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Environment").field("_private", &()).finish()
    }
}

#[native = "spacetimedb::environment_value"]
fn environment_value(key: &str) -> Option<String>;

#[native = "spacetimedb::database_identity"]
fn database_identity() -> Identity;

/// How many version 7 UUIDs this call made before now.
#[native = "spacetimedb::count_uuid"]
fn count_uuid() -> u32;

pub struct AnonymousViewContext {
    pub env: Environment,
    pub db: LocalReadOnly,
    pub from: QueryBuilder,
}

impl Default for AnonymousViewContext {
    fn default() -> Self {
        AnonymousViewContext { env: Environment {}, db: LocalReadOnly {}, from: QueryBuilder {} }
    }
}

pub struct ViewContext {
    pub env: Environment,
    pub db: LocalReadOnly,
    pub from: QueryBuilder,
    sender: Identity,
}

impl ViewContext {
    pub fn new(sender: Identity) -> Self {
        ViewContext { env: Environment {}, db: LocalReadOnly {}, from: QueryBuilder {}, sender }
    }

    pub fn sender(&self) -> Identity {
        self.sender
    }

    pub fn as_anonymous(&self) -> AnonymousViewContext {
        AnonymousViewContext::default()
    }
}

pub struct ReducerContext {
    pub env: Environment,
    pub db: Local,
    pub timestamp: Timestamp,
    sender: Identity,
    connection_id: Option<ConnectionId>,
}

impl ReducerContext {
    pub fn __dummy() -> Self;

    pub fn sender(&self) -> Identity {
        self.sender
    }

    pub fn connection_id(&self) -> Option<ConnectionId> {
        self.connection_id
    }

    pub fn sender_auth(&self) -> &AuthCtx {
        &AuthCtx::of_caller(self.sender == database_identity())
    }

    pub fn database_identity(&self) -> Identity {
        database_identity()
    }

    pub fn identity(&self) -> Identity {
        database_identity()
    }

    pub fn as_anonymous_read_only(&self) -> AnonymousViewContext {
        AnonymousViewContext::default()
    }

    pub fn as_read_only(&self) -> ViewContext {
        ViewContext::new(self.sender)
    }

    pub fn rng(&self) -> &StdbRng {
        &StdbRng {}
    }

    pub fn random<T>(&self) -> T
    where
        Standard: Distribution<T>,
    {
        StdbRng {}.r#gen::<T>()
    }

    pub fn new_uuid_v4(&self) -> anyhow::Result<Uuid> {
        uuid_v4()
    }

    pub fn new_uuid_v7(&self) -> anyhow::Result<Uuid> {
        uuid_v7(self.timestamp)
    }
}

fn uuid_v4() -> anyhow::Result<Uuid> {
    let mut bytes = [0u8; 16];
    StdbRng {}.fill_bytes(&mut bytes);
    Ok(Uuid::from_random_bytes_v4(bytes))
}

fn uuid_v7(timestamp: Timestamp) -> anyhow::Result<Uuid> {
    Uuid::from_counter_v7(&Cell::new(count_uuid()), timestamp, &random_word().to_le_bytes())
}

/// The call's generator, seeded from its timestamp as on the server. The engine holds its state.
#[partial]
pub struct StdbRng {}

#[native = "spacetimedb::random_word"]
fn random_word() -> u32;

macro_rules! draws_from_the_call {
    ($($ty:ty),*) => {$(
        impl RngCore for $ty {
            fn next_u32(&mut self) -> u32 {
                random_word()
            }

            fn next_u64(&mut self) -> u64 {
                crate::rand::rngs::two_words(self)
            }

            fn fill_bytes(&mut self, bytes: &mut [u8]) {
                crate::rand::rngs::fill_by_words(self, bytes)
            }
        }
    )*};
}

draws_from_the_call!(StdbRng, &StdbRng);

pub struct TxContext(ReducerContext);

impl AsRef<ReducerContext> for TxContext {
    fn as_ref(&self) -> &ReducerContext {
        &self.0
    }
}

impl Deref for TxContext {
    type Target = ReducerContext;

    fn deref(&self) -> &ReducerContext {
        &self.0
    }
}
