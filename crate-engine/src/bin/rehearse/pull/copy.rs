//! Copies a database as it is at one moment.
//!
//! One subscription to every table would give that moment, but the server would build the whole answer in memory. So the
//! tables are asked for one by one on one connection, and each is kept up with the changes that the server then sends.
//! It sends those in order with its answers, so when the last answer comes, all tables are as they were at that moment.

use super::address::Address;
use super::catalog::{self, Deployed};
use super::client::{Client, quoted};
use super::messages::Message;
use super::replica::Replica;
use super::sample;
use rehearsal_engine::host::snapshot::{Extent, Snapshot};
use rehearsal_engine::schema::{Described, Schema, TableSchema};
use rehearsal_engine::store::MAX_ROWS;
use std::collections::BTreeMap;
use std::time::SystemTime;

/// How much of each table is wanted.
#[derive(clap::Args)]
pub struct Portion {
    /// Take at most this many rows of each table. Each table is then a connection of its own.
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..), help_heading = "The server")]
    pub sample: Option<u32>,
    /// Take no rows of this table.
    #[arg(long, value_name = "TABLE", help_heading = "The server")]
    pub skip: Vec<String>,
}

struct Copier<'a> {
    address: &'a Address,
    client: Client<'a>,
    replicas: BTreeMap<String, Replica>,
}

pub(super) fn copy(address: &Address, portion: &Portion, progress: &dyn Fn(&str)) -> Result<Snapshot, String> {
    let mut copier = Copier { address, client: Client::connect(address)?, replicas: BTreeMap::new() };
    let (deployed, connection) = copier.meet()?;
    let description = copier.client.schema()?;
    let described = Described::from_json(&description).map_err(|cause| format!("the deployed schema: {cause}"))?;
    let schema = described.declarations.validate().map_err(|cause| format!("the deployed schema: {cause}"))?;
    let extents = copier.copy_tables(&schema, portion, progress)?;
    copier.copy_catalog()?;
    let taken_at = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64);

    if copier.deployed()?.hash != deployed.hash {
        return Err("the database was published to during the pull: pull it again".into());
    }
    let Copier { mut replicas, client, .. } = copier;
    drop(client);

    let mut snapshot = Snapshot {
        name: address.database.clone(),
        identity: format!("{:064x}", deployed.database),
        owner: format!("{:064x}", deployed.owner),
        taken_at,
        description: description.into(),
        ..Snapshot::default()
    };
    *(if deployed.is_wasm { &mut snapshot.binary } else { &mut snapshot.bundle }) = Some(deployed.program.into());
    for table in catalog::TABLES {
        for row in replicas.remove(table).unwrap_or_default().rows() {
            catalog::note(&mut snapshot, table, row, connection).map_err(|cause| unreadable(table, cause))?;
        }
    }
    for (name, table) in &mut snapshot.tables {
        let replica = replicas.remove(name).unwrap_or_default();
        let rows = replica.rows();
        (table.count, table.rows) = (rows.len() as u64, rows.concat().into());
        table.extent = extents.get(&**name).copied().unwrap_or_default();
    }
    Ok(snapshot)
}

fn unreadable(table: &str, cause: impl ToString) -> String {
    format!("this server's `{table}` is not as a 2.x server's is: {}", cause.to_string())
}

