//! All that Rehearsal ever says to a server.
//!
//! It can ask for the schema and for a table's rows. Each request's text is made here from a
//! table's name, so no caller can send a statement or call a reducer. Nothing follows a redirect.

use super::address::{Address, host_of};
use super::messages::{self, Message};
use std::net::{TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Bytes, ClientRequestBuilder, HandshakeError, WebSocket};
use ureq::Agent;
use ureq::http::{HeaderMap, Response, StatusCode};

const PROTOCOL: &str = "v2.bsatn.spacetimedb";
const MAX_REPLY_BYTES: usize = 1 << 30;
const CONNECTING: Duration = Duration::from_secs(20);
/// The server pings every 15 seconds, so a longer silence than this is a lost connection.
const SILENCE: Duration = Duration::from_secs(120);
const ANSWERING: Duration = Duration::from_secs(900);
const RETRIES: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// One connection, on which the server runs `client_connected` once.
pub(super) struct Client<'a> {
    address: &'a Address,
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    subscriptions: u32,
    asked_at: Instant,
}

enum Failure {
    /// The server asks for patience, and may say how much.
    Busy(Option<Duration>, String),
    Final(String),
}

impl<'a> Client<'a> {
    pub fn connect(address: &'a Address) -> Result<Self, String> {
        // This fails only if there is one already.
        #[expect(deprecated, reason = "the other provider is a large C library, and adds minutes to an install")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let socket = patiently(|| open(address))?;
        Ok(Self { address, socket, subscriptions: 0, asked_at: Instant::now() })
    }

    /// Asks for the rows of these tables, and for every later change to them.
    pub fn subscribe(&mut self, tables: &[&str]) -> Result<(), String> {
        let queries: Vec<String> = tables.iter().map(|table| select(table)).collect();
        self.subscriptions += 1;
        self.send(messages::subscribe(self.subscriptions, &queries))
    }

    /// Asks for the rows of a table as they are now.
    pub fn look_at(&mut self, table: &str) -> Result<(), String> {
        self.send(messages::query(&select(table)))
    }

    /// The next message of the server's, which `take` may keep a part of.
    pub fn receive<T>(&mut self, take: impl FnOnce(Message<'_>) -> T) -> Result<T, String> {
        loop {
            if self.asked_at.elapsed() > ANSWERING {
                return Err(format!("the server has not answered in {} minutes", ANSWERING.as_secs() / 60));
            }
            match self.socket.read().map_err(|cause| self.cut(cause))? {
                tungstenite::Message::Binary(bytes) => {
                    let message =
                        Message::read(&bytes).map_err(|cause| format!("the server's reply is garbled: {cause}"));
                    return message.map(take);
                }
                tungstenite::Message::Close(frame) => {
                    return Err(self.cut(frame.map_or("it was closed".into(), |it| it.reason)));
                }
                _ => {}
            }
        }
    }

    /// The deployed module's description, as JSON. This route runs none of its code.
    pub fn schema(&self) -> Result<String, String> {
        let url = self.address.route("schema?version=10");
        patiently(|| self.text_of(agent().get(&url).header("Authorization", bearer(self.address)).call()))
    }

    /// Some rows of a table, as JSON. A subscription cannot be limited, so this is a connection of its own.
    pub fn sample(&self, table: &str, rows: u64) -> Result<String, String> {
        let (url, query) = (self.address.route("sql"), format!("{} LIMIT {rows}", select(table)));
        patiently(|| self.text_of(agent().post(&url).header("Authorization", bearer(self.address)).send(&query)))
    }

    fn send(&mut self, request: Vec<u8>) -> Result<(), String> {
        self.asked_at = Instant::now();
        self.socket.send(Bytes::from(request).into()).map_err(|cause| self.cut(cause))
    }

    fn cut(&self, cause: impl ToString) -> String {
        format!("the connection was cut before the pull was whole: {}", quoted(self.address, &cause.to_string()))
    }

    fn text_of(&self, response: Result<Response<ureq::Body>, ureq::Error>) -> Result<String, Failure> {
        let (head, mut body) = response.map_err(|cause| unreachable(self.address, cause))?.into_parts();
        let text = body.with_config().limit(MAX_REPLY_BYTES as u64).read_to_string();
        let text = text.map_err(|cause| Failure::Final(self.cut(cause)))?;
        if head.status.is_success() { Ok(text) } else { Err(refusal(self.address, head.status, &head.headers, &text)) }
    }
}

/// Lets the server run `client_disconnected` now, and not when it notices the silence.
impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.socket.close(None);
    }
}

