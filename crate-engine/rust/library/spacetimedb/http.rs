//! Enough of HTTP for procedures and handlers to be named. None of it runs.

use super::{Environment, TimeDuration, Timestamp};

#[partial]
pub struct HttpClient {}

#[partial]
pub struct HandlerContext {
    pub env: Environment,
    pub timestamp: Timestamp,
    pub http: HttpClient,
}

#[partial]
pub struct Handler {}

impl Handler {
    pub const fn new(_name: &str) -> Handler {
        Handler {}
    }
}

#[partial]
pub struct Timeout(pub TimeDuration);

#[macro_export]
#[builtin]
macro_rules! handler {}
#[macro_export]
#[builtin]
macro_rules! router {}
