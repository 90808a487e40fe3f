//! Copies a running database as it is at one moment, over a [`Socket`] that a shell supplies.
//!
//! It only reads. Every request is made in `requests.rs`, from a table's name, and a shell can send nothing else.
//!
//! One subscription to every table would give one moment, but the server would build the whole answer in memory. So the
//! tables are asked for one by one, and each is kept up with the changes that the server then sends. It sends those in
//! order with its answers, so when the last answer comes, all tables are as they were at that moment.
//!
//! ```no_run
//! # use rehearsal_pull::{Pull, Socket, tables_in};
//! # async fn example(socket: impl Socket, description: String) -> Result<(), String> {
//! let mut pull = Pull::begin(socket, "my-game").await?;
//! for table in tables_in(&description)? {
//!     pull.copy(&table.name).await?;
//! }
//! let snapshot = pull.finish(description, || 0).await?;
//! # Ok(()) }
//! ```

mod catalog;
mod messages;
mod replica;
pub mod requests;
mod sample;

use catalog::Deployed;
use messages::Message;
use rehearsal_database::schema::{Described, TableSchema};
use rehearsal_database::store::MAX_ROWS;
use rehearsal_host::snapshot::{Extent, Snapshot};
use replica::Replica;
use requests::Read;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A WebSocket to the database's `subscribe` route. An error is in words for the user.
#[expect(async_fn_in_trait, reason = "a pull stays on one thread")]
pub trait Socket {
    async fn send(&mut self, request: Read) -> Result<(), String>;

    /// The next binary message.
    async fn receive(&mut self) -> Result<Vec<u8>, String>;
}

/// A copy that is under way. Any of its methods fails if the connection does, or if the server refuses.
pub struct Pull<S> {
    line: Line<S>,
    name: String,
    deployed: Deployed,
    /// The number of the pull's own connection.
    connection: u128,
    extents: BTreeMap<String, Extent>,
    rows: usize,
}

/// The socket, and the tables that it keeps up to date.
struct Line<S> {
    socket: S,
    replicas: BTreeMap<String, Replica>,
}

/// The tables to copy: those that keep rows. A view is never among them, since selecting from it makes the server hold it.
///
/// Ask for the description after [`Pull::begin`], so that a publish in between is noticed.
///
/// # Errors
///
/// If the text is no description, or declares what Rehearsal lacks.
pub fn tables_in(description: &str) -> Result<Vec<Rc<TableSchema>>, String> {
    let described = Described::from_json(description).map_err(|cause| format!("the deployed schema: {cause}"))?;
    let schema = described.declarations.validate().map_err(|cause| format!("the deployed schema: {cause}"))?;
    Ok(schema.tables.into_iter().filter(|table| !table.is_event).collect())
}

fn unreadable(table: &str, cause: impl ToString) -> String {
    format!("this server's `{table}` is not as a 2.x server's is: {}", cause.to_string())
}

impl<S: Socket> Pull<S> {
    /// Fails for anyone but the owner, to whom private tables would look missing, and whose rows would be filtered
    /// without a word.
    pub async fn begin(mut socket: S, name: &str) -> Result<Self, String> {
        let Ok(Message::Greeting { identity, connection }) = Message::read(&socket.receive().await?) else {
            return Err("the server did not greet as a 2.x server does".into());
        };
        let mut line = Line { socket, replicas: BTreeMap::new() };
        let deployed @ Deployed { owner, .. } = line.deployed().await?;
        if identity != owner {
            return Err(format!(
                "only its owner can pull `{name}`: that is {owner:064x}, and the token is {identity:064x}'s"
            ));
        }
        Ok(Self { line, name: name.into(), deployed, connection, extents: BTreeMap::new(), rows: 0 })
    }

    /// How many rows it has so far.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Takes all of a table.
    pub async fn copy(&mut self, table: &str) -> Result<(), String> {
        let request = Read::subscription(self.extents.len() as u32 + 1, &[table]);
        let replica = self.line.ask_for(table, request).await?;
        self.keep(table, replica, Extent::Whole)
    }

    /// Takes none of it.
    pub fn skip(&mut self, table: &str) {
        self.extents.insert(table.into(), Extent::Skipped);
    }

    /// Takes at most so many rows, from the SQL route's reply to [`requests::sample`].
    pub async fn sample(&mut self, table: &TableSchema, most: u32, reply: &str) -> Result<(), String> {
        match sample::of(table, most, reply)? {
            Some(sample) => self.keep(&table.name, sample, Extent::Sampled),
            None => self.copy(&table.name).await,
        }
    }

