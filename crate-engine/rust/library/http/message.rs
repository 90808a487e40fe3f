//! Requests, responses and their builders. The engine makes and reads these values, so the order of their fields matters.

use super::status::Status;
use super::{HeaderMap, Method, Result, Spelled, StatusCode, Uri};

#[partial]
pub struct RequestParts {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
}

#[partial]
pub struct ResponseParts {
    pub status: StatusCode,
    pub headers: HeaderMap,
}

macro_rules! message {
    ($message:ident, $parts:ident, $builder:ident) => {
        #[partial]
        pub struct $message<T> {
            head: $parts,
            body: T,
        }

        impl<T> $message<T> {
            pub fn from_parts(head: $parts, body: T) -> $message<T> {
                $message { head, body }
            }

            pub fn into_parts(self) -> ($parts, T) {
                (self.head, self.body)
            }

            pub fn headers(&self) -> &HeaderMap {
                &self.head.headers
            }

            pub fn body(&self) -> &T {
                &self.body
            }

            pub fn into_body(self) -> T {
                self.body
            }
        }

        /// The first error is kept until the body is given.
        #[partial]
        pub struct $builder {
            head: Result<$parts>,
        }

        impl $builder {
            pub fn header(self, name: impl Spelled, value: impl Spelled) -> $builder {
                let (name, value) = (name.spelling(), value.spelling());
                $builder { head: self.head.and_then(|head| Ok($parts { headers: head.headers.clone().with(name, value)?, ..head })) }
            }

            pub fn body<T>(self, body: T) -> Result<$message<T>> {
                Ok($message { head: self.head?, body })
            }
        }
    };
}

message!(Request, RequestParts, RequestBuilder);
message!(Response, ResponseParts, ResponseBuilder);

impl Request<()> {
    pub fn builder() -> RequestBuilder {
        let uri = Uri { site: String::new(), target: "/".to_string() };
        RequestBuilder { head: Ok(RequestParts { method: Method::GET, uri, headers: HeaderMap::default() }) }
    }

    pub fn get(uri: impl Spelled) -> RequestBuilder {
        Request::builder().uri(uri)
    }

    pub fn post(uri: impl Spelled) -> RequestBuilder {
        Request::builder().method(Method::POST).uri(uri)
    }
}

impl<T> Request<T> {
    pub fn method(&self) -> &Method {
        &self.head.method
    }

    pub fn uri(&self) -> &Uri {
        &self.head.uri
    }
}

impl RequestBuilder {
    pub fn method(self, method: impl Spelled) -> RequestBuilder {
        let method = Method::read(method.spelling());
        RequestBuilder { head: self.head.and_then(|head| Ok(RequestParts { method: method?, ..head })) }
    }

    pub fn uri(self, uri: impl Spelled) -> RequestBuilder {
        let uri = Uri::read(uri.spelling());
        RequestBuilder { head: self.head.and_then(|head| Ok(RequestParts { uri: uri?, ..head })) }
    }

    /// A supplied reply takes no time, so a timeout changes nothing. The SDK warns of any other extension.
    pub fn extension(self, _extension: impl Extension) -> RequestBuilder {
        self
    }
}

pub trait Extension {}

impl Extension for crate::spacetimedb::http::Timeout {}

impl Response<()> {
    pub fn builder() -> ResponseBuilder {
        ResponseBuilder { head: Ok(ResponseParts { status: StatusCode::OK, headers: HeaderMap::default() }) }
    }
}

impl<T> Response<T> {
    pub fn new(body: T) -> Response<T> {
        Response { head: ResponseParts { status: StatusCode::OK, headers: HeaderMap::default() }, body }
    }

    pub fn status(&self) -> StatusCode {
        self.head.status
    }
}

impl ResponseBuilder {
    pub fn status(self, status: impl Status) -> ResponseBuilder {
        let status = status.status();
        ResponseBuilder { head: self.head.and_then(|head| Ok(ResponseParts { status: status?, ..head })) }
    }
}
