//! Carries a pull's [requests] to a server. It can send no others, and follows no redirect.

use super::address::{Address, host_of};
use rehearsal_engine::pull::Socket;
use rehearsal_engine::pull::requests::{self, PROTOCOL, Read, SCHEMA_ROUTE, SOCKET_ROUTE, SQL_ROUTE};
use std::fmt::Display;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};
use std::{io, thread};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{ClientRequestBuilder, HandshakeError, Message, WebSocket};
use ureq::Agent;
use ureq::http::{HeaderMap, Response, StatusCode};

const MAX_REPLY_BYTES: usize = 1 << 30;
const CONNECTING: Duration = Duration::from_secs(20);
/// The server pings every 15 seconds, so a longer silence than this is a lost connection.
const SILENCE: Duration = Duration::from_secs(120);
const ANSWERING: Duration = Duration::from_secs(900);
const RETRIES: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// The server runs `client_connected` once for it.
pub(super) struct Connection {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    asked_at: Instant,
}

enum Failure {
    /// The server asks for patience, and may say how much.
    Busy(Option<Duration>, String),
    Final(String),
}

impl Connection {
    pub fn open(address: &Address) -> Result<Self, String> {
        // This fails only if there is one already.
        #[expect(deprecated, reason = "the other provider is a large C library, and adds minutes to an install")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let url = address.route(SOCKET_ROUTE)?.replacen("http", "ws", 1);
        Ok(Self { socket: patiently(|| shake_hands(address, &url))?, asked_at: Instant::now() })
    }
}

impl Socket for Connection {
    async fn send(&mut self, request: Read) -> Result<(), String> {
        self.asked_at = Instant::now();
        self.socket.send(Message::binary(request.into_bytes())).map_err(cut)
    }

    async fn receive(&mut self) -> Result<Vec<u8>, String> {
        while self.asked_at.elapsed() < ANSWERING {
            match self.socket.read().map_err(cut)? {
                Message::Binary(bytes) => return Ok(bytes.into()),
                Message::Close(frame) => return Err(cut(frame.map_or("it was closed".into(), |it| it.reason))),
                _ => {}
            }
        }
        Err(format!("the server has not answered in {} minutes", ANSWERING.as_secs() / 60))
    }
}

/// Lets the server run `client_disconnected` now, and not when it notices the silence.
impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.socket.close(None);
    }
}

pub(super) fn schema(address: &Address) -> Result<String, String> {
    let url = address.route(SCHEMA_ROUTE)?;
    patiently(|| text_of(address, agent().get(&url).header("Authorization", bearer(address)).call()))
}

pub(super) fn sample(address: &Address, table: &str, most: u32) -> Result<String, String> {
    let (url, query) = (address.route(SQL_ROUTE)?, requests::sample(table, most));
    patiently(|| text_of(address, agent().post(&url).header("Authorization", bearer(address)).send(&query)))
}

fn bearer(address: &Address) -> String {
    format!("Bearer {}", address.token)
}

fn agent() -> Agent {
    let config = Agent::config_builder().max_redirects(0).http_status_as_error(false).proxy(None);
    config.timeout_connect(Some(CONNECTING)).timeout_global(Some(ANSWERING)).build().into()
}

fn text_of(address: &Address, response: Result<Response<ureq::Body>, ureq::Error>) -> Result<String, Failure> {
    let (head, mut body) = response.map_err(|cause| unreachable(address, cause))?.into_parts();
    let text = body.with_config().limit(MAX_REPLY_BYTES as u64).read_to_string();
    let text = text.map_err(|cause| Failure::Final(cut(cause)))?;
    if head.status.is_success() { Ok(text) } else { Err(refusal(address, head.status, &head.headers, &text)) }
}

fn shake_hands(address: &Address, url: &str) -> Result<WebSocket<MaybeTlsStream<TcpStream>>, Failure> {
    let request = ClientRequestBuilder::new(url.parse().map_err(|cause| unreachable(address, cause))?);
    let request = request.with_sub_protocol(PROTOCOL).with_header("Authorization", bearer(address));
    let stream = reach(address).map_err(|cause| unreachable(address, cause))?;
    let limit = Some(MAX_REPLY_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    match tungstenite::client_tls_with_config(request, stream, Some(config), None) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            let text = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            Err(refusal(address, response.status(), response.headers(), &text))
        }
        Err(cause) => Err(unreachable(address, cause)),
    }
}

fn reach(Address { server, .. }: &Address) -> io::Result<TcpStream> {
    let port = server.port_u16().unwrap_or(if server.scheme_str() == Some("https") { 443 } else { 80 });
    let mut reached = Err(io::ErrorKind::NotFound.into());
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

fn cut(cause: impl Display) -> String {
    format!("the connection was cut before the pull was whole: {cause}")
}

fn unreachable(address: &Address, cause: impl Display) -> Failure {
    Failure::Final(format!("{} cannot be reached: {cause}", address.base()))
}

fn refusal(address: &Address, status: StatusCode, headers: &HeaderMap, text: &str) -> Failure {
    let pause = headers.get("Retry-After").and_then(|it| it.to_str().ok()?.parse().ok()).map(Duration::from_secs);
    let message = requests::refusal(&address.database, status.as_u16(), text);
    let asks_for_patience = status == 429 || (status == 503 && pause.is_some());
    if asks_for_patience { Failure::Busy(pause, message) } else { Failure::Final(message) }
}
