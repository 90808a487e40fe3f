//! Pulls a running database into the page. The token lives in this form's state, and goes when the form does.

use super::snapshot::open_snapshot;
use crate::errand::ListTables;
use crate::ui::browser::{self, settled};
use crate::ui::controls::{field, input, on_submit, typed};
use crate::ui::modal::DialogProps;
use crate::ui::task::use_task;
use crate::ui::text::hint;
use crate::ui::{Ui, with};
use crate::wording::sentence;
use js_sys::{Array, Date, Uint8Array, encode_uri_component};
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::pull::requests::{self, PROTOCOL, Read, SCHEMA_ROUTE, SOCKET_ROUTE};
use rehearsal_engine::pull::{Pull, Socket};
use serde::Deserialize;
use std::cell::Cell;
use std::rc::Rc;
use yew::prelude::*;

struct Address {
    server: String,
    database: String,
    token: String,
}

/// It ends the pull once nobody waits for it any more.
struct Connection {
    socket: browser::Socket,
    is_wanted: Rc<Cell<bool>>,
}

#[derive(Deserialize)]
struct Ticket {
    token: String,
}

#[component]
pub fn Connect(DialogProps { ui, on_close }: &DialogProps) -> Html {
    let server = use_state(|| "https://maincloud.spacetimedb.com".to_owned());
    let (database, token, progress) = (use_state(String::new), use_state(String::new), use_state(String::new));
    let (task, is_wanted) = (use_task(), use_memo((), |()| Cell::new(true)));
    use_effect_with((), with!(is_wanted => move |()| move || is_wanted.set(false)));

    let onsubmit = on_submit(with!(ui, on_close, server, database, token, progress, task => move || {
        let [server, database, token] = [&server, &database, &token].map(|typed| typed.trim().to_owned());
        let (ui, on_close, progress, is_wanted) = (ui.clone(), on_close.clone(), progress.clone(), is_wanted.clone());
        progress.set("Connecting…".into());
        task.run(async move {
            let address = Address { server, database, token };
            let pulled = pull(&ui, &address, is_wanted, |doing| progress.set(doing)).await;
            open_snapshot(&ui, pulled.map_err(|failure| address.told(&failure))?);
            on_close.emit(());
            Ok(())
        });
    }));
    let oninput = with!(token => move |event: InputEvent| token.set(typed(&event)));
    html! {
        <form class="stack" {onsubmit}>
            {field("Server", input("Server", "http://127.0.0.1:3000", &server))}
            {field("Database", input("Database", "my-game", &database))}
            {field("The owner's token", html! { <input class="mono" type="password" autocomplete="off" required=true value={(*token).clone()} {oninput} /> })}
            {hint("`spacetime login show --token` prints it. It goes only to that server, and is not kept. Rehearsal only reads, but the module's `client_connected` and `client_disconnected` run once.")}
            <div><button class="button" disabled={task.is_running()}>{"Pull it"}</button></div>
            {task.status(ui, &progress)}
        </form>
    }
}

async fn pull(
    ui: &Ui,
    address: &Address,
    is_wanted: Rc<Cell<bool>>,
    show: impl Fn(String),
) -> Result<Snapshot, String> {
    let Address { server, database, token } = address;
    if !server.starts_with("http://") && !server.starts_with("https://") {
        return Err("write the server as a URL, such as http://127.0.0.1:3000".into());
    }
    if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("that is no token".into());
    }
    let (socket_url, schema_url) =
        (requests::url(server, database, SOCKET_ROUTE)?, requests::url(server, database, SCHEMA_ROUTE)?);
    // A page cannot give a WebSocket a header. A URL may be logged, so it gets a token that lasts only a minute.
    let ticket = address.ask("POST", &format!("{}/v1/identity/websocket-token", server.trim_end_matches('/'))).await?;
    let Ticket { token } = serde_json::from_str(&ticket).map_err(|_| "that is no SpacetimeDB server")?;
    let url = format!("{}&token={}", socket_url.replacen("http", "ws", 1), encode_uri_component(&token));
    let socket = browser::Socket::new(&url, PROTOCOL).map_err(|_| "the browser does not allow that connection")?;

    let begun = Pull::begin(Connection { socket, is_wanted }, database).await;
    // A browser does not say why a WebSocket was refused, and the schema's route is likely to.
    let description = address.ask("GET", &schema_url).await?;
    let mut pull = begun?;
    for table in ui.ask(ListTables(description.clone())).await? {
        show(format!("Reading {table}…"));
        pull.copy(&table).await?;
    }
    pull.finish(description, || (Date::now() * 1000.0) as i64).await
}

impl Address {
    async fn ask(&self, method: &str, url: &str) -> Result<String, String> {
        let unreachable =
            |_| format!("{} cannot be reached, redirects, or does not allow this page to read it", self.server);
        let answer = Array::from(&settled(browser::ask_server(method, url, &self.token)).await.map_err(unreachable)?);
        match (answer.get(0).as_f64().unwrap_or_default() as u16, answer.get(1).as_string().unwrap_or_default()) {
            (200, text) => Ok(text),
            (status, text) => Err(requests::refusal(&self.database, status, &text)),
        }
    }

    fn told(&self, failure: &str) -> String {
        sentence(&if self.token.is_empty() { failure.into() } else { requests::without_token(failure, &self.token) })
    }
}

impl Socket for Connection {
    async fn send(&mut self, request: Read) -> Result<(), String> {
        self.socket.send(&request.into_bytes());
        Ok(())
    }

    async fn receive(&mut self) -> Result<Vec<u8>, String> {
        match settled(self.socket.receive()).await? {
            message if message.is_undefined() || !self.is_wanted.get() => {
                Err("the connection was refused, or cut before the pull was whole".into())
            }
            message => Ok(Uint8Array::new(&message).to_vec()),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket.close();
    }
}
