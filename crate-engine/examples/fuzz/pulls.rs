//! Good input for what reads a server's replies and snapshots, taken from a recorded pull.

use crate::bytes::of_bytes;
use crate::readers::{Sample, sample};
use base64::prelude::{BASE64_STANDARD, Engine};
use rehearsal_engine::explain::diagnose;
use rehearsal_engine::host::Action;
use rehearsal_engine::host::snapshot::Snapshot;
use rehearsal_engine::program::Artifact;
use rehearsal_engine::pull::{Pull, Socket, requests, tables_in};
use rehearsal_engine::scenario::Session;
use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

/// Damage to a longer message would nearly always fall in the program that it holds.
const LONGEST_MESSAGE: usize = 20_000;

#[derive(Clone, Default)]
struct Replies {
    messages: VecDeque<Vec<u8>>,
    description: String,
}

impl Socket for Replies {
    async fn send(&mut self, _: requests::Read) -> Result<(), String> {
        Ok(())
    }

    async fn receive(&mut self) -> Result<Vec<u8>, String> {
        self.messages.pop_front().ok_or_else(|| "the connection is closed".into())
    }
}

impl Replies {
    /// Those of a pull during which the tables change.
    fn recorded() -> Result<Self, Box<dyn Error>> {
        #[derive(serde::Deserialize)]
        struct Recording {
            pulls: BTreeMap<String, Vec<(serde_json::Value, Vec<usize>)>>,
            parts: Vec<String>,
        }
        let Recording { pulls, parts } =
            serde_json::from_str(include_str!("../../tests/command_line/pull/replies.json"))?;
        let mut replies = Self::default();
        for (request, numbers) in &pulls["busy"] {
            for bytes in numbers.iter().map(|&number| BASE64_STANDARD.decode(&parts[number])) {
                match request.as_str() {
                    Some("schema") => replies.description = String::from_utf8(bytes?)?,
                    _ => replies.messages.push_back(bytes?),
                }
            }
        }
        Ok(replies)
    }

    fn pull(self) -> Result<Snapshot, String> {
        let copy = async {
            let description = self.description.clone();
            let mut pull = Pull::begin(self, "shop").await?;
            for table in tables_in(&description)? {
                pull.copy(&table.name).await?;
            }
            pull.finish(description, || 0).await
        };
        let Poll::Ready(snapshot) = pin!(copy).poll(&mut Context::from_waker(Waker::noop())) else {
            unreachable!("a recording never waits")
        };
        snapshot
    }
}

/// Rows are decoded at their first use, so each table is read.
fn adopt(blank: &Session, snapshot: Result<Snapshot, String>) {
    let (Ok(snapshot), mut session) = (snapshot, blank.clone()) else { return };
    let queries = Vec::from_iter(snapshot.tables.keys().map(|table| Action::sql(&format!("SELECT * FROM {table}"))));
    for action in [Action::Adopt(snapshot.into())].into_iter().chain(queries) {
        diagnose(&session.play(action));
    }
}

pub fn messages() -> Result<Vec<Sample>, Box<dyn Error>> {
    let (replies, blank) = (Replies::recorded()?, Session::new());
    replies.clone().pull()?;
    let short = replies.messages.iter().enumerate().filter(|(_, message)| message.len() <= LONGEST_MESSAGE);
    let samples = short.map(|(position, message)| {
        let (replies, blank) = (replies.clone(), blank.clone());
        of_bytes(message, move |bytes| {
            let mut replies = replies.clone();
            replies.messages[position] = bytes.into();
            adopt(&blank, replies.pull());
        })
    });
    Ok(samples.collect())
}

/// A snapshot's manifest, and its description as JSON. Its other files are refused by their digests.
pub fn snapshots() -> Result<Vec<Sample>, Box<dyn Error>> {
    let (snapshot, blank) = (Replies::recorded()?.pull()?, Session::new());
    let files = BTreeMap::from_iter(snapshot.to_files());
    let manifest = sample(&String::from_utf8_lossy(&files[Snapshot::MANIFEST].clone()), move |text| {
        let read = |name: &str| match name {
            Snapshot::MANIFEST => Ok(text.into()),
            _ => files.get(name).map(|bytes| bytes.to_vec()).ok_or_else(String::new),
        };
        adopt(&blank, Snapshot::from_files(read));
    });
    let description = sample(&snapshot.description, |text| {
        let mut session = Session::new();
        session.define("described", Artifact::Description(text.into()));
        diagnose(&session.play(Action::publish("described")));
    });
    Ok(vec![manifest, description])
}
