//! A server as plain data, for showing.

use super::{Cells, Drift, Runner};
use rehearsal_database::value::Location;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub budget: u64,
    pub work_cap: u64,
    pub runner: Runner,
    /// The virtual clock, in RFC 3339.
    pub clock: String,
    /// `None` until the first publish.
    pub database: Option<DatabaseInfo>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatabaseInfo {
    pub module: ModuleInfo,
    /// How many rows each table has, and each view over all its instances.
    pub row_counts: BTreeMap<String, u64>,
    pub instances: Vec<InstanceInfo>,
    pub drift: Drift,
    /// The stored values, declared or not.
    pub env: BTreeMap<String, String>,
    pub clients: Vec<ClientInfo>,
}

/// What a module declares. Names are canonical.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModuleInfo {
    pub tables: Vec<TableInfo>,
    pub views: Vec<ViewInfo>,
    pub reducers: Vec<ReducerInfo>,
    pub env_keys: Vec<EnvKeyInfo>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableInfo {
    pub name: String,
    pub public: bool,
    pub event: bool,
    pub columns: Vec<ColumnInfo>,
    pub at: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnInfo {
    pub name: String,
    pub ty: String,
    pub primary_key: bool,
    pub unique: bool,
    pub auto_inc: bool,
    pub indexed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ViewInfo {
    pub name: String,
    pub anonymous: bool,
    pub params: Vec<ParamInfo>,
    pub columns: Vec<ColumnInfo>,
    pub at: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReducerInfo {
    pub name: String,
    /// Whether only the server may call it: `init`, `client_connected` and `client_disconnected`.
    pub lifecycle: bool,
    pub params: Vec<ParamInfo>,
    pub at: Option<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParamInfo {
    pub name: String,
    pub ty: String,
    /// A value of the type, as a person would type it.
    pub sample: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnvKeyInfo {
    pub name: String,
    pub optional: bool,
    /// The only values allowed. Empty means any.
    pub allowed: Vec<String>,
}

/// A materialized view: one for each sender and list of arguments that has been read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InstanceInfo {
    pub view: String,
    pub sender: Option<String>,
    pub args: Cells,
    pub rows: u64,
    pub subscribers: u64,
    /// Its rows are out of date, because it failed, or another view failed before its turn.
    pub stale: bool,
    /// The tables whose writes run it again, `st_env` among them.
    pub follows: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientInfo {
    pub name: String,
    pub identity: String,
    pub subscriptions: Vec<String>,
}
