//! The traits that let one function serve several kinds of context.

use super::http::{HandlerContext, HttpClient};
use super::{
    AnonymousViewContext, AuthCtx, Identity, Local, LocalReadOnly, ProcedureContext, ReducerContext, StdbRng,
    Timestamp, TxContext, ViewContext,
};
use crate::rand::Rng;
use crate::rand::distributions::{Distribution, Standard};

pub trait DbContext {
    type DbView;

    fn db(&self) -> &Self::DbView;

    fn db_read_only(&self) -> &LocalReadOnly {
        &LocalReadOnly {}
    }
}

pub trait CtxDbRead {
    fn db_read_only(&self) -> &LocalReadOnly {
        &LocalReadOnly {}
    }
}

macro_rules! with_database {
    ($($context:ty => $db:ident),*) => {$(
        impl DbContext for $context {
            type DbView = $db;

            fn db(&self) -> &$db {
                &$db {}
            }
        }

        impl CtxDbRead for $context {}
    )*};
}

with_database!(
    ReducerContext => Local,
    TxContext => Local,
    ViewContext => LocalReadOnly,
    AnonymousViewContext => LocalReadOnly
);

pub trait CtxDbWrite: CtxDbRead {
    fn db(&self) -> &Local {
        &Local {}
    }
}

impl CtxDbWrite for ReducerContext {}
impl CtxDbWrite for TxContext {}

pub trait CtxWithSender {
    fn sender(&self) -> Identity;
}

pub trait CtxWithTimestamp {
    fn timestamp(&self) -> Timestamp;
}

macro_rules! from_field {
    ($name:ident, $field:ident: $ty:ty, $($context:ty),*) => {$(
        impl $name for $context {
            fn $field(&self) -> $ty {
                self.$field
            }
        }
    )*};
}

from_field!(CtxWithSender, sender: Identity, ReducerContext, TxContext, ViewContext, ProcedureContext);
from_field!(CtxWithTimestamp, timestamp: Timestamp, ReducerContext, TxContext, ProcedureContext, HandlerContext);

pub trait CtxWithSenderAuth {
    fn sender_auth(&self) -> &AuthCtx;
}

impl CtxWithSenderAuth for ReducerContext {
    fn sender_auth(&self) -> &AuthCtx {
        ReducerContext::sender_auth(self)
    }
}

impl CtxWithSenderAuth for TxContext {
    fn sender_auth(&self) -> &AuthCtx {
        ReducerContext::sender_auth(&self.0)
    }
}

pub trait CtxWithRng {
    fn rng(&self) -> &StdbRng {
        &StdbRng {}
    }

    fn random<T>(&self) -> T
    where
        Standard: Distribution<T>,
    {
        StdbRng {}.r#gen::<T>()
    }
}

impl CtxWithRng for ReducerContext {}
impl CtxWithRng for TxContext {}
impl CtxWithRng for ProcedureContext {}
impl CtxWithRng for HandlerContext {}

pub trait CtxWithTxManagement {
    fn with_tx<T>(&mut self, body: impl Fn(&TxContext) -> T) -> T;
    fn try_with_tx<T, E>(&mut self, body: impl Fn(&TxContext) -> Result<T, E>) -> Result<T, E>;
}

pub trait CtxWithHttp {
    fn http(&self) -> &HttpClient {
        &HttpClient {}
    }
}

impl CtxWithHttp for ProcedureContext {}
impl CtxWithHttp for HandlerContext {}
