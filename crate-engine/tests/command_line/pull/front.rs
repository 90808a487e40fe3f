//! The routes that a pull uses, on loopback. What they answer is up to whoever starts them: a recording, or the real host.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Request {
    Open,
    /// A message on the socket. It is all ASCII, so its escaped form can be read.
    Socket(String),
    Close,
    Schema,
    Sql(String),
    /// A method and a path that a pull has no business with.
    Other(String),
}

pub enum Reply {
    /// Messages on the socket, or the one body of a response.
    Parts(Vec<Vec<u8>>),
    /// A status, whole lines of headers, and a body.
    Refusal(u16, String, String),
    Cut,
}

/// What the real host answered to each request of some pulls. A part stands once, since most of a pull is the program.
#[derive(Default, Serialize, Deserialize)]
pub struct Recording {
    pub pulls: BTreeMap<String, Vec<(Request, Vec<usize>)>>,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Part(pub Vec<u8>);

impl From<Part> for String {
    fn from(Part(bytes): Part) -> Self {
        BASE64_STANDARD.encode(bytes)
    }
}

impl TryFrom<String> for Part {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

/// How long the sockets have taken to write their messages.
pub static MICROS_SENDING: AtomicU64 = AtomicU64::new(0);

type Answer = Mutex<dyn FnMut(&Request, &str) -> Reply + Send>;

/// Serves until the process ends, and gives its URL. `answer` also gets the bearer's token.
pub fn serve(answer: impl FnMut(&Request, &str) -> Reply + Send + 'static) -> io::Result<String> {
    let (listener, answer): (_, Arc<Answer>) = (TcpListener::bind("127.0.0.1:0")?, Arc::new(Mutex::new(answer)));
    let url = format!("http://{}", listener.local_addr()?);
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || attend(stream, &answer));
        }
    });
    Ok(url)
}

fn attend(mut stream: TcpStream, answer: &Answer) -> anyhow::Result<()> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        stream.read_exact(&mut byte)?;
        head.extend(byte);
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head)?;
    let header = |name: &str| {
        let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map_or(String::new(), |header| String::from_utf8_lossy(header.value).into())
    };
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    stream.read_exact(&mut body)?;
    let (method, path) = (parsed.method.unwrap_or_default(), parsed.path.unwrap_or_default());
    let request = match (method, path.strip_prefix("/v1/database/shop/")) {
        ("GET", Some("subscribe?compression=None")) => Request::Open,
        ("GET", Some("schema?version=10")) => Request::Schema,
        ("POST", Some("sql")) => Request::Sql(String::from_utf8(body)?),
        _ => Request::Other(format!("{method} {path}")),
    };
    let token = header("authorization").replace("Bearer ", "");
    let ask = |request: &Request| answer.lock().map_or(Reply::Cut, |mut answer| answer(request, &token));

    let (status, lines, body) = match ask(&request) {
        Reply::Parts(greeting) if request == Request::Open => {
            let (key, protocol) =
                (derive_accept_key(header("sec-websocket-key").as_bytes()), header("sec-websocket-protocol"));
            write!(stream, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n")?;
            write!(stream, "Sec-WebSocket-Accept: {key}\r\nSec-WebSocket-Protocol: {protocol}\r\n\r\n")?;
            stream.set_nodelay(true)?;
            let talked = talk(WebSocket::from_raw_socket(stream, Role::Server, None), greeting, &ask);
            ask(&Request::Close);
            return talked;
        }
        Reply::Parts(parts) => (200, String::new(), String::from_utf8(parts.concat())?),
        Reply::Refusal(status, lines, body) => (status, lines, body),
        Reply::Cut => return Ok(()),
    };
    let response = format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\n{lines}\r\n{body}", body.len());
    Ok(stream.write_all(response.as_bytes())?)
}

fn talk(
    mut socket: WebSocket<TcpStream>,
    greeting: Vec<Vec<u8>>,
    ask: &dyn Fn(&Request) -> Reply,
) -> anyhow::Result<()> {
    let mut reply = Reply::Parts(greeting);
    while let Reply::Parts(messages) = reply {
        socket.send(Message::Ping(Default::default()))?;
        let started = Instant::now();
        messages.into_iter().try_for_each(|message| socket.send(Message::binary(message)))?;
        MICROS_SENDING.fetch_add(started.elapsed().as_micros() as u64, Ordering::Relaxed);
        reply = loop {
            if let Message::Binary(request) = socket.read()? {
                break ask(&Request::Socket(String::from_utf8(request.into())?));
            }
        };
    }
    Ok(())
}
