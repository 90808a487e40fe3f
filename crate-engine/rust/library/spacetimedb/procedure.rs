//! What a procedure or an HTTP handler is handed. The engine builds these values, so the order of their fields matters.

use super::context::{database_identity, uuid_v4, uuid_v7};
use super::http::HttpClient;
use super::{ConnectionId, Environment, Identity, Local, ReducerContext, StdbRng, Timestamp, TxContext, Uuid};
use crate::anyhow;
use crate::rand::Rng;
use crate::rand::distributions::{Distribution, Standard};

/// Gives the transaction's time, in microseconds.
#[native = "spacetimedb::begin"]
fn begin() -> i64;

#[native = "spacetimedb::end"]
fn end(commits: bool);

#[native = "spacetimedb::sleep_until"]
fn sleep_until(micros: i64) -> i64;

macro_rules! outside_transactions {
    ($($context:ident)*) => {$(
        pub struct $context {
            pub env: Environment,
            pub http: HttpClient,
            pub timestamp: Timestamp,
            sender: Identity,
            connection_id: Option<ConnectionId>,
        }

        impl $context {
            pub fn sender(&self) -> Identity {
                self.sender
            }

            pub fn identity(&self) -> Identity {
                database_identity()
            }

            pub fn database_identity(&self) -> Identity {
                database_identity()
            }

            pub fn with_tx<T>(&mut self, body: impl Fn(&TxContext) -> T) -> T {
                let result = body(&self.begin());
                end(true);
                result
            }

            pub fn try_with_tx<T, E>(&mut self, body: impl Fn(&TxContext) -> Result<T, E>) -> Result<T, E> {
                let result = body(&self.begin());
                end(result.is_ok());
                result
            }

            fn begin(&self) -> TxContext {
                let (sender, connection_id) = (self.sender, self.connection_id);
                let timestamp = Timestamp::from_micros_since_unix_epoch(begin());
                TxContext(ReducerContext { env: Environment {}, db: Local {}, timestamp, sender, connection_id })
            }

            pub fn new_uuid_v4(&self) -> anyhow::Result<Uuid> {
                uuid_v4()
            }

            pub fn new_uuid_v7(&self) -> anyhow::Result<Uuid> {
                uuid_v7(self.timestamp)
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
        }

        impl super::CtxWithTxManagement for $context {
            fn with_tx<T>(&mut self, body: impl Fn(&TxContext) -> T) -> T {
                $context::with_tx(self, body)
            }

            fn try_with_tx<T, E>(&mut self, body: impl Fn(&TxContext) -> Result<T, E>) -> Result<T, E> {
                $context::try_with_tx(self, body)
            }
        }
    )*};
}

outside_transactions!(ProcedureContext HandlerContext);

impl ProcedureContext {
    pub fn connection_id(&self) -> Option<ConnectionId> {
        self.connection_id
    }

    pub fn sleep_until(&mut self, timestamp: Timestamp) {
        self.timestamp = Timestamp::from_micros_since_unix_epoch(sleep_until(timestamp.to_micros_since_unix_epoch()));
    }
}
