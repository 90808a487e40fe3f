//! A copy of a database that really runs. [`Action::Adopt`](crate::Action::Adopt) takes it as it is.

mod files;
mod layout;

pub use files::SnapshotFiles;
pub use layout::Layout;

use crate::program::{Artifact, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

/// Its rows, its clients and the values of its environment are private. Identities are 64 hex digits.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub name: String,
    pub identity: String,
    pub owner: String,
    /// In microseconds since 1970.
    pub taken_at: i64,
    /// Every table in the catalog but the server's own, by its canonical name. Those that hold views are among them.
    pub tables: BTreeMap<String, StoredTable>,
    pub views: Vec<ListedView>,
    /// `None` is a value that was not kept.
    pub environment: BTreeMap<String, Option<String>>,
    /// The identities that were connected.
    pub clients: Vec<String>,
    /// The deployed program, if it is WebAssembly.
    #[serde(skip)]
    pub binary: Option<Rc<[u8]>>,
    /// The deployed program, if it is JavaScript.
    #[serde(skip)]
    pub bundle: Option<Rc<[u8]>>,
    /// What the schema route gave.
    #[serde(skip)]
    pub description: Rc<str>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredTable {
    pub id: u32,
    pub layout: Layout,
    /// The next number of each `auto_inc` column, by the column's position.
    pub next_numbers: BTreeMap<usize, i128>,
    pub extent: Extent,
    pub count: u64,
    /// In BSATN, one after another.
    #[serde(skip)]
    pub rows: Rc<[u8]>,
}

/// How much of a table was copied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    #[default]
    Whole,
    Sampled,
    Skipped,
}

/// A row of `st_view`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedView {
    pub id: u32,
    pub name: String,
    pub table_id: Option<u32>,
    pub is_public: bool,
    pub is_anonymous: bool,
}

impl Snapshot {
    /// The name by which a step can publish the adopted module again.
    pub const MODULE: &str = "snapshot";

    pub fn artifact(&self) -> Artifact {
        let bundle = || Some(Source::from_iter([(Source::BUNDLE, str::from_utf8(self.bundle.as_ref()?).ok()?)]).into());
        self.binary
            .clone()
            .map(Artifact::Binary)
            .or_else(bundle)
            .unwrap_or_else(|| Artifact::Description(self.description.clone()))
    }

    /// The keys that are set, and whose values were not kept.
    pub fn withheld_keys(&self) -> impl Iterator<Item = &String> {
        self.environment.iter().filter(|(_, value)| value.is_none()).map(|(key, _)| key)
    }
}

/// Leaves out all that is private.
impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("name", &self.name).field("taken_at", &self.taken_at).finish_non_exhaustive()
    }
}