impl Copier<'_> {
    /// The deployed program, and the number of this connection. It fails for anyone but the owner, to whom private
    /// tables would look missing, and whose rows would be filtered without a word.
    fn meet(&mut self) -> Result<(Deployed, u128), String> {
        let greeting = self.client.receive(|message| match message {
            Message::Greeting { identity, connection } => Some((identity, connection)),
            _ => None,
        });
        let (identity, connection) = greeting?.ok_or("the server did not greet as a 2.x server does")?;
        let deployed = self.deployed()?;
        if identity != deployed.owner {
            let (name, owner) = (&self.address.database, deployed.owner);
            return Err(format!(
                "only its owner can pull `{name}`: that is {owner:064x}, and the token is {identity:064x}'s"
            ));
        }
        Ok((deployed, connection))
    }

    fn deployed(&mut self) -> Result<Deployed, String> {
        self.client.look_at("st_module")?;
        let answer = self.answer("st_module")?;
        let deployed = Deployed::read(answer.rows().first().ok_or("the database has no module yet")?);
        deployed.map_err(|cause| unreadable("st_module", cause))
    }

    /// Only what the module declares as a table is asked for. Selecting from a view would make the server hold it.
    fn copy_tables<'s>(
        &mut self,
        schema: &'s Schema,
        portion: &Portion,
        progress: &dyn Fn(&str),
    ) -> Result<BTreeMap<&'s str, Extent>, String> {
        let is_named = |table: &TableSchema, name: &str| *table.name == *name || *table.accessor == *name;
        if let Some(name) = portion.skip.iter().find(|name| !schema.tables.iter().any(|it| is_named(it, name))) {
            return Err(format!("`--skip {name}` names no table of the deployed module"));
        }
        let tables: Vec<_> = schema.tables.iter().filter(|table| !table.is_event).collect();
        let (mut extents, mut total) = (BTreeMap::new(), 0);
        for (done, table) in tables.iter().enumerate() {
            let name = &*table.name;
            progress(&format!("reading `{name}`, table {} of {}, after {total} rows", done + 1, tables.len()));
            if portion.skip.iter().any(|skipped| is_named(table, skipped)) {
                extents.insert(name, Extent::Skipped);
                continue;
            }
            let replica = match portion.sample.map(|rows| sample::of(&self.client, table, rows)).transpose()?.flatten()
            {
                Some(sample) => {
                    extents.insert(name, Extent::Sampled);
                    sample
                }
                None => self.client.subscribe(&[name]).and_then(|()| self.answer(name))?,
            };
            total += replica.rows().len();
            if total > MAX_ROWS {
                return Err(format!("with `{name}` there are over {MAX_ROWS} rows: use `--sample` or `--skip`"));
            }
            self.replicas.insert(name.into(), replica);
        }
        Ok(extents)
    }

    /// An older 2.x server lacks some system tables, and would refuse a subscription that names one.
    fn copy_catalog(&mut self) -> Result<(), String> {
        self.client.look_at("st_table")?;
        let listing = self.answer("st_table")?;
        let names: Result<Vec<_>, _> = listing.rows().into_iter().map(catalog::table_name).collect();
        let names = names.map_err(|cause| unreadable("st_table", cause))?;
        self.client.subscribe(&Vec::from_iter(catalog::TABLES.into_iter().filter(|table| names.contains(table))))?;
        let mut tables = self.answers("the catalog")?;
        self.replicas.append(&mut tables);
        Ok(())
    }

    fn answer(&mut self, table: &str) -> Result<Replica, String> {
        Ok(self.answers(&format!("`{table}`"))?.into_values().next().unwrap_or_default())
    }

    /// Waits for the answer to the last request, and follows the changes that come first.
    fn answers(&mut self, subject: &str) -> Result<BTreeMap<String, Replica>, String> {
        let Self { address, client, replicas } = self;
        loop {
            let answer = client.receive(|message| match message {
                Message::Rows(tables) => {
                    let mut answer = BTreeMap::<String, Replica>::new();
                    tables.iter().for_each(|(table, rows)| answer.entry((*table).into()).or_default().insert(rows));
                    Ok(Some(answer))
                }
                Message::Changes(changes) => changes.iter().try_fold(None, |none, change| {
                    let replica =
                        replicas.get_mut(change.table).ok_or("the server sent changes that were not asked for")?;
                    replica.delete(&change.deleted);
                    replica.insert(&change.inserted);
                    Ok(none)
                }),
                Message::Refusal(why) => Err(format!("the server does not give {subject}: {}", quoted(address, why))),
                Message::Greeting { .. } => Err("the server greeted twice".into()),
            })??;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }
}
