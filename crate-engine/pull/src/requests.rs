//! All that Rehearsal ever asks of a server, and what a refusal means.

use rehearsal_database::value::bsatn::encode_bytes;

/// The WebSocket's subprotocol.
pub const PROTOCOL: &str = "v2.bsatn.spacetimedb";
pub const SOCKET_ROUTE: &str = "subscribe?compression=None";
/// It runs none of the module's code.
pub const SCHEMA_ROUTE: &str = "schema?version=10";
/// Each request to it is a connection of its own.
pub const SQL_ROUTE: &str = "sql";

const SUBSCRIBE: u8 = 0;
const ONE_OFF_QUERY: u8 = 2;
const LONGEST_MESSAGE: usize = 600;

/// A message that selects from tables. There is no way to make one that calls a reducer or runs a statement.
pub struct Read(Vec<u8>);

impl Read {
    /// For the rows of these tables, and every later change to them. Each subscription has a number of its own.
    pub(crate) fn subscription(number: u32, tables: &[&str]) -> Self {
        let mut bytes = vec![SUBSCRIBE];
        bytes.extend([number, number, tables.len() as u32].into_iter().flat_map(u32::to_le_bytes));
        tables.iter().for_each(|table| encode_bytes(select(table).as_bytes(), &mut bytes));
        Self(bytes)
    }

    /// For the rows of a table as they are now.
    pub(crate) fn query(table: &str) -> Self {
        let mut bytes = vec![ONE_OFF_QUERY, 0, 0, 0, 0];
        encode_bytes(select(table).as_bytes(), &mut bytes);
        Self(bytes)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

fn select(table: &str) -> String {
    format!("SELECT * FROM \"{}\"", table.replace('"', "\"\""))
}

/// The SQL for a sample. It asks for one row more, to learn whether there are more.
pub fn sample(table: &str, most: u32) -> String {
    format!("{} LIMIT {}", select(table), u64::from(most) + 1)
}

/// The URL of one of a database's routes.
///
/// # Errors
///
/// If the name could lead to another route.
pub fn url(server: &str, database: &str, route: &str) -> Result<String, String> {
    match !database.is_empty() && database.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) {
        true => Ok(format!("{}/v1/database/{database}/{route}", server.trim_end_matches('/'))),
        false => Err(format!("`{database}` is no database's name or identity")),
    }
}

/// What a status other than a success means, with the server's own text.
pub fn refusal(database: &str, status: u16, text: &str) -> String {
    let meaning = match status {
        300..400 => "the server redirects, and a token is never carried along: name the server that it leads to".into(),
        400 if text.contains("protocol") || text.contains("version") => "the server is older than 2.0".into(),
        401 => "the server does not accept the token: log in again".into(),
        403 => format!("`{database}` refuses the connection, as its `client_connected` may"),
        404 => format!("the server has no running database `{database}`"),
        429 => "the server is busy".into(),
        402 | 503 => format!("`{database}` is paused, or cannot be served now"),
        _ => "the server refuses".into(),
    };
    format!("{meaning} ({status}: {})", text.trim())
}

/// A failure as it may be shown: short, and without the token, which a proxy's error page may repeat.
pub fn without_token(failure: &str, token: &str) -> String {
    failure.replace(token, "***").chars().take(LONGEST_MESSAGE).collect()
}
