//! The `http` crate, version 1: what handlers and requests commonly use of it.

#[partial]
pub mod header;
mod message;
mod status;

pub use header::{HeaderMap, HeaderName, HeaderValue};
pub use message::{Request, Response};
pub use status::StatusCode;

use std::fmt::{self, Debug, Display, Formatter};

#[partial]
pub mod request {
    pub use super::message::{Request, RequestBuilder as Builder, RequestParts as Parts};
}

#[partial]
pub mod response {
    pub use super::message::{Response, ResponseBuilder as Builder, ResponseParts as Parts};
}

pub type Result<T> = std::result::Result<T, Error>;

#[partial]
pub struct Error {
    variant: &'static str,
    message: &'static str,
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(self.message)
    }
}

impl Debug for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "http::Error({})", self.variant)
    }
}

impl std::error::Error for Error {}

/// Stands for the `TryInto` bounds of the builders, which all convert from text or from the type itself.
pub trait Spelled {
    fn spelling(self) -> String;
}

macro_rules! spelled_as_displayed {
    ($($ty:ty),*) => {$(
        impl Spelled for $ty {
            fn spelling(self) -> String {
                self.to_string()
            }
        }
    )*};
}

spelled_as_displayed!(&str, String, &String, Method, &Method, Uri, &Uri, HeaderName, &HeaderName);
spelled_as_displayed!(u16, i16, u32, i32, u64, i64, usize, isize);

macro_rules! spelled_in_bytes {
    ($($ty:ty),*) => {$(
        impl Spelled for $ty {
            #[unsupported = "a part of an HTTP message that is given as bytes"]
            fn spelling(self) -> String;
        }
    )*};
}

spelled_in_bytes!(&[u8], Vec<u8>);

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}

#[partial]
#[derive(Clone, PartialEq, Eq)]
pub struct Method {
    name: String,
}

macro_rules! methods {
    ($($name:ident)*) => {
        impl Method {
            $(pub const $name: Method = Method { name: String::from(stringify!($name)) };)*
        }
    };
}

methods!(GET HEAD POST PUT DELETE CONNECT OPTIONS TRACE PATCH);

impl Method {
    pub fn as_str(&self) -> &str {
        self.name.as_str()
    }

    fn read(name: String) -> Result<Method> {
        let invalid = Error { variant: "InvalidMethod", message: "invalid HTTP method" };
        if is_token(&name) { Ok(Method { name }) } else { Err(invalid) }
    }
}

#[partial]
#[derive(Clone, PartialEq, Eq)]
pub struct Uri {
    /// The scheme and the authority.
    site: String,
    target: String,
}

impl Uri {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or("")
    }

    pub fn query(&self) -> Option<&str> {
        self.target.split_once('?').map(|(_, query)| query)
    }

    /// Only a whole URL of plain characters is read, since the real parser allows others in some places alone.
    fn read(text: String) -> Result<Uri> {
        if text.contains(' ') && !text.contains('#') {
            return Err(Error { variant: "InvalidUri(InvalidUriChar)", message: "invalid uri character" });
        }
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?!$&'()*+,;=%".contains(c));
        let rest = text.strip_prefix("https://").or(text.strip_prefix("http://")).unwrap_or("");
        let end = rest.find(|c: char| c == '/' || c == '?').unwrap_or(rest.len());
        if !is_plain || end == 0 || rest[..end].contains('%') || rest[..end].split(':').count() > 2 {
            return std::intrinsics::unsupported_if_reached("a URL that is not whole, or has unusual characters");
        }
        let slash = if rest[end..].starts_with('/') { "" } else { "/" };
        Ok(Uri { site: text[..text.len() - rest.len() + end].to_string(), target: format!("{slash}{}", &rest[end..]) })
    }
}

macro_rules! shown_as {
    ($($ty:ty, |$it:ident| $text:expr;)*) => {$(
        impl Display for $ty {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                let $it = self;
                f.write_str($text)
            }
        }

        impl Debug for $ty {
            fn fmt(&self, f: &mut Formatter) -> fmt::Result {
                Display::fmt(self, f)
            }
        }

        impl PartialEq<str> for $ty {
            fn eq(&self, other: &str) -> bool {
                self.to_string() == other
            }
        }

        impl PartialEq<&str> for $ty {
            fn eq(&self, other: &&str) -> bool {
                self.to_string() == *other
            }
        }
    )*};
}

shown_as! {
    Method, |it| &it.name;
    Uri, |it| &format!("{}{}", it.site, it.target);
}

impl PartialEq<Method> for &Method {
    fn eq(&self, other: &Method) -> bool {
        self.name == other.name
    }
}
