//! How much of each table is wanted, and the pull that takes that.

use super::address::Address;
use super::client::{self, Connection};
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::pull::{Pull, tables_in};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::SystemTime;

#[derive(clap::Args)]
pub struct Portion {
    /// Take at most this many rows of each table. Each table is then a connection of its own.
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..), help_heading = "The server")]
    pub sample: Option<u32>,
    /// Take no rows of this table.
    #[arg(long, value_name = "TABLE", help_heading = "The server")]
    pub skip: Vec<String>,
}

impl Portion {
    pub(super) fn take(&self, address: &Address, progress: &dyn Fn(&str)) -> Result<Snapshot, String> {
        match pin!(self.pull(address, progress)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(pulled) => pulled,
            Poll::Pending => unreachable!("the connection blocks, and so never has to be waited for"),
        }
    }

    async fn pull(&self, address: &Address, progress: &dyn Fn(&str)) -> Result<Snapshot, String> {
        let mut pull = Pull::begin(Connection::open(address)?, &address.database).await?;
        let description = client::schema(address)?;
        let tables = tables_in(&description)?;
        if let Some(name) = self.skip.iter().find(|name| !tables.iter().any(|table| table.answers_to(name))) {
            return Err(format!("`--skip {name}` names no table of the deployed module that keeps rows"));
        }
        for (number, table) in (1..).zip(&tables) {
            progress(&format!(
                "reading `{}`, table {number} of {}, after {} rows",
                table.name,
                tables.len(),
                pull.rows()
            ));
            match self.sample {
                _ if self.skip.iter().any(|name| table.answers_to(name)) => pull.skip(&table.name),
                Some(most) => pull.sample(table, most, &client::sample(address, &table.name, most)?).await?,
                None => pull.copy(&table.name).await?,
            }
        }
        pull.finish(description, || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64)).await
    }
}
