//! Routers, which run when a module is described, and enough of the rest of HTTP for handlers to be declared.

use super::{Environment, TimeDuration, Timestamp};

pub type Request<T = Body> = HttpRequest<T>;
pub type Response<T = Body> = HttpResponse<T>;

#[partial]
pub struct HttpRequest<T> {
    body: T,
}

#[partial]
pub struct HttpResponse<T> {
    body: T,
}

#[partial]
pub struct Body {
    bytes: Vec<u8>,
}

#[partial]
pub struct HttpClient {}

#[partial]
pub struct HandlerContext {
    pub env: Environment,
    pub timestamp: Timestamp,
    pub http: HttpClient,
}

#[derive(Clone, Copy)]
pub struct Handler {}

impl Handler {
    /// The server would look the name up among the handlers.
    #[unsupported = "a `Handler` that is made by hand"]
    pub const fn new(name: &'static str) -> Handler;
}

/// What `#[handler]` makes of a function's name.
pub const DECLARED_HANDLER: Handler = Handler {};

/// Handlers are never called, so a router keeps only what can make it panic: each route's path and method.
#[derive(Clone, Default)]
pub struct Router {
    routes: Vec<(String, &'static str)>,
}

macro_rules! route_methods {
    ($($method:ident)*) => {$(
        pub fn $method(self, path: impl Into<String>, _handler: Handler) -> Router {
            self.with_route(path.into(), stringify!($method))
        }
    )*};
}

impl Router {
    pub fn new() -> Router {
        Router { routes: Vec::new() }
    }

    route_methods!(any delete get head options patch post put);

    pub fn merge(self, other: Router) -> Router {
        other.routes.into_iter().fold(self, |router, (path, method)| router.with_route(path, method))
    }

    /// The prefix is compared as text, so a route at `/apis` keeps a router from being nested at `/api`.
    pub fn nest(self, path: impl Into<String>, inner: Router) -> Router {
        let prefix: String = path.into();
        check_path(&prefix);
        if self.routes.iter().any(|(taken, _)| taken.starts_with(prefix.as_str())) {
            panic!("Cannot nest router at `{prefix}`; existing routes overlap with nested path");
        }
        inner.routes.into_iter().fold(self, |router, (rest, method)| {
            let whole = match (prefix.as_str(), rest.as_str()) {
                ("/", only) | (only, "/") => only.to_string(),
                (first, second) => format!("{}/{}", first.trim_end_matches('/'), second.trim_start_matches('/')),
            };
            router.with_route(whole, method)
        })
    }

    fn with_route(mut self, path: String, method: &'static str) -> Router {
        check_path(&path);
        for (taken, other) in &self.routes {
            if *taken == path && (*other == method || *other == "any" || method == "any") {
                panic!("Route conflict for `{path}`");
            }
        }
        self.routes.push((path, method));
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

#[partial]
pub struct Timeout(pub TimeDuration);

#[macro_export]
#[builtin]
macro_rules! handler {}
#[macro_export]
#[builtin]
macro_rules! router {}