    fn keep(&mut self, table: &str, replica: Replica, extent: Extent) -> Result<(), String> {
        self.rows += replica.len();
        self.extents.insert(table.into(), extent);
        self.line.replicas.insert(table.into(), replica);
        if self.rows > MAX_ROWS {
            Err(format!("with `{table}` there are over {MAX_ROWS} rows: take a sample"))
        } else {
            Ok(())
        }
    }

    /// Reads the catalog, which fixes the moment of the copy. `now` gives the time in microseconds since 1970.
    pub async fn finish(self, description: String, now: impl FnOnce() -> i64) -> Result<Snapshot, String> {
        let Self { mut line, name, deployed, connection, extents, .. } = self;
        let mut system = line.catalog(extents.len() as u32 + 1).await?;
        // Later changes would take the tables past the catalog.
        let mut replicas = std::mem::take(&mut line.replicas);
        let mut snapshot = Snapshot {
            name,
            identity: format!("{:064x}", deployed.database),
            owner: format!("{:064x}", deployed.owner),
            taken_at: now(),
            description: description.into(),
            ..Snapshot::default()
        };
        if line.deployed().await?.hash != deployed.hash {
            return Err("the database was published to during the pull: pull it again".into());
        }
        drop(line);

        *(if deployed.is_wasm { &mut snapshot.binary } else { &mut snapshot.bundle }) = Some(deployed.program.into());
        for table in catalog::TABLES {
            for row in system.remove(table).unwrap_or_default().rows() {
                catalog::note(&mut snapshot, table, row, connection).map_err(|cause| unreadable(table, cause))?;
            }
        }
        for (name, table) in &mut snapshot.tables {
            let replica = replicas.remove(name).unwrap_or_default();
            (table.count, table.rows) = (replica.len() as u64, replica.into_bytes().into());
            table.extent = extents.get(name).copied().unwrap_or_default();
        }
        Ok(snapshot)
    }
}

impl<S: Socket> Line<S> {
    async fn deployed(&mut self) -> Result<Deployed, String> {
        let answer = self.ask_for("st_module", Read::query("st_module")).await?;
        let deployed = Deployed::read(answer.rows().first().ok_or("the database has no module yet")?);
        deployed.map_err(|cause| unreadable("st_module", cause))
    }

    /// An older 2.x server lacks some system tables, and would refuse a subscription that names one.
    async fn catalog(&mut self, number: u32) -> Result<BTreeMap<String, Replica>, String> {
        let listing = self.ask_for("st_table", Read::query("st_table")).await?;
        let names: Result<Vec<_>, _> = listing.rows().into_iter().map(catalog::table_name).collect();
        let names = names.map_err(|cause| unreadable("st_table", cause))?;
        let wanted = Vec::from_iter(catalog::TABLES.into_iter().filter(|table| names.contains(table)));
        self.ask("the catalog", Read::subscription(number, &wanted)).await
    }

    async fn ask_for(&mut self, table: &str, request: Read) -> Result<Replica, String> {
        Ok(self.ask(&format!("`{table}`"), request).await?.into_values().next().unwrap_or_default())
    }

    /// Waits for the answer, and follows the changes that come before it.
    async fn ask(&mut self, subject: &str, request: Read) -> Result<BTreeMap<String, Replica>, String> {
        self.socket.send(request).await?;
        loop {
            let bytes = self.socket.receive().await?;
            match Message::read(&bytes).map_err(|cause| format!("the server's reply is garbled: {cause}"))? {
                Message::Rows(tables) => {
                    let mut answer = BTreeMap::<String, Replica>::new();
                    tables.iter().for_each(|(table, rows)| answer.entry((*table).into()).or_default().insert(rows));
                    return Ok(answer);
                }
                Message::Changes(changes) => {
                    // A change to a table that is not followed comes after the moment of the copy.
                    for change in changes {
                        if let Some(replica) = self.replicas.get_mut(change.table) {
                            replica.delete(&change.deleted);
                            replica.insert(&change.inserted);
                        }
                    }
                }
                Message::Refusal(why) => return Err(format!("the server does not give {subject}: {why}")),
                Message::Greeting { .. } => return Err("the server greeted twice".into()),
            }
        }
    }
}
