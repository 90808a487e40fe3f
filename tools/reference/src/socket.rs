//! A client's WebSocket without its framing: the bytes of a request go in, and the bytes of the host's messages come out.

use crate::client::Client;
use anyhow::{Result, bail};
use spacetimedb::subscription::row_list_builder_pool::BsatnRowListBuilderPool;
use spacetimedb_client_api_messages::websocket::v2 as ws;
use spacetimedb_lib::bsatn;
use std::time::Instant;

/// The first byte of a message says how the rest is compressed.
const UNCOMPRESSED: u8 = 0;

pub fn greeting(client: &Client) -> Result<Vec<u8>> {
    let id = client.connection.id;
    let greeting = ws::InitialConnection { identity: id.identity, connection_id: id.connection_id, token: "".into() };
    encode(&ws::ServerMessage::InitialConnection(greeting))
}

/// All that the host has sent once it has answered. Only reads are served, so that a write cannot go unnoticed.
pub async fn exchange(client: &mut Client, request: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (module, sender, auth) = (client.connection.module(), client.connection.sender(), client.auth.clone());
    match bsatn::from_slice(request)? {
        ws::ClientMessage::Subscribe(request) => {
            module.call_view_add_v2_subscription(sender, auth, request, Instant::now()).await?;
        }
        ws::ClientMessage::OneOffQuery(ws::OneOffQuery { request_id, query_string }) => {
            let pool = BsatnRowListBuilderPool::new();
            module.one_off_query_v2(auth, query_string.into(), sender, request_id, Instant::now(), pool).await?;
        }
        _ => bail!("the request is not a read"),
    }
    client.received().await?.iter().map(encode).collect()
}

fn encode(message: &ws::ServerMessage) -> Result<Vec<u8>> {
    let mut bytes = vec![UNCOMPRESSED];
    bsatn::to_writer(&mut bytes, message)?;
    Ok(bytes)
}