fn select(table: &str) -> String {
    format!("SELECT * FROM \"{}\"", table.replace('"', "\"\""))
}

fn bearer(address: &Address) -> String {
    format!("Bearer {}", address.token)
}

fn agent() -> Agent {
    let config = Agent::config_builder().max_redirects(0).http_status_as_error(false).proxy(None);
    config.timeout_connect(Some(CONNECTING)).timeout_global(Some(ANSWERING)).build().into()
}

fn open(address: &Address) -> Result<WebSocket<MaybeTlsStream<TcpStream>>, Failure> {
    let url = address.route("subscribe?compression=None").replacen("http", "ws", 1);
    let request = ClientRequestBuilder::new(url.parse().map_err(|cause| unreachable(address, cause))?);
    let request = request.with_sub_protocol(PROTOCOL).with_header("Authorization", bearer(address));
    let request = request.into_client_request().map_err(|cause| unreachable(address, cause))?;
    let stream = reach(address).map_err(|cause| unreachable(address, cause))?;
    let config =
        WebSocketConfig::default().max_message_size(Some(MAX_REPLY_BYTES)).max_frame_size(Some(MAX_REPLY_BYTES));
    match tungstenite::client_tls_with_config(request, stream, Some(config), None) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            let text = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            Err(refusal(address, response.status(), response.headers(), &text))
        }
        Err(cause) => Err(unreachable(address, cause)),
    }
}

fn reach(Address { server, .. }: &Address) -> std::io::Result<TcpStream> {
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("https") { 443 } else { 80 });
    let mut reached = Err(std::io::ErrorKind::NotFound.into());
    for candidate in (host_of(server), port).to_socket_addrs()? {
        reached = reached.or_else(|_| TcpStream::connect_timeout(&candidate, CONNECTING));
    }
    let stream = reached?;
    stream.set_read_timeout(Some(SILENCE))?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

fn patiently<T>(mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, String> {
    let mut retries = 0;
    loop {
        match attempt() {
            Ok(done) => return Ok(done),
            Err(Failure::Busy(pause, _)) if retries < RETRIES && pause.is_none_or(|it| it <= LONGEST_PAUSE) => {
                thread::sleep(pause.unwrap_or(Duration::from_secs(1 << retries)));
                retries += 1;
            }
            Err(Failure::Busy(_, message) | Failure::Final(message)) => return Err(message),
        }
    }
}

fn unreachable(address: &Address, cause: impl ToString) -> Failure {
    Failure::Final(format!("{} cannot be reached: {}", address.base(), quoted(address, &cause.to_string())))
}

fn refusal(address: &Address, status: StatusCode, headers: &HeaderMap, text: &str) -> Failure {
    let pause = headers.get("Retry-After").and_then(|it| it.to_str().ok()?.parse().ok()).map(Duration::from_secs);
    let database = &address.database;
    let meaning = match status.as_u16() {
        300..400 => "the server redirects, and a token is never carried along: name the server that it leads to".into(),
        400 if text.contains("protocol") || text.contains("version") => "the server is older than 2.0".into(),
        401 => "the server does not accept the token: log in again".into(),
        403 => format!("`{database}` refuses the connection, as its `client_connected` may"),
        404 => format!("the server has no running database `{database}`"),
        429 => "the server is busy".into(),
        402 | 503 => format!("`{database}` is paused, or cannot be served now"),
        _ => "the server refuses".into(),
    };
    let message = format!("{meaning} ({}: {})", status.as_u16(), quoted(address, text));
    if status == 429 || (status == 503 && pause.is_some()) {
        Failure::Busy(pause, message)
    } else {
        Failure::Final(message)
    }
}

/// The start of a server's text, without the token, which a proxy's error page may repeat.
pub(super) fn quoted(address: &Address, text: &str) -> String {
    text.replace(&address.token, "***").trim().chars().take(300).collect()
}
