//! Routers, which run when a module is described, and the bodies and the client that procedures and handlers use.

pub use super::procedure::HandlerContext;

use super::TimeDuration;
use crate::http::Spelled;
use std::fmt::{self, Display, Formatter};
use std::string::FromUtf8Error;

pub type Request<T = Body> = crate::http::Request<T>;
pub type Response<T = Body> = crate::http::Response<T>;

#[partial]
#[derive(Default)]
pub struct Body {
    bytes: Vec<u8>,
}

impl Body {
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Body {
        Body { bytes: bytes.as_ref().to_vec() }
    }

    pub fn empty() -> Body {
        Body::default()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn into_string(self) -> Result<String, FromUtf8Error> {
        String::from_utf8(self.bytes)
    }

    pub fn into_string_lossy(self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

macro_rules! bodies {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Body {
            fn from(bytes: $ty) -> Body {
                Body::from_bytes(bytes)
            }
        }
    )*};
}

bodies!(String, &str, Vec<u8>, &[u8]);

impl From<()> for Body {
    fn from(_: ()) -> Body {
        Body::empty()
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Error {
        Error { message: message.into() }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<crate::http::Error> for Error {
    fn from(error: crate::http::Error) -> Error {
        Error::new(error.to_string())
    }
}

#[native = "spacetimedb::send"]
fn send(method: &str, url: &str) -> Result<Response, String>;

#[partial]
pub struct HttpClient {}

impl HttpClient {
    pub fn send<B: Into<Body>>(&self, request: crate::http::Request<B>) -> Result<Response, Error> {
        send(request.method().as_str(), &request.uri().to_string()).map_err(|message| Error { message })
    }

    pub fn get(&self, uri: impl Spelled) -> Result<Response, Error> {
        self.send(crate::http::Request::get(uri).body(Body::empty())?)
    }
}

#[derive(Clone, Copy)]
pub struct Handler {
    name: &'static str,
}

impl Handler {
    pub const fn new(name: &'static str) -> Handler {
        Handler { name }
    }
}

/// The engine reads each route's path, method and handler.
#[derive(Clone, Default)]
pub struct Router {
    routes: Vec<(String, &'static str, Handler)>,
}

macro_rules! route_methods {
    ($($method:ident)*) => {$(
        pub fn $method(self, path: impl Into<String>, handler: Handler) -> Router {
            self.with_route(path.into(), stringify!($method), handler)
        }
    )*};
}

impl Router {
    pub fn new() -> Router {
        Router { routes: Vec::new() }
    }

    route_methods!(any delete get head options patch post put);

    pub fn merge(self, other: Router) -> Router {
        other.routes.into_iter().fold(self, |router, (path, method, handler)| router.with_route(path, method, handler))
    }

    /// The prefix is compared as text, so a route at `/apis` keeps a router from being nested at `/api`.
    pub fn nest(self, path: impl Into<String>, inner: Router) -> Router {
        let prefix: String = path.into();
        check_path(&prefix);
        if self.routes.iter().any(|(taken, _, _)| taken.starts_with(prefix.as_str())) {
            panic!("Cannot nest router at `{prefix}`; existing routes overlap with nested path");
        }
        inner.routes.into_iter().fold(self, |router, (rest, method, handler)| {
            let whole = match (prefix.as_str(), rest.as_str()) {
                ("/", only) | (only, "/") => only.to_string(),
                (first, second) => format!("{}/{}", first.trim_end_matches('/'), second.trim_start_matches('/')),
            };
            router.with_route(whole, method, handler)
        })
    }

    fn with_route(mut self, path: String, method: &'static str, handler: Handler) -> Router {
        check_path(&path);
        for (taken, other, _) in &self.routes {
            if *taken == path && (*other == method || *other == "any" || method == "any") {
                panic!("Route conflict for `{path}`");
            }
        }
        self.routes.push((path, method, handler));
        self
    }
}

fn check_path(path: &str) {
    if path.chars().next().is_some_and(|first| first != '/') {
        panic!("Route paths must start with `/`: {path}");
    }
    if path.chars().any(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '~' | '/')) {
        panic!("Route paths may contain only ASCII lowercase letters, digits and `-_~/`: {path}");
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Timeout(pub TimeDuration);

impl From<TimeDuration> for Timeout {
    fn from(timeout: TimeDuration) -> Timeout {
        Timeout(timeout)
    }
}

impl From<Timeout> for TimeDuration {
    fn from(timeout: Timeout) -> TimeDuration {
        timeout.0
    }
}

#[macro_export]
#[builtin]
macro_rules! handler {}
#[macro_export]
#[builtin]
macro_rules! router {}
