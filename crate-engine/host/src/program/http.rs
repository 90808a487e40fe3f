//! HTTP, as a module sees it: requests to its routes, and replies to the requests that it makes.
//!
//! Nothing here opens a connection. A request that a module makes gets the reply that a scenario has supplied.

use super::Unsupported;
use std::collections::BTreeMap;
use std::net::Ipv4Addr;

/// Names are in lower case. A name may come more than once.
pub type Headers = Vec<(String, Vec<u8>)>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Headers,
    pub body: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub headers: Headers,
    pub body: Vec<u8>,
}

/// The headers and the body of a request or a response, as a scenario writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Content {
    pub(crate) fn to_parts(&self) -> (Headers, Vec<u8>) {
        let headers = self.headers.iter().map(|(name, value)| (name.to_lowercase(), value.clone().into_bytes()));
        (headers.collect(), self.body.clone().into_bytes())
    }
}

/// What the world outside answers to some requests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// A whole URL or, with `*` at its end, the beginning of one.
    pub url: String,
    /// Absent if any method will do.
    pub method: Option<String>,
    /// A status with its content, or why the request fails, as one that times out does.
    pub answer: Result<(u16, Content), String>,
}

impl Reply {
    fn answers(&self, request: &Request) -> bool {
        // A module's HTTP library writes `https://example.com` with a slash at its end.
        let is_same = || request.url == self.url || request.url.strip_suffix('/') == Some(&self.url);
        self.url.strip_suffix('*').map_or_else(is_same, |beginning| request.url.starts_with(beginning))
            && self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&request.method))
    }
}

/// Why a module's request gets no response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendError {
    /// The server makes no request while a transaction is open.
    InTransaction,
    /// The module is given this message.
    Failed(String),
    Unsupported(Unsupported),
}

/// The last of the replies that fits the request.
pub(super) fn answer(replies: &[Reply], request: &Request) -> Result<Response, SendError> {
    let (scheme, rest) = request.url.split_once("://").unwrap_or(("", ""));
    let authority = rest.split(['/', '?', '#']).next().and_then(|it| it.rsplit('@').next()).unwrap_or_default();
    let address = authority.split(':').next().and_then(|host| host.parse::<Ipv4Addr>().ok());
    if address.is_some_and(|it| it.is_loopback() || it.is_private() || it.is_link_local() || it.is_unspecified()) {
        return Err(SendError::Failed("refusing to connect to private or special-purpose addresses".into()));
    }
    let Some(reply) = replies.iter().rfind(|reply| reply.answers(request)) else {
        // A path or a query may hold a key, so the reason leaves them out.
        let site = format!("{scheme}://{authority}/*");
        let reason =
            format!("a {} request that has no reply: add a step such as {{ reply = {site:?} }}", request.method);
        return Err(SendError::Unsupported(Unsupported { reason, at: None }));
    };
    let (status, content) = reply.answer.as_ref().map_err(|message| SendError::Failed(message.clone()))?;
    let (headers, body) = content.to_parts();
    Ok(Response { status: *status, headers, body })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn status(replies: &[(&str, Option<&str>, u16)], method: &str, url: &str) -> Result<u16, SendError> {
        let reply = |&(url, method, status): &(&str, Option<&str>, u16)| Reply {
            url: url.into(),
            method: method.map(Into::into),
            answer: Ok((status, Content::default())),
        };
        let request = Request { method: method.into(), url: url.into(), ..Request::default() };
        answer(&Vec::from_iter(replies.iter().map(reply)), &request).map(|response| response.status)
    }

    #[test]
    fn the_last_reply_that_fits_is_given() {
        let replies =
            [("https://a.test/*", None, 200), ("https://a.test/x", Some("post"), 201), ("https://b.test", None, 202)];
        assert_eq!(status(&replies, "POST", "https://a.test/x"), Ok(201));
        assert_eq!(status(&replies, "GET", "https://a.test/x"), Ok(200));
        assert_eq!(status(&replies, "GET", "https://b.test/"), Ok(202));
    }

    #[test]
    fn a_request_without_a_reply_is_unsupported_and_shows_no_secret() {
        let Err(SendError::Unsupported(lack)) = status(&[], "GET", "https://me:pw@a.test/token?key=1") else {
            panic!()
        };
        assert_eq!(
            lack.reason,
            r#"a GET request that has no reply: add a step such as { reply = "https://a.test/*" }"#
        );
    }

    #[test]
    fn a_private_address_is_refused_whatever_is_supplied() {
        assert!(matches!(status(&[("*", None, 200)], "GET", "http://10.0.0.1:80/"), Err(SendError::Failed(_))));
    }
}
