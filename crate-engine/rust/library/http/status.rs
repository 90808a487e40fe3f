//! Status codes.

use super::{Error, Result};
use std::fmt::{self, Debug, Display, Formatter};

#[partial]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatusCode(u16);

macro_rules! statuses {
    ($($code:literal $name:ident $reason:literal,)*) => {
        impl StatusCode {
            $(pub const $name: StatusCode = StatusCode($code);)*

            pub fn canonical_reason(&self) -> Option<&'static str> {
                match self.0 {
                    $($code => Some($reason),)*
                    _ => std::intrinsics::unsupported_if_reached("the reason phrase of this status"),
                }
            }
        }
    };
}

statuses! {
    200 OK "OK",
    201 CREATED "Created",
    202 ACCEPTED "Accepted",
    204 NO_CONTENT "No Content",
    301 MOVED_PERMANENTLY "Moved Permanently",
    302 FOUND "Found",
    304 NOT_MODIFIED "Not Modified",
    400 BAD_REQUEST "Bad Request",
    401 UNAUTHORIZED "Unauthorized",
    403 FORBIDDEN "Forbidden",
    404 NOT_FOUND "Not Found",
    405 METHOD_NOT_ALLOWED "Method Not Allowed",
    409 CONFLICT "Conflict",
    429 TOO_MANY_REQUESTS "Too Many Requests",
    500 INTERNAL_SERVER_ERROR "Internal Server Error",
    502 BAD_GATEWAY "Bad Gateway",
    503 SERVICE_UNAVAILABLE "Service Unavailable",
}

impl StatusCode {
    pub const fn as_u16(&self) -> u16 {
        self.0
    }

    pub fn is_success(&self) -> bool {
        self.0 / 100 == 2
    }

    pub fn is_redirection(&self) -> bool {
        self.0 / 100 == 3
    }

    pub fn is_client_error(&self) -> bool {
        self.0 / 100 == 4
    }

    pub fn is_server_error(&self) -> bool {
        self.0 / 100 == 5
    }
}

/// Stands for the bound `TryInto<StatusCode>`.
pub trait Status {
    fn status(self) -> Result<StatusCode>;
}

impl Status for u16 {
    fn status(self) -> Result<StatusCode> {
        let invalid = Error { variant: "InvalidStatusCode", message: "invalid status code" };
        if self >= 100 && self < 1000 { Ok(StatusCode(self)) } else { Err(invalid) }
    }
}

impl Status for StatusCode {
    fn status(self) -> Result<StatusCode> {
        Ok(self)
    }
}

impl Status for &str {
    #[unsupported = "a status that is given as text"]
    fn status(self) -> Result<StatusCode>;
}

impl PartialEq<u16> for StatusCode {
    fn eq(&self, other: &u16) -> bool {
        self.0 == *other
    }
}

impl From<StatusCode> for u16 {
    fn from(status: StatusCode) -> u16 {
        status.0
    }
}

impl Display for StatusCode {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}", self.0, self.canonical_reason().unwrap_or(""))
    }
}

impl Debug for StatusCode {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}
